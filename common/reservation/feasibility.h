/*
 * Evaluates a job in one of its partitions, and in one of its reservations or in none. Set the
 * first four members of an evaluation, then open, run and close it.
 */
#ifndef FAIRWAY_RESERVATION_FEASIBILITY_H
#define FAIRWAY_RESERVATION_FEASIBILITY_H

#include "common/cluster/candidate_partitions.h"
#include "common/feasibility/fit_result.h"
#include "common/reservation/start_time_search.h"

/* From the best to the worst. */
enum fw_reservation_outcome : uint8_t {
	FW_OUTCOME_RUNNABLE,
	FW_OUTCOME_NODES_DOWN,
	FW_OUTCOME_DELAYED,
	FW_OUTCOME_KILLED_AT_END,
	/* With the following outcomes the job never runs. */
	FW_OUTCOME_BLOCKED,
	FW_OUTCOME_INSUFFICIENT_LICENSES,
	FW_OUTCOME_PARTITION_TIME_LIMIT,
	FW_OUTCOME_PARTITION_NODE_LIMIT,
	FW_OUTCOME_RESERVATION_NODE_COUNT,
	FW_OUTCOME_FIT_FAILURE,
	FW_OUTCOME_DEADLINE_MISSED,
	FW_OUTCOME_BEGINS_AFTER_END,
};

struct fw_reservation_evaluation {
	const struct fw_cluster *cluster;
	const struct fw_job *job;
	const struct fw_reservation *reservation;
	const struct fw_partition *partition;
	struct fw_request request; /* the job's, with the partition's defaults */
	struct fw_available_resources resources;
	bool has_added_cpus; /* MaxMemPerCPU added CPUs to request */

	enum fw_reservation_outcome outcome;
	bool is_proved; /* false if Slurm may still start the job, with less than it requested */
	struct fw_fit_result fit;
	struct fw_start_result start;
	struct fw_schedule window; /* the reservation's, at start.time or else the earliest start */
	time_t run_seconds;	   /* for which the job's resources must be free */
	time_t max_feasible_minutes; /* a time limit that is not blocked, or starts sooner */
};

/*
 * Returns whether the job names no reservation and overlaps no maintenance. It does not allocate,
 * and evaluation need not be open.
 */
bool fw_can_skip_evaluation(const struct fw_reservation_evaluation *evaluation);

/* Sets request and resources. Returns false if memory is exhausted. */
[[nodiscard]] bool fw_open_evaluation(struct fw_reservation_evaluation *evaluation);
void fw_close_evaluation(struct fw_reservation_evaluation *evaluation);

/* Sets outcome and the members after it. In doubt the outcome is FW_OUTCOME_RUNNABLE. */
void fw_run_evaluation(struct fw_reservation_evaluation *evaluation);

/* Returns whether the fit failure is due to the CPUs that Slurm adds for MaxMemPerCPU. */
static inline bool fw_is_failure_from_added_cpus(const struct fw_reservation_evaluation *evaluation)
{
	enum fw_fit_failure failure = evaluation->fit.failure;

	return evaluation->has_added_cpus &&
	       (failure == FW_INSUFFICIENT_NODE_CPUS || failure == FW_INSUFFICIENT_CPUS ||
		failure == FW_INSUFFICIENT_TASK_SLOTS);
}

static inline bool fw_is_unrunnable(enum fw_reservation_outcome outcome)
{
	return outcome >= FW_OUTCOME_BLOCKED;
}

#endif
