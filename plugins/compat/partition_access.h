/*
 * Checks a partition's AllowGroups without Slurm's own function, which queries the name service and
 * writes to the partition. Needs the partition lock.
 */
#ifndef FAIRWAY_COMPAT_PARTITION_ACCESS_H
#define FAIRWAY_COMPAT_PARTITION_ACCESS_H

#include "plugins/compat/slurm.h"

/* Whether AllowAccounts and DenyAccounts also apply to sub-accounts. */
#define SLURM_ADMITS_SUB_ACCOUNTS SLURM_AT_LEAST(23, 2)

/* Whether uid is among the group members that Slurm has cached for partition. */
static inline bool compat_is_in_allowed_groups(const part_record_t *partition, uid_t uid)
{
#if SLURM_AT_LEAST(23, 2)
	for (int i = 0; i < partition->allow_uids_cnt; i++)
#else
	for (int i = 0; partition->allow_uids && partition->allow_uids[i]; i++)
#endif
		if (partition->allow_uids[i] == uid)
			return true;
	return false;
}

#endif
