/*
 * The inputs of the memory policy: a job, the cluster and its rules, and each candidate partition.
 * All pointers are borrowed.
 */
#ifndef FAIRWAY_MEMORY_CANDIDATE_H
#define FAIRWAY_MEMORY_CANDIDATE_H

#include "common/cluster/candidate_partitions.h"
#include "common/memory/het_components.h"
#include "common/memory/node_bounds.h"

struct fw_memory_job {
	struct fw_job job; /* its request's memory is ignored */
	struct fw_memory memory;
	bool has_request;
	bool lacks_unit; /* memory.amount is known to have been typed with no unit */
	/* The largest amounts that the srun lines of its script request. */
	uint64_t step_memory[FW_PER_COUNT];
	struct fw_soft_limits soft_limits;
	bool has_soft_limits;	     /* the job specifies them, even as none */
	bool is_soft_limit_optional; /* a limit that is too high is omitted, not rejected */
	/*
	 * If the job can use only the nodes of one reservation, those nodes. Only advice reads it.
	 */
	struct fw_node_set reserved_nodes;
	/*
	 * For a heterogeneous job, an array whose first component_index elements are the earlier
	 * components. fw_check_memory writes this component after them.
	 */
	struct fw_het_component *components;
	size_t component_index;
};

struct fw_memory_candidate {
	const struct fw_cluster *cluster;
	const struct fw_partition *partition;
	struct fw_node_profile profile;
	/* The profile of the job's --nodelist if the job can run on no other node, else nullptr. */
	const struct fw_node_profile *listed_nodes;
	struct fw_memory_rule rule;
	/* The effective action. FW_ACTION_REFUSE applies rule in full, whatever its Action. */
	enum fw_action action;
};

struct fw_memory_policy {
	const struct fw_cluster *cluster;
	void *context;
	/* Sets candidate->profile, and candidate->rule for this job. */
	void (*complete_candidate)(void *context, const struct fw_job *job,
				   struct fw_memory_candidate *candidate);
};

#endif
