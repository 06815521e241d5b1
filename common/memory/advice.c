#include "common/memory/advice.h"

#include "common/util/saturating_math.h"

struct search {
	const struct fw_memory_policy *policy;
	struct fw_memory_job job; /* restricted to the nodes of its reservation */
	const struct fw_memory_evaluation *evaluation;
};

static bool can_start_with_memory(const struct search *search, struct fw_memory memory)
{
	struct fw_memory_job job = search->job;

	job.memory = memory;
	job.has_request = true;
	job.lacks_unit &= job.job.is_update;
	return memory.amount && fw_is_startable(search->policy, &job);
}

static struct fw_memory verify_memory(const struct search *search, struct fw_memory memory)
{
	return can_start_with_memory(search, memory) ? memory : (struct fw_memory){};
}

static bool can_start_with_option(const struct search *search, struct fw_suggestion suggestion)
{
	struct fw_memory_job job = search->job;

	fw_apply_suggestion(&job.job, &suggestion);
	return fw_is_startable(search->policy, &job);
}

/*
 * Returns the largest valid amount in the scope per, or 0. The bisection starts at the maximum that
 * the limits and the largest node allow, which is usually the result. If an amount per node exceeds
 * the available nodes' memory, the next probe is that memory.
 */
static uint64_t bisect_max_amount(const struct search *search,
				  const struct fw_memory_candidate *candidate,
				  enum fw_memory_scope per)
{
	const struct fw_job *job = &search->job.job;
	const struct fw_node_bounds *bounds = &search->evaluation->bounds;
	struct fw_admission admission = fw_get_admission(job, candidate->partition);
	uint64_t max_amount =
		fw_get_memory_range(candidate, bounds).max / fw_max(bounds->max_counts[per], 1);
	uint64_t invalid_amount = fw_min(max_amount, bounds->node_memory) + 1;
	uint64_t valid_amount = 0;
	uint64_t max_memory = 0;

	for (uint64_t amount = invalid_amount - 1;
	     amount > valid_amount && !fw_has_expired(candidate->cluster->deadline);) {
		struct fw_memory_evaluation evaluation = fw_evaluate_memory(
			candidate, &job->request, (struct fw_memory){ amount, per });
		bool is_valid = !evaluation.reject_reason &&
				fw_is_evaluation_allowed(job, &evaluation, &admission);
		bool has_next_size = per == FW_PER_NODE && !evaluation.has_added_cpus &&
				     evaluation.reject_reason == FW_MEMORY_DOES_NOT_FIT &&
				     evaluation.fit.failure == FW_INSUFFICIENT_NODE_MEMORY;

		if (evaluation.reject_reason == FW_JOB_DOES_NOT_FIT)
			return 0;
		if (is_valid)
			max_memory = amount;
		if (is_valid || evaluation.reject_reason == FW_MEMORY_IS_BELOW_RULE_MIN)
			valid_amount = amount;
		else
			invalid_amount = has_next_size ? evaluation.fit.available + 1 : amount;
		amount = has_next_size ? invalid_amount - 1
				       : valid_amount + ((invalid_amount - valid_amount) / 2);
	}
	return max_memory;
}

static void find_max_memory(const struct search *search, struct fw_memory_advice *advice)
{
	struct search relaxed_search = *search;
	const struct fw_memory_evaluation *evaluation = search->evaluation;
	struct fw_memory max_memory = { .per = evaluation->memory.per };
	struct fw_memory_candidate candidate;

	if (!evaluation->memory.amount || evaluation->reject_reason == FW_MEMORY_IS_MISSING ||
	    (max_memory.per == FW_PER_GPU && fw_miscounts_gpu_memory(evaluation->partition)))
		max_memory.per = FW_PER_NODE;
	fw_init_candidate(&candidate, search->policy, &search->job, evaluation->partition, nullptr);
	max_memory.amount = bisect_max_amount(search, &candidate, max_memory.per);
	advice->max_memory = verify_memory(search, max_memory);
	if (advice->max_memory.amount || !fw_has_soft_limit(search->job.soft_limits) ||
	    search->job.job.is_update)
		return;
	relaxed_search.job.is_soft_limit_optional = advice->needs_lower_soft_limit = true;
	advice->max_memory = verify_memory(&relaxed_search, max_memory);
}

static uint32_t find_tasks_per_node(const struct search *search)
{
	const struct fw_memory_evaluation *evaluation = search->evaluation;
	uint64_t task_memory =
		fw_saturating_mul(evaluation->memory.amount, evaluation->bounds.task_cpus);
	uint64_t count;

	if (evaluation->memory.per != FW_PER_CPU || evaluation->limit.per != FW_PER_NODE ||
	    !task_memory || !evaluation->request.tasks || evaluation->request.tasks_per_gpu)
		return 0;
	count = fw_min(evaluation->limit.amount / task_memory, INT16_MAX);
	return count && can_start_with_option(
				search,
				(struct fw_suggestion){ FW_OPTION_TASKS_PER_NODE, .number = count })
		       ? (uint32_t)count
		       : 0;
}

