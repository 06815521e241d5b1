/*
 * Charges one job over its lifetime. Each second that it runs is charged once, on the allocation
 * and QOS that the job had in that second, across suspensions, resizes, requeues, restarts of
 * slurmctld and the deletion of its association.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_JOB_CHARGE_H
#define FAIRWAY_PRIORITY_USAGE_JOB_CHARGE_H

#include "common/priority/usage/charge.h"
#include "common/priority/usage/elapsed_time.h"

/* What the usage in Slurm's state files includes. All zeros if it includes no job. */
struct fw_saved_usage {
	time_t charged_until; /* all run time before this */
	time_t saved_at;      /* and the remainder of each run that had ended by this */
};

/* The caller keeps one for each job between charges, and frees allocation.tres. */
struct fw_job_usage {
	struct fw_elapsed_counter elapsed;
	/* As of the last charge: Slurm overwrites them when it resizes or requeues the job. */
	struct fw_job_allocation allocation;
	uint32_t qos_id;
	uint32_t partition_qos_id;
	/* The two nearest ancestors, which are charged if the job's association is deleted. */
	uint32_t fallback_assoc_ids[2];
};

struct fw_job_charges {
	struct fw_charge previous; /* on the allocation from before a resize or requeue */
	struct fw_charge current;
};

/* Returns the time up to which saved includes run. */
time_t fw_get_saved_charge_time(struct fw_saved_usage saved, const struct fw_run *run);

/* Initializes usage for a run that is already charged up to charged_until; 0 if it is not. */
void fw_init_job_usage(struct fw_job_usage *usage, const struct fw_usage_store *store,
		       const struct fw_job_view *job, const struct fw_run *run,
		       time_t charged_until);

/* Stores the allocation and QOS that job has now in usage. Charges nothing. */
void fw_record_job_allocation(struct fw_job_usage *usage, const struct fw_usage_store *store,
			      const struct fw_job_view *job);

/*
 * Charges the uncharged seconds of job. An allocation or run that has ended is charged in full, and
 * the current one up to until. With an until of 0, the current one is only recorded.
 */
struct fw_job_charges fw_charge_job(struct fw_job_usage *usage, const struct fw_usage_store *store,
				    const struct fw_decay_settings *settings,
				    const struct fw_job_view *job, const struct fw_run *run,
				    time_t until);

#endif
