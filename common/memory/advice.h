/*
 * Searches for options with which the memory policy would accept a job that it rejects. An option
 * is suggested only if the job, with that one change, is proved to start. The search ends at the
 * cluster's deadline.
 */
#ifndef FAIRWAY_MEMORY_ADVICE_H
#define FAIRWAY_MEMORY_ADVICE_H

#include "common/cluster/suggestion.h"
#include "common/memory/check.h"

/* Alternative suggestions. A member that is 0 or false is not suggested. */
struct fw_memory_advice {
	bool suggests_exclusive;
	struct fw_memory in_gigabytes; /* the number that has no unit, as G */
	struct fw_memory in_megabytes; /* the same number, as M */
	struct fw_memory min_memory;
	struct fw_memory max_memory;
	bool needs_lower_soft_limit; /* together with max_memory */
	uint32_t tasks_per_node;
	struct fw_suggested_partitions partitions;
};

/* evaluation is the one that has the reject_reason. */
struct fw_memory_advice fw_find_memory_advice(const struct fw_memory_policy *policy,
					      const struct fw_memory_job *job,
					      const struct fw_memory_evaluation *evaluation);

#endif