/*
 * Whether the job requests no GPU, and only nodes with GPUs in partition have enough memory for it.
 */
static bool needs_gpu_node(const struct search *search, const struct fw_partition *partition)
{
	const struct fw_memory_evaluation *evaluation = search->evaluation;
	uint64_t required_memory = fw_get_min_node_memory(&evaluation->bounds, evaluation->memory);
	struct fw_memory_candidate candidate;

	if (evaluation->bounds.max_counts[FW_PER_GPU])
		return false;
	fw_init_candidate(&candidate, search->policy, &search->job, partition, nullptr);
	for (size_t i = 0; i < candidate.profile.class_count; i++)
		if (!candidate.profile.classes[i].gpus &&
		    candidate.profile.classes[i].max_memory >= required_memory)
			return false;
	return true;
}

static struct fw_suggested_partitions find_partitions(const struct search *search)
{
	const struct fw_cluster *cluster = search->policy->cluster;
	struct fw_suggested_partitions partitions = {};

	for (size_t i = 0; i < cluster->partition_count && !partitions.is_complete &&
			   !fw_has_expired(cluster->deadline);
	     i++) {
		const struct fw_partition *partition = &cluster->partitions[i];
		struct fw_admission admission;

		if (!partition->is_public || !fw_is_partition_up(partition) ||
		    partition == search->evaluation->partition ||
		    needs_gpu_node(search, partition) ||
		    !can_start_with_option(
			    search,
			    (struct fw_suggestion){ FW_OPTION_PARTITION, .name = partition->name }))
			continue;
		admission = fw_get_admission(&search->job.job, partition);
		fw_add_suggested_partition(&partitions, partition, &admission);
	}
	return partitions;
}

static struct fw_memory_advice find_minimum_advice(const struct search *search)
{
	const struct fw_memory_evaluation *evaluation = search->evaluation;
	struct fw_memory memory = evaluation->memory;
	struct fw_memory_advice advice = {};

	if (search->job.lacks_unit) {
		advice.in_gigabytes = verify_memory(
			search, (struct fw_memory){ memory.amount * 1024, memory.per });
		advice.in_megabytes = verify_memory(search, memory);
	}
	memory.amount = fw_divide_up(fw_get_max_node_memory(&evaluation->bounds, evaluation->limit),
				     evaluation->bounds.max_counts[memory.per]);
	if (!advice.in_gigabytes.amount)
		advice.min_memory = verify_memory(search, memory);
	return advice;
}

static struct fw_memory_advice search_advice(const struct search *search)
{
	enum fw_memory_reject_reason reject_reason = search->evaluation->reject_reason;
	struct fw_memory_advice advice = {};

	if (reject_reason == FW_MEMORY_IS_BELOW_RULE_MIN)
		return find_minimum_advice(search);
	if (reject_reason == FW_MEMORY_IS_ZERO && !search->job.job.is_update)
		advice.suggests_exclusive = can_start_with_option(
			search, (struct fw_suggestion){ .option = FW_OPTION_EXCLUSIVE });
	find_max_memory(search, &advice);
	if (reject_reason == FW_MEMORY_EXCEEDS_PARTITION_MAX ||
	    reject_reason == FW_MEMORY_EXCEEDS_RULE_MAX)
		advice.tasks_per_node = find_tasks_per_node(search);
	if (reject_reason > FW_MEMORY_IS_ZERO && !search->job.job.reservations)
		advice.partitions = find_partitions(search);
	return advice;
}

struct fw_memory_advice fw_find_memory_advice(const struct fw_memory_policy *policy,
					      const struct fw_memory_job *job,
					      const struct fw_memory_evaluation *evaluation)
{
	struct search search = { policy, *job, evaluation };
	struct fw_node_set unreserved = {};
	struct fw_memory_advice advice;

	if (fw_has_expired(policy->cluster->deadline))
		return (struct fw_memory_advice){};
	search.job.job.request.is_strict = true;
	if (job->reserved_nodes.words) {
		unreserved = fw_create_node_set(policy->cluster->nodes.size);
		fw_copy_node_set(&unreserved, evaluation->partition->nodes);
		fw_remove_nodes(&unreserved, job->reserved_nodes);
		fw_add_nodes(&unreserved, job->job.request.excluded_nodes);
		search.job.job.request.excluded_nodes = unreserved;
	}
	advice = search_advice(&search);
	fw_free_node_set(&unreserved);
	return advice;
}
