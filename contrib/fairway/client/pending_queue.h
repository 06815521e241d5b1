/*
 * The pending jobs that Slurm shows the caller, with one entry for each partition and QOS of a job.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_PENDING_QUEUE_H
#define FAIRWAY_COMMAND_CLIENT_PENDING_QUEUE_H

#include "common/priority/job/queue_order.h"
#include "common/util/value_format.h"
#include "contrib/fairway/client/assoc_info.h"

struct queue_entry {
	const job_info_t *job;
	const char *partition_name;
	const partition_info_t *partition;   /* nullptr if PrivateData hides it */
	const slurmdb_qos_rec_t *qos;	     /* or nullptr */
	const priority_factors_t *sprio_row; /* or nullptr */
	bool has_fixed_priority;	     /* an administrator set it */
	struct fw_sort_key sort_key;
	uint32_t task_count; /* more than 1 for the pending tasks of an array */
};

struct pending_queue {
	const struct assoc_info *assoc_info;
	job_info_msg_t *jobs;
	partition_info_msg_t *partitions; /* nullptr if PrivateData hides them */
	struct queue_entry *entries;	  /* sorted by job id */
	size_t entry_count;
};

/* Loads all jobs. Exits if slurmctld does not respond. */
void load_pending_queue(struct pending_queue *queue, const struct assoc_info *assoc_info);

/* The same for jobs, which the caller has loaded. */
void build_pending_queue(struct pending_queue *queue, const struct assoc_info *assoc_info,
			 job_info_msg_t *jobs);

/* Returns nullptr if PrivateData hides the partitions. */
partition_info_msg_t *load_visible_partitions(const struct assoc_info *assoc_info);

/* Returns the first entry of a job, or nullptr. */
struct queue_entry *find_first_entry(const struct pending_queue *queue, uint32_t job_id);

/* Returns the next entry of the same job, or nullptr. */
struct queue_entry *find_next_entry(const struct pending_queue *queue,
				    const struct queue_entry *entry);

/* Whether the scheduler considers entry: it is not held, and has no unmet dependency or begin time.
 */
bool is_entry_eligible(const struct pending_queue *queue, const struct queue_entry *entry);

struct fw_queue_order compare_entries(const struct queue_entry *first,
				      const struct queue_entry *second);

struct fw_time_limits read_entry_time_limits(const struct queue_entry *entry);

/* Returns the job's time limit in the partition of entry, in minutes. */
uint32_t get_entry_time_limit(const struct queue_entry *entry);

/* As squeue prints it: 12, 12_4 or 12_[5-9]. */
struct fw_short_string format_job_id(const job_info_t *job);

#endif
