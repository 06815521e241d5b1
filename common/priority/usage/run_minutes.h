/*
 * The counters behind the TRESRunMins limits. A running job counts with its TRES times the seconds
 * that remain of its time limit, weighted by the UsageFactor of its QOS.
 *
 * Slurm adds the whole time limit when a job starts. Subtracting the elapsed time would accumulate
 * every error, so in each cycle the caller zeroes the counters and adds each running job again.
 * A job whose association is deleted counts nowhere.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_RUN_MINUTES_H
#define FAIRWAY_PRIORITY_USAGE_RUN_MINUTES_H

#include "common/priority/usage/usage_store.h"

/* Selects the counters to update. */
enum fw_run_minutes_scope : uint8_t {
	FW_RUN_MINUTES_ASSOCS = 1 << 0, /* the job's association and its ancestors */
	FW_RUN_MINUTES_JOB_QOS = 1 << 1,
	FW_RUN_MINUTES_PARTITION_QOS = 1 << 2,
	FW_RUN_MINUTES_BOTH_QOS = FW_RUN_MINUTES_JOB_QOS | FW_RUN_MINUTES_PARTITION_QOS,
	FW_RUN_MINUTES_ALL = FW_RUN_MINUTES_ASSOCS | FW_RUN_MINUTES_BOTH_QOS,
};

/* Returns the seconds with which each unit of a job's TRES counts after elapsed_seconds. */
uint64_t fw_get_remaining_run_seconds(uint32_t time_limit_minutes, int64_t elapsed_seconds,
				      double usage_factor);

void fw_add_run_minutes(const struct fw_usage_store *store, enum fw_run_minutes_scope scope,
			const struct fw_job_view *job, const struct fw_job_allocation *allocation,
			int64_t elapsed_seconds);

/* Reverses fw_add_run_minutes with the same arguments. A counter saturates at 0. */
void fw_subtract_run_minutes(const struct fw_usage_store *store, enum fw_run_minutes_scope scope,
			     const struct fw_job_view *job,
			     const struct fw_job_allocation *allocation, int64_t elapsed_seconds);

#endif
