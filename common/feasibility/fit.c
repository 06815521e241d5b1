#include "common/feasibility/fit.h"

#include "common/feasibility/node_requirements.h"
#include "common/util/saturating_math.h"

/* The amounts of one resource on the eligible nodes. */
struct resource_sum {
	uint64_t required_total; /* on the required nodes */
	/* The rest is about the other nodes. */
	uint64_t optional_total;
	uint64_t largest;
	uint64_t largest_count;
	uint64_t second_largest;
};

/* The state of one pass over the available nodes. */
struct node_scan {
	const struct fw_available_resources *resources;
	struct fw_requirements requirements;
	struct fw_node_capacity capacity;
	uint32_t required_count;
	uint32_t candidate_count; /* nodes that are available and not excluded */
	uint32_t eligible_count;  /* those that meet the per-node requirements */
	uint64_t node_cost;	  /* an estimate in nanoseconds, for the deadline */
	struct fw_fit_result closest_failure;
	struct resource_sum cpus;
	struct resource_sum tasks;
	struct resource_sum cpus_with_memory;
	struct resource_sum gpus_with_memory;
	struct resource_sum gres[FW_MAX_REQUESTED_GRES];
};

static void add_amount(struct resource_sum *sum, uint64_t amount, bool is_required)
{
	if (is_required) {
		sum->required_total = fw_saturating_add(sum->required_total, amount);
		return;
	}
	sum->optional_total = fw_saturating_add(sum->optional_total, amount);
	if (amount > sum->largest) {
		sum->second_largest = sum->largest;
		sum->largest = amount;
		sum->largest_count = 0;
	}
	if (amount == sum->largest)
		sum->largest_count++;
	else
		sum->second_largest = fw_max(sum->second_largest, amount);
}

/*
 * Returns an upper bound on the amount that any max_nodes nodes have. It is exact if the nodes have
 * at most two different amounts.
 */
static uint64_t get_upper_bound(const struct node_scan *scan, const struct resource_sum *sum)
{
	uint64_t max_optional_nodes = scan->requirements.max_nodes - scan->required_count;
	uint64_t largest_count = fw_min(max_optional_nodes, sum->largest_count);
	uint64_t selected_total = fw_saturating_add(
		fw_saturating_mul(largest_count, sum->largest),
		fw_saturating_mul(max_optional_nodes - largest_count, sum->second_largest));

	return fw_saturating_add(sum->required_total, fw_min(sum->optional_total, selected_total));
}

static void add_node_capacity(struct node_scan *scan, bool is_required)
{
	const struct fw_requirements *requirements = &scan->requirements;
	const struct fw_request *request = requirements->request;
	const struct fw_node_capacity *capacity = &scan->capacity;
	uint64_t tasks = capacity->cpus / capacity->task_cpus;
	uint64_t cpus_with_memory = capacity->cpus;

	if (request->tasks_per_node)
		tasks = fw_min(tasks, request->tasks_per_node);
	if (requirements->consumable_memory_per_cpu)
		cpus_with_memory =
			fw_min(capacity->cpus, capacity->node.memory /
						       requirements->consumable_memory_per_cpu /
						       capacity->cpu_unit * capacity->cpu_unit);
	tasks = fw_min(tasks, cpus_with_memory / capacity->task_cpus);
	for (size_t i = 0; i < requirements->gres_count; i++) {
		if (requirements->gres[i].per_task)
			tasks = fw_min(tasks, capacity->gres[i] / requirements->gres[i].per_task);
		add_amount(&scan->gres[i], capacity->gres[i], is_required);
	}
	if (requirements->gpus_with_memory)
		add_amount(&scan->gpus_with_memory, capacity->node.memory / request->memory_per_gpu,
			   is_required);
	add_amount(&scan->cpus, capacity->cpus, is_required);
	add_amount(&scan->cpus_with_memory, cpus_with_memory, is_required);
	add_amount(&scan->tasks, tasks, is_required);
	scan->eligible_count++;
}

