/*
 * Evaluates one amount of memory for one job in one partition: whether the rules allow it, and
 * whether it fits the nodes.
 */
#ifndef FAIRWAY_MEMORY_PARTITION_CHECK_H
#define FAIRWAY_MEMORY_PARTITION_CHECK_H

#include "common/feasibility/fit_result.h"
#include "common/memory/candidate.h"

enum fw_memory_reject_reason : uint8_t {
	FW_MEMORY_IS_VALID,
	/* The rules of fairway.conf. */
	FW_MEMORY_IS_MISSING,
	FW_MEMORY_IS_ZERO,
	FW_MEMORY_IS_BELOW_RULE_MIN,
	FW_MEMORY_EXCEEDS_RULE_MAX,
	FW_MEMORY_REQUIRES_ROUTE,
	/* Slurm's MaxMemPerNode. */
	FW_MEMORY_EXCEEDS_PARTITION_MAX,
	/* The job would never run. */
	FW_MEMORY_IS_MISCOUNTED, /* see fw_miscounts_gpu_memory */
	FW_MEMORY_DOES_NOT_FIT,
	FW_JOB_DOES_NOT_FIT, /* with any memory */
	FW_COMPONENTS_DO_NOT_FIT,
	FW_SOFT_LIMIT_IS_TOO_HIGH,
};

/* An evaluation does not refer to its candidate, and may outlive it. */
struct fw_memory_evaluation {
	const struct fw_partition *partition;
	struct fw_enforcement enforcement;
	enum fw_zero_memory_policy zero_policy;
	struct fw_memory memory;
	struct fw_node_bounds bounds;
	struct fw_request request; /* with the memory, and any CPUs that Slurm adds for it */
	bool has_added_cpus;
	enum fw_memory_reject_reason reject_reason;
	struct fw_memory limit; /* the minimum or maximum that is violated */
	struct fw_fit_result fit;
};

/*
 * The memory per node that the rules and Slurm's MaxMemPerNode allow, and the limits that set it.
 */
struct fw_memory_range {
	uint64_t min;
	uint64_t max;
	struct fw_memory min_limit;
	struct fw_memory max_limit;
};

/* listed_nodes is as in struct fw_memory_candidate, and may be nullptr. */
void fw_init_candidate(struct fw_memory_candidate *candidate, const struct fw_memory_policy *policy,
		       const struct fw_memory_job *job, const struct fw_partition *partition,
		       const struct fw_node_profile *listed_nodes);

struct fw_node_bounds fw_compute_candidate_bounds(const struct fw_memory_candidate *candidate,
						  const struct fw_request *request);

struct fw_memory_range fw_get_memory_range(const struct fw_memory_candidate *candidate,
					   const struct fw_node_bounds *bounds);

/* Tests only the rules and Slurm's MaxMemPerNode, and does not charge the deadline. */
struct fw_memory_evaluation fw_evaluate_limits(const struct fw_memory_candidate *candidate,
					       const struct fw_request *request,
					       struct fw_memory memory);

/* Also tests the nodes. memory replaces the amount in request. */
struct fw_memory_evaluation fw_evaluate_memory(const struct fw_memory_candidate *candidate,
					       const struct fw_request *request,
					       struct fw_memory memory);

/* Whether the partition's access lists and limits let the job start as it was evaluated. */
bool fw_is_evaluation_allowed(const struct fw_job *job,
			      const struct fw_memory_evaluation *evaluation,
			      const struct fw_admission *admission);

/*
 * Whether Slurm would compare a whole node's memory with the partition's MaxMemPerNode or
 * MaxMemPerCPU for a job that requests memory per GPU.
 */
bool fw_miscounts_gpu_memory(const struct fw_partition *partition);

#endif
