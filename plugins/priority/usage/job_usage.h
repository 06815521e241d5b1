/*
 * The table of how much of each running job has been charged. It is kept in memory only: at a start
 * it is rebuilt from the jobs and from the time up to which the saved usage is complete.
 *
 * The job write lock guards it. Unless stated otherwise, each function also needs the partition
 * lock, and the association and QOS write locks.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_JOB_USAGE_H
#define FAIRWAY_PRIORITY_USAGE_JOB_USAGE_H

#include "common/priority/usage/job_charge.h"
#include "plugins/config/priority_settings.h"

/* An entry is freed only at the end of a scan, and not if that scan visited its job. */
struct usage_entry {
	uint32_t job_id;
	uint32_t last_scan; /* the number of the last scan that visited the job */
	struct fw_job_usage usage;
	int64_t counted_seconds; /* the elapsed time that the run-minute counters reflect */
	bool has_run_ended;	 /* since the last scan, so usage.allocation may be stale */
};

struct running_job {
	const job_record_t *address; /* only for prefetching */
	struct usage_entry *entry;
	uint32_t account_id;
};

struct usage_table {
	const struct priority_settings *settings;
	xhash_t *entries;
	struct running_job *running_jobs; /* those of the last scan */
	size_t running_count;
	size_t visited_count;
	uint32_t scan_number;
	struct fw_saved_usage saved_usage; /* zeroed when the first scan ends */
};

/* These two need only the job write lock. */
void init_usage_table(struct usage_table *table, const struct priority_settings *settings,
		      struct fw_saved_usage saved_usage);
void free_usage_table(struct usage_table *table);

static inline struct fw_decay_settings get_decay_settings(const struct priority_settings *settings)
{
	return (struct fw_decay_settings){ settings->half_life, settings->reset_period };
}

/* Slurm calls priority_p_job_end only if it enforces limits. Needs no lock. */
static inline bool are_job_ends_reported(void)
{
	return accounting_enforce & ACCOUNTING_ENFORCE_LIMITS;
}

static inline bool is_job_allocated(const job_record_t *job)
{
	return IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job);
}

/*
 * A scan passes every job to scan_job_slice, at most JOBS_PER_SLICE at a time. until has the same
 * meaning as for fw_charge_job.
 */
void begin_usage_scan(struct usage_table *table);
void scan_job_slice(struct usage_table *table, job_record_t *const *jobs, size_t count,
		    time_t until);
void end_usage_scan(struct usage_table *table);

/* Charges job as a scan does, and returns its entry, which it creates if there is none. */
struct usage_entry *update_usage_entry(struct usage_table *table, job_record_t *job, time_t until);

/* Charges a job that Slurm is ending, requeuing or resizing, and subtracts its run-minutes. */
void charge_ended_run(struct usage_table *table, job_record_t *job);

#endif