static struct fw_fit_result scan_node(struct node_scan *scan, uint32_t node, bool is_required)
{
	struct fw_fit_result fit = { .failure = FW_MISSING_REQUIRED_NODE };

	if (!fw_has_node(scan->resources->nodes, node))
		return fit;
	fw_read_node_capacity(&scan->capacity, &scan->requirements, scan->resources, node);
	if (scan->resources->excludes_down_nodes && scan->capacity.node.is_down)
		return fit;
	scan->candidate_count++;
	fit = fw_check_node_capacity(&scan->capacity, &scan->requirements);
	if (fit.failure == FW_FIT_OK)
		add_node_capacity(scan, is_required);
	else if (fit.failure > scan->closest_failure.failure ||
		 (fit.failure == scan->closest_failure.failure &&
		  fit.available > scan->closest_failure.available))
		scan->closest_failure = fit;
	return fit;
}

static struct fw_fit_result compare_amounts(enum fw_fit_failure failure, uint64_t required,
					    uint64_t available)
{
	return (struct fw_fit_result){ .failure = available < required ? failure : FW_FIT_OK,
				       .required = required,
				       .available = available };
}

/* A TRES list may name a GRES both with and without its type, so the counts are not summed. */
static uint64_t get_gres_limit(const char *tres_limits, const struct fw_tres_item *gres)
{
	uint64_t limit = UINT64_MAX;

	for (struct fw_tres_item item; fw_parse_next_tres(&tres_limits, &item);)
		if (item.is_gres && fw_span_equals(item.name, gres->name) &&
		    (!item.type.length || fw_span_equals(item.type, gres->type)))
			limit = fw_min(limit, item.count);
	return limit;
}

static struct fw_fit_result compare_totals(const struct node_scan *scan)
{
	const struct fw_requirements *requirements = &scan->requirements;
	struct fw_fit_result fit = { FW_FIT_OK };

	for (size_t i = 0; !fit.failure && i < requirements->gres_count; i++) {
		fit = compare_amounts(FW_INSUFFICIENT_GRES, requirements->gres[i].total,
				      fw_min(get_upper_bound(scan, &scan->gres[i]),
					     get_gres_limit(scan->resources->tres_limits,
							    &requirements->gres[i].tres)));
		fit.tres = requirements->gres[i].tres;
	}
	if (!fit.failure)
		fit = compare_amounts(FW_INSUFFICIENT_CPUS, requirements->cpus,
				      get_upper_bound(scan, &scan->cpus));
	if (!fit.failure)
		fit = compare_amounts(FW_INSUFFICIENT_MEMORY, requirements->cpus,
				      get_upper_bound(scan, &scan->cpus_with_memory));
	if (!fit.failure)
		fit = compare_amounts(FW_INSUFFICIENT_MEMORY_FOR_GPUS,
				      requirements->gpus_with_memory,
				      get_upper_bound(scan, &scan->gpus_with_memory));
	if (!fit.failure)
		fit = compare_amounts(FW_INSUFFICIENT_TASK_SLOTS, requirements->tasks,
				      get_upper_bound(scan, &scan->tasks));
	return fit;
}

static struct fw_fit_result get_scan_result(const struct node_scan *scan)
{
	const struct fw_requirements *requirements = &scan->requirements;
	uint32_t node_count;

	if (scan->eligible_count >= requirements->min_nodes)
		return compare_totals(scan);
	if (scan->candidate_count >= requirements->min_nodes)
		return scan->closest_failure;
	node_count = fw_count_node_set(scan->resources->nodes);
	if (node_count >= requirements->min_nodes && !scan->resources->excludes_down_nodes)
		return compare_amounts(FW_TOO_MANY_EXCLUDED_NODES, requirements->min_nodes,
				       scan->candidate_count);
	return compare_amounts(FW_INSUFFICIENT_NODES, requirements->min_nodes,
			       scan->resources->excludes_down_nodes ? scan->candidate_count
								    : node_count);
}

