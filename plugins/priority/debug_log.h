/*
 * The lines that DebugFlags=Priority adds for each job, at level info. Callers test
 * is_debug_log_enabled first, so that without the flag a job costs one branch.
 */
#ifndef FAIRWAY_PLUGIN_DEBUG_LOG_H
#define FAIRWAY_PLUGIN_DEBUG_LOG_H

#include "plugins/compat/priority_array.h"
#include "plugins/config/priority_settings.h"

static inline bool is_debug_log_enabled(void)
{
	return slurm_conf.debug_flags & DEBUG_FLAG_PRIO;
}

/* Logs the points of one row. Requires the QOS lock, which also keeps the TRES names valid. */
void log_job_factors(const struct priority_settings *settings, const job_record_t *job,
		     struct placement placement, const struct fw_priority_input *input,
		     const struct fw_factor_points *points, uint32_t priority);

#endif
