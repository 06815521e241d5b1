#include "common/memory/partition_check.h"

#include "common/feasibility/fit.h"
#include "common/limits/job_limits.h"
#include "common/util/saturating_math.h"

void fw_init_candidate(struct fw_memory_candidate *candidate, const struct fw_memory_policy *policy,
		       const struct fw_memory_job *job, const struct fw_partition *partition,
		       const struct fw_node_profile *listed_nodes)
{
	candidate->cluster = policy->cluster;
	candidate->partition = partition;
	candidate->listed_nodes = listed_nodes;
	candidate->action = FW_ACTION_REFUSE;
	policy->complete_candidate(policy->context, &job->job, candidate);
	if (candidate->rule.has_builtin_minimum &&
	    !(job->lacks_unit && partition->is_memory_consumable))
		candidate->rule.min_memory[FW_PER_NODE] = 0;
	(void)fw_charge_deadline(policy->cluster->deadline, 2000);
}

struct fw_node_bounds fw_compute_candidate_bounds(const struct fw_memory_candidate *candidate,
						  const struct fw_request *request)
{
	return fw_compute_node_bounds(
		candidate->partition,
		candidate->listed_nodes ? candidate->listed_nodes : &candidate->profile, request);
}

struct fw_memory_range fw_get_memory_range(const struct fw_memory_candidate *candidate,
					   const struct fw_node_bounds *bounds)
{
	const struct fw_memory_rule *rule = &candidate->rule;
	uint64_t partition_max = candidate->partition->max_memory_per_node;
	struct fw_memory_range range = { .max = partition_max ? partition_max : UINT64_MAX,
					 .max_limit = { partition_max, FW_PER_NODE } };

	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++) {
		uint64_t min = fw_saturating_mul(rule->min_memory[per], bounds->max_counts[per]);
		uint64_t max = fw_saturating_mul(rule->max_memory[per], bounds->max_counts[per]);

		if (min > range.min) {
			range.min = min;
			range.min_limit = (struct fw_memory){ rule->min_memory[per], per };
		}
		if (max && max < range.max) {
			range.max = max;
			range.max_limit = (struct fw_memory){ rule->max_memory[per], per };
		}
	}
	return range;
}

bool fw_miscounts_gpu_memory(const struct fw_partition *partition)
{
	return (partition->max_memory_per_node || partition->max_memory_per_cpu) &&
	       !partition->default_memory_per_node && !partition->default_memory_per_cpu;
}

static bool is_zero_forbidden(const struct fw_memory_evaluation *evaluation)
{
	if (evaluation->zero_policy == FW_ZERO_NEEDS_WHOLE_NODES)
		return evaluation->partition->is_memory_consumable &&
		       !evaluation->bounds.can_fill_node && !evaluation->request.has_core_spec;
	return evaluation->zero_policy == FW_ZERO_IS_REFUSED;
}

/* If memory is not a consumable resource, MaxMemPerNode applies only as far as Slurm tests it. */
static bool exceeds_partition_max(const struct fw_memory_candidate *candidate,
				  const struct fw_memory_evaluation *evaluation)
{
	const struct fw_partition *partition = candidate->partition;
	struct fw_memory memory = evaluation->memory;
	uint64_t total = fw_get_max_node_memory(&evaluation->bounds, memory);

	if (!partition->is_memory_consumable && !memory.amount)
		total = fw_get_first_node_memory(candidate->cluster, partition);
	else if (!partition->is_memory_consumable && memory.per != FW_PER_NODE)
		total = 0;
	return partition->max_memory_per_node && total > partition->max_memory_per_node;
}

static enum fw_memory_reject_reason test_limits(const struct fw_memory_candidate *candidate,
						struct fw_memory_evaluation *evaluation)
{
	struct fw_memory_range range = fw_get_memory_range(candidate, &evaluation->bounds);
	uint64_t total = fw_get_max_node_memory(&evaluation->bounds, evaluation->memory);
	uint64_t partition_max = candidate->partition->max_memory_per_node;

	if (!evaluation->memory.amount && is_zero_forbidden(evaluation))
		return FW_MEMORY_IS_ZERO;
	evaluation->limit = range.min_limit;
	if (evaluation->memory.amount && total && total < range.min)
		return FW_MEMORY_IS_BELOW_RULE_MIN;
	evaluation->limit = range.max_limit;
	if (total > range.max && range.max != partition_max)
		return FW_MEMORY_EXCEEDS_RULE_MAX;
	return exceeds_partition_max(candidate, evaluation) ? FW_MEMORY_EXCEEDS_PARTITION_MAX
							    : FW_MEMORY_IS_VALID;
}

