#include "common/memory/defaults.h"

#include "common/util/saturating_math.h"

static struct fw_memory get_partition_default(const struct fw_partition *partition,
					      const struct fw_node_bounds *bounds)
{
	if (partition->default_memory_per_gpu && bounds->max_counts[FW_PER_GPU])
		return (struct fw_memory){ partition->default_memory_per_gpu, FW_PER_GPU };
	if (partition->default_memory_per_cpu)
		return (struct fw_memory){ partition->default_memory_per_cpu, FW_PER_CPU };
	return (struct fw_memory){ partition->default_memory_per_node, FW_PER_NODE };
}

struct fw_memory fw_get_slurm_default(const struct fw_memory_candidate *candidate,
				      const struct fw_request *request)
{
	struct fw_node_bounds bounds = fw_compute_candidate_bounds(candidate, request);

	return get_partition_default(candidate->partition, &bounds);
}

static struct fw_memory get_rule_default(const struct fw_memory_rule *rule,
					 const struct fw_node_bounds *bounds)
{
	if (bounds->takes_all_cpus)
		return (struct fw_memory){};
	if (rule->default_memory_per_gpu && bounds->max_counts[FW_PER_GPU])
		return (struct fw_memory){ rule->default_memory_per_gpu, FW_PER_GPU };
	return rule->default_memory;
}

/*
 * Returns the larger of the proportional defaults per CPU and per GPU. Each is taken from the
 * partition's node with the least memory per CPU or GPU.
 */
static struct fw_memory compute_share(const struct fw_memory_candidate *candidate,
				      const struct fw_request *request,
				      const struct fw_node_bounds *bounds)
{
	struct fw_node_bounds partition_bounds =
		candidate->listed_nodes
			? fw_compute_node_bounds(candidate->partition, &candidate->profile, request)
			: *bounds;
	struct fw_memory by_cpu = { partition_bounds.shares[FW_PER_CPU], FW_PER_CPU };
	struct fw_memory by_gpu = { partition_bounds.shares[FW_PER_GPU], FW_PER_GPU };

	return by_gpu.amount && fw_get_max_node_memory(bounds, by_gpu) >
					fw_get_max_node_memory(bounds, by_cpu)
		       ? by_gpu
		       : by_cpu;
}

/* Returns the memory range, narrowed so that Slurm adds no CPUs for MaxMemPerCPU. */
static struct fw_memory_range get_default_range(const struct fw_memory_candidate *candidate,
						const struct fw_node_bounds *bounds)
{
	struct fw_memory_range range = fw_get_memory_range(candidate, bounds);
	uint64_t by_cpus = fw_saturating_mul(candidate->partition->max_memory_per_cpu,
					     bounds->max_counts[FW_PER_CPU]);

	if (by_cpus)
		range.max = fw_min(range.max, by_cpus);
	return range;
}

static bool is_in_range(uint64_t total, struct fw_memory_range range)
{
	return total >= range.min && total <= range.max;
}

/* Converts an amount per GPU to one per CPU or node if fw_miscounts_gpu_memory holds. */
static struct fw_memory convert_gpu_memory(const struct fw_partition *partition,
					   const struct fw_node_bounds *bounds,
					   struct fw_memory memory)
{
	uint64_t total = fw_get_max_node_memory(bounds, memory);

	if (memory.per != FW_PER_GPU || !total || !fw_miscounts_gpu_memory(partition))
		return memory;
	if (partition->max_memory_per_cpu)
		return (struct fw_memory){ fw_max(total / bounds->max_counts[FW_PER_CPU], 1),
					   FW_PER_CPU };
	return (struct fw_memory){ total, FW_PER_NODE };
}

/* Where no whole amount per CPU or GPU lies in the range, the result is per node. */
static struct fw_memory clamp_memory(const struct fw_node_bounds *bounds, struct fw_memory memory,
				     struct fw_memory_range range)
{
	uint64_t total = fw_get_max_node_memory(bounds, memory);
	uint64_t count = bounds->max_counts[memory.per];
	bool is_above_max = total > range.max;

	if (!count || is_in_range(total, range))
		return memory;
	memory.amount = is_above_max ? range.max / count : fw_divide_up(range.min, count);
	if (memory.amount && is_in_range(fw_saturating_mul(memory.amount, count), range))
		return memory;
	return (struct fw_memory){ is_above_max ? range.max : range.min, FW_PER_NODE };
}

/*
 * A default from slurm.conf is rewritten only if it is out of range or miscounted, and only under
 * Action=refuse.
 */
static struct fw_memory_default validate_slurm_default(const struct fw_memory_candidate *candidate,
						       const struct fw_node_bounds *bounds,
						       struct fw_memory memory)
{
	const struct fw_partition *partition = candidate->partition;
	struct fw_memory_range range = fw_get_memory_range(candidate, bounds);
	bool is_required = !is_in_range(fw_get_max_node_memory(bounds, memory), range) ||
			   convert_gpu_memory(partition, bounds, memory).per != memory.per;

