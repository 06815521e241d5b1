/*
 * The order in which Slurm's schedulers consider pending jobs. A later job may still start first,
 * if the earlier ones cannot.
 */
#ifndef FAIRWAY_PRIORITY_JOB_QUEUE_ORDER_H
#define FAIRWAY_PRIORITY_JOB_QUEUE_ORDER_H

#include <stdint.h>
#include <time.h>

/* The first criterion in which two jobs differ decides their order. */
enum fw_sort_criterion : uint8_t {
	FW_BY_PREEMPTION,
	FW_BY_RESERVATION,
	FW_BY_TIER,
	FW_BY_PRIORITY,
	FW_BY_SUBMIT_TIME,
	FW_BY_JOB_ID
};

/* The sort key of a job in one of its partitions. */
struct fw_sort_key {
	bool has_reservation;
	uint32_t tier;
	uint32_t priority;
	time_t submit_time;
	uint32_t job_id; /* the tasks of an array all have the array's job id */
	uint32_t array_task_id;
};

struct fw_queue_order {
	int sign; /* negative if the first job is ahead */
	enum fw_sort_criterion criterion;
};

/* preemption_sign is -1 if first may preempt second, 1 if only the reverse holds, and else 0. */
struct fw_queue_order fw_compare_sort_keys(const struct fw_sort_key *first,
					   const struct fw_sort_key *second, int preemption_sign);

#endif
