/*
 * The result of fw_check_fit: which bound a request violates, with the numbers.
 */
#ifndef FAIRWAY_FEASIBILITY_FIT_RESULT_H
#define FAIRWAY_FEASIBILITY_FIT_RESULT_H

#include "common/cluster/tres_list.h"

enum fw_fit_failure : uint8_t {
	FW_FIT_OK,
	FW_INSUFFICIENT_NODES,
	FW_TOO_MANY_EXCLUDED_NODES,
	FW_MISSING_REQUIRED_NODE,
	FW_INSUFFICIENT_FEATURE_COUNT,
	/* Per node, in the order of the tests. */
	FW_MISSING_FEATURES,
	FW_INSUFFICIENT_WHOLE_NODES,
	FW_INSUFFICIENT_NODE_GRES,
	FW_INSUFFICIENT_NODE_CPUS,
	FW_INSUFFICIENT_NODE_MEMORY,
	FW_INSUFFICIENT_NODE_DISK,
	/* In total. */
	FW_INSUFFICIENT_CPUS,
	FW_INSUFFICIENT_TASK_SLOTS,
	FW_INSUFFICIENT_MEMORY,
	FW_INSUFFICIENT_GRES,
	FW_INSUFFICIENT_MEMORY_FOR_GPUS,
};

struct fw_fit_result {
	enum fw_fit_failure failure;
	uint64_t required;
	uint64_t available;	  /* in total, or on the largest node that fails */
	struct fw_tres_item tres; /* the GRES or feature */
	uint32_t node_index;	  /* the required node that is missing or fails */
	bool is_required_node;	  /* whether node_index is set */
	uint32_t eligible_count;  /* nodes that meet the per-node requirements */
};

#endif