static struct fw_request add_memory(const struct fw_partition *partition,
				    const struct fw_request *request, struct fw_memory memory)
{
	struct fw_request result = *request;

	result.exclusive |= partition->allocates_whole_nodes;
	result.memory_per_node = memory.per == FW_PER_NODE ? memory.amount : 0;
	result.memory_per_cpu = memory.per == FW_PER_CPU ? memory.amount : 0;
	result.memory_per_gpu = memory.per == FW_PER_GPU ? memory.amount : 0;
	return result;
}

static bool test_fit(const struct fw_memory_candidate *candidate,
		     struct fw_memory_evaluation *evaluation, const struct fw_request *request)
{
	struct fw_available_resources resources =
		fw_get_partition_resources(candidate->cluster, candidate->partition);
	struct fw_fit_result fit = fw_check_fit(request, &resources);

	if (fit.failure)
		evaluation->fit = fit;
	return !fit.failure;
}

/* Returns the memory per node that Slurm assumes when it applies MaxMemPerNode and MaxMemPerCPU. */
static uint64_t get_assumed_memory(const struct fw_memory_candidate *candidate,
				   struct fw_memory memory)
{
	if (!memory.amount ||
	    (memory.per == FW_PER_GPU && fw_miscounts_gpu_memory(candidate->partition)))
		return fw_get_first_node_memory(candidate->cluster, candidate->partition);
	return memory.per == FW_PER_NODE ? memory.amount : 0;
}

static enum fw_memory_reject_reason test_nodes(const struct fw_memory_candidate *candidate,
					       struct fw_memory_evaluation *evaluation)
{
	const struct fw_partition *partition = candidate->partition;
	struct fw_request without_memory =
		add_memory(partition, &evaluation->request, (struct fw_memory){});
	uint64_t assumed = get_assumed_memory(candidate, evaluation->memory);
	bool is_above_partition_max =
		partition->max_memory_per_node && assumed > partition->max_memory_per_node;

	evaluation->has_added_cpus = fw_add_cpus_for_memory(&evaluation->request, assumed,
							    candidate->cluster, partition);
	if (!is_above_partition_max && test_fit(candidate, evaluation, &evaluation->request))
		return FW_MEMORY_IS_VALID;
	if (!test_fit(candidate, evaluation, &without_memory)) {
		evaluation->request = without_memory;
		return FW_JOB_DOES_NOT_FIT;
	}
	if (evaluation->memory.per == FW_PER_GPU &&
	    (is_above_partition_max || evaluation->has_added_cpus))
		return FW_MEMORY_IS_MISCOUNTED;
	evaluation->limit = (struct fw_memory){ partition->max_memory_per_node, FW_PER_NODE };
	return is_above_partition_max ? FW_MEMORY_EXCEEDS_PARTITION_MAX : FW_MEMORY_DOES_NOT_FIT;
}

struct fw_memory_evaluation fw_evaluate_limits(const struct fw_memory_candidate *candidate,
					       const struct fw_request *request,
					       struct fw_memory memory)
{
	struct fw_memory_evaluation evaluation = {
		.partition = candidate->partition,
		.enforcement = candidate->rule.enforcement,
		.zero_policy = candidate->rule.zero_policy,
		.memory = memory,
		.bounds = fw_compute_candidate_bounds(candidate, request),
		.request = add_memory(candidate->partition, request, memory),
	};

	evaluation.reject_reason = test_limits(candidate, &evaluation);
	return evaluation;
}

struct fw_memory_evaluation fw_evaluate_memory(const struct fw_memory_candidate *candidate,
					       const struct fw_request *request,
					       struct fw_memory memory)
{
	struct fw_memory_evaluation evaluation = fw_evaluate_limits(candidate, request, memory);

	if (!evaluation.reject_reason)
		evaluation.reject_reason = test_nodes(candidate, &evaluation);
	return evaluation;
}

bool fw_is_evaluation_allowed(const struct fw_job *job,
			      const struct fw_memory_evaluation *evaluation,
			      const struct fw_admission *admission)
{
	const struct fw_partition *partition = evaluation->partition;
	struct fw_request allocated = evaluation->request;

	allocated.cpus_per_node = (uint32_t)fw_max(allocated.cpus_per_node,
						   evaluation->bounds.min_counts[FW_PER_CPU]);
	if (!evaluation->memory.amount)
		allocated.memory_per_node = evaluation->bounds.node_memory;
	return fw_is_job_allowed(job, &allocated, partition, admission);
}
