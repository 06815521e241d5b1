/*
 * The priority plugin's response to a build that does not match slurmctld's records.
 */
#ifndef FAIRWAY_PLUGIN_RECORD_CHECK_H
#define FAIRWAY_PLUGIN_RECORD_CHECK_H

#include "plugins/compat/abi_check.h"

/*
 * Stops slurmctld on a mismatch in the job or partition record: the plugin would corrupt the jobs,
 * and Slurm cannot run without it. Call it before reading either, with the job and partition locks.
 */
static inline void require_record_layouts(void)
{
	if (!abi_check_record_kinds(ABI_JOB | ABI_PARTITION))
		fatal("%s: ABI mismatch in the job or partition record", plugin_type);
}

/*
 * Logs a mismatch in any record type, also one that the plugin never reads. Takes its own locks.
 */
static inline void log_record_mismatches(void)
{
	slurmctld_lock_t locks = { .job = READ_LOCK, .node = READ_LOCK, .part = READ_LOCK };

	lock_slurmctld(locks);
	(void)abi_check_all_records();
	unlock_slurmctld(locks);
}

#endif
