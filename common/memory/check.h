/*
 * Decides on a job's memory at a submission or an update. A job is rejected only if each of its
 * partitions forbids its memory or has no nodes for it. Nothing here formats a message.
 */
#ifndef FAIRWAY_MEMORY_CHECK_H
#define FAIRWAY_MEMORY_CHECK_H

#include "common/memory/defaults.h"

/* The result of enforcing one set of rules. For an update, the only change is to the default. */
struct fw_memory_decision {
	/*
	 * The evaluation in the best partition. Its partition is nullptr if the decision is left to
	 * Slurm.
	 */
	struct fw_memory_evaluation best;
	/* That of best, or a reason that concerns the job as a whole. */
	enum fw_memory_reject_reason reject_reason;
	bool has_default;
	bool replaces_zero; /* by ZeroMem=default */
	struct fw_memory_default default_memory;
	uint64_t route_threshold; /* or 0 */
	const struct fw_partition *route_target;
	uint32_t tasks_per_node; /* or 0 */
	/* The first partition that is removed from the list, if it has a reject_reason. */
	struct fw_memory_evaluation dropped;
	/* The first partition in which Slurm adds CPUs, if has_added_cpus. */
	struct fw_memory_evaluation with_added_cpus;
	size_t candidate_count;
	struct fw_soft_limits soft_limits;
	struct fw_soft_limits hard_limits; /* computed only if there is a soft limit */
	struct fw_het_fit_failure het_failure;
	char partitions[FW_MAX_LIST_LENGTH + 1]; /* the job's new list, or empty */
};

struct fw_memory_result {
	/* The decision by the rules with Action=refuse, which the adapter applies to the job. */
	struct fw_memory_decision applied;
	/*
	 * If any rule has Action=warn or log, the strictest of those, and the decision by all
	 * rules. Otherwise its action is 0, and hypothetical is not set.
	 */
	struct fw_enforcement lenient_enforcement;
	struct fw_memory_decision hypothetical;
};

void fw_check_memory(const struct fw_memory_policy *policy, const struct fw_memory_job *job,
		     struct fw_memory_result *result);

/* Returns the decision that has a reject_reason, or nullptr if neither has one. */
const struct fw_memory_decision *fw_get_rejecting_decision(const struct fw_memory_result *result);

/*
 * Whether the job is proved to start unchanged: it violates no rule, whatever its Action, it fits
 * the nodes, and the access lists and limits of its partition allow it.
 */
bool fw_is_startable(const struct fw_memory_policy *policy, const struct fw_memory_job *job);

#endif