	/* If memory is not a consumable resource, MaxMemPerNode alone is left to Slurm. */
	if (!partition->is_memory_consumable && !range.min &&
	    range.max == partition->max_memory_per_node)
		is_required = false;
	is_required &= candidate->action == FW_ACTION_REFUSE;
	return (struct fw_memory_default){ memory, .is_written = is_required,
					   .is_required = is_required };
}

/* Returns the default for this one candidate, before it is clamped to any limit. */
static struct fw_memory_default find_default(const struct fw_memory_candidate *candidate,
					     const struct fw_request *request)
{
	const struct fw_partition *partition = candidate->partition;
	struct fw_node_bounds bounds = fw_compute_candidate_bounds(candidate, request);
	struct fw_memory configured = get_rule_default(&candidate->rule, &bounds);
	struct fw_memory_range range = get_default_range(candidate, &bounds);
	bool takes_whole_node =
		bounds.takes_all_cpus || bounds.takes_all_gpus || !partition->is_memory_consumable;
	uint64_t rule_max = fw_get_memory_range(candidate, &bounds).max;
	struct fw_memory share;

	if (configured.amount)
		return (struct fw_memory_default){ configured, FW_DEFAULT_FROM_RULE,
						   .is_written = true, .is_required = true };
	configured = get_partition_default(partition, &bounds);
	if (configured.amount)
		return validate_slurm_default(candidate, &bounds, configured);
	share = compute_share(candidate, request, &bounds);
	if (!share.amount || candidate->action == FW_ACTION_LOG ||
	    (takes_whole_node && !partition->max_memory_per_cpu && bounds.node_memory <= range.max))
		return (struct fw_memory_default){};
	/*
	 * Slurm itself enforces its MaxMemPerNode on a job with no amount, so only a rule's maximum
	 * makes the default required.
	 */
	return (struct fw_memory_default){ share, FW_DEFAULT_FROM_SHARE, .is_written = true,
					   .is_required =
						   bounds.node_memory > rule_max &&
						   rule_max != partition->max_memory_per_node };
}

static bool is_preferred(const struct fw_memory_default *alternative,
			 const struct fw_memory_default *selected,
			 const struct fw_node_bounds *bounds)
{
	uint64_t alternative_total = fw_get_max_node_memory(bounds, alternative->memory);
	uint64_t selected_total = fw_get_max_node_memory(bounds, selected->memory);
	bool is_share = alternative->origin == FW_DEFAULT_FROM_SHARE;

	if (!alternative->memory.amount || !selected->memory.amount)
		return alternative->memory.amount;
	if (is_share != (selected->origin == FW_DEFAULT_FROM_SHARE))
		return !is_share;
	return is_share ? alternative_total < selected_total : alternative_total > selected_total;
}

static void clamp_default(struct fw_memory_default *selected,
			  const struct fw_memory_candidate *candidate,
			  const struct fw_request *request)
{
	struct fw_node_bounds bounds = fw_compute_candidate_bounds(candidate, request);
	struct fw_memory_range range = selected->origin == FW_DEFAULT_FROM_SLURM
					       ? fw_get_memory_range(candidate, &bounds)
					       : get_default_range(candidate, &bounds);

	selected->memory = convert_gpu_memory(candidate->partition, &bounds, selected->memory);
	selected->is_lowered |= selected->origin == FW_DEFAULT_FROM_SLURM &&
				fw_get_max_node_memory(&bounds, selected->memory) > range.max;
	selected->memory = clamp_memory(&bounds, selected->memory, range);
}

/*
 * Whether a step in the job's script requests more than memory. That step would fail, whereas it
 * runs with all of the node's memory.
 */
static bool is_below_step_memory(const struct fw_memory_job *job,
				 const struct fw_node_bounds *bounds, struct fw_memory memory)
{
	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++)
		if (fw_saturating_mul(job->step_memory[per], bounds->min_counts[per]) >
		    fw_get_min_node_memory(bounds, memory))
			return true;
	return false;
}

struct fw_memory_default fw_choose_default(const struct fw_memory_candidate *candidates,
					   size_t count, const struct fw_memory_job *job)
{
	const struct fw_request *request = &job->job.request;
	struct fw_node_bounds bounds = fw_compute_candidate_bounds(candidates, request);
	struct fw_memory_default selected = {};
	bool are_all_written = true;
	bool is_required = false;

	for (size_t i = 0; i < count; i++) {
		struct fw_memory_default alternative = find_default(&candidates[i], request);

		are_all_written &= alternative.is_written;
		is_required |= alternative.is_required;
		if (is_preferred(&alternative, &selected, &bounds))
			selected = alternative;
	}
	if (!is_required &&
	    (!are_all_written || is_below_step_memory(job, &bounds, selected.memory)))
		return (struct fw_memory_default){ .memory = get_partition_default(
							   candidates->partition, &bounds) };
	selected.is_written = true;
	selected.is_required = is_required;
	for (size_t i = 0; i < count; i++)
		clamp_default(&selected, &candidates[i], request);
	return selected;
}
