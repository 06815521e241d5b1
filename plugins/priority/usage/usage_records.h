/*
 * Connects the usage policy to Slurm's association, QOS and job records. Slurm saves the usage in
 * those records itself, in files that priority/multifactor can read too.
 *
 * Unless stated otherwise, the functions and the store need the job and partition locks, and the
 * association and QOS write locks.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_USAGE_RECORDS_H
#define FAIRWAY_PRIORITY_USAGE_USAGE_RECORDS_H

#include "plugins/compat/slurm.h"

#include "common/priority/usage/charge.h"

/* Its context is nullptr. A copy may set it to a struct qos_counter_index, for faster lookups. */
extern const struct fw_usage_store controller_usage_store;

static inline struct fw_job_view view_job_usage(job_record_t *job)
{
	return (struct fw_job_view){
		.record = job,
		.assoc = job->assoc_ptr,
		.qos = job->qos_ptr,
		.partition_qos = job->part_ptr ? job->part_ptr->qos_ptr : nullptr,
		.time_limit_minutes = job->time_limit,
	};
}

/*
 * Copies the TRES of job into allocation, but not the billing, which Slurm caches permanently at
 * the first request. Free allocation->tres with xfree.
 */
void read_allocated_tres(const job_record_t *job, struct fw_job_allocation *allocation);

/* Logs charge under DebugFlags=Priority, unless it is empty. */
void log_job_charge(const job_record_t *job, const struct fw_charge *charge);

/* Applies step to the usage of every association and QOS. Takes its own locks. */
void decay_all_usage(struct fw_decay_step step);

#endif