/* As fw_find_next_node, but returns false once the deadline has expired. */
static bool find_next_node(const struct node_scan *scan, struct fw_node_set nodes, uint32_t *node)
{
	return fw_charge_deadline(scan->resources->deadline, scan->node_cost) &&
	       fw_find_next_node(nodes, node);
}

static struct fw_fit_result scan_required_nodes(struct node_scan *scan)
{
	for (uint32_t node = 0;
	     find_next_node(scan, scan->requirements.request->required_nodes, &node); node++) {
		struct fw_fit_result fit = scan_node(scan, node, true);

		if (fit.failure) {
			fit.node_index = node;
			fit.is_required_node = true;
			return fit;
		}
	}
	return (struct fw_fit_result){ FW_FIT_OK };
}

/* Stops as soon as the totals suffice, which it tests each time that eligible_count doubles. */
static struct fw_fit_result scan_optional_nodes(struct node_scan *scan)
{
	const struct fw_request *request = scan->requirements.request;
	bool selects_from_nodelist =
		!scan->required_count && fw_count_node_set(request->required_nodes);
	uint32_t next_check_count = scan->requirements.min_nodes;

	for (uint32_t node = 0; find_next_node(scan, scan->resources->nodes, &node); node++) {
		if (fw_has_node(request->excluded_nodes, node) ||
		    fw_has_node(request->required_nodes, node) != selects_from_nodelist)
			continue;
		(void)scan_node(scan, node, false);
		if (scan->eligible_count < next_check_count)
			continue;
		if (!compare_totals(scan).failure)
			break;
		next_check_count = 2 * scan->eligible_count;
	}
	return get_scan_result(scan);
}

static struct fw_fit_result check_feature_counts(struct node_scan *scan)
{
	const struct fw_request *request = scan->requirements.request;
	const struct fw_node_table *table = scan->resources->node_table;
	const char *constraint = request->constraint;
	struct fw_fit_result fit = { FW_FIT_OK };

	while (!fit.failure &&
	       fw_parse_next_feature_count(&constraint, &fit.tres.name, &fit.required)) {
		fit.available = 0;
		for (uint32_t node = 0; fit.available < fit.required &&
					find_next_node(scan, scan->resources->nodes, &node);
		     node++)
			fit.available +=
				!fw_has_node(request->excluded_nodes, node) &&
				fw_list_contains(fw_get_node(table, node).features, fit.tres.name);
		fit.failure =
			fit.available < fit.required ? FW_INSUFFICIENT_FEATURE_COUNT : FW_FIT_OK;
	}
	return fit;
}

struct fw_fit_result fw_check_fit(const struct fw_request *request,
				  const struct fw_available_resources *resources)
{
	struct fw_constraint constraint;
	struct node_scan scan = { .resources = resources,
				  .capacity.constraint = &constraint,
				  .node_cost = request->constraint ? 200 : 40 };
	struct fw_fit_result fit = { FW_FIT_OK };
	uint32_t nodelist_count;

	if (!fw_charge_deadline(resources->deadline, 1000 + (resources->nodes.size / 16)))
		return fit;
	nodelist_count = fw_count_node_set(request->required_nodes);
	fw_compile_constraint(&constraint, request->constraint);
	fw_compute_requirements(request, resources, &scan.requirements);
	if (nodelist_count <= (request->may_use_nodelist_subset && request->min_nodes
				       ? request->min_nodes
				       : scan.requirements.max_nodes)) {
		scan.required_count = nodelist_count;
		fit = scan_required_nodes(&scan);
	}
	if (!fit.failure)
		fit = scan_optional_nodes(&scan);
	if (!fit.failure)
		fit = check_feature_counts(&scan);
	fit.eligible_count = scan.eligible_count;
	return fw_has_expired(resources->deadline) ? (struct fw_fit_result){ FW_FIT_OK } : fit;
}
