#include "common/feasibility/node_requirements.h"

#include <string.h>

#include "common/util/saturating_math.h"

/*
 * Parses the next GRES with a nonzero count from *list, and returns its entry in requirements.
 * Returns null at the end of the list, or if requirements->gres is full.
 */
static struct fw_gres_requirement *parse_next_gres(struct fw_requirements *requirements,
						   const char **list, uint64_t *count)
{
	struct fw_tres_item item;

	do {
		if (!fw_parse_next_tres(list, &item))
			return nullptr;
	} while (!item.is_gres || !item.count);
	*count = item.count;
	for (size_t i = 0; i < requirements->gres_count; i++)
		if (fw_span_equals(requirements->gres[i].tres.name, item.name) &&
		    fw_span_equals(requirements->gres[i].tres.type, item.type))
			return &requirements->gres[i];
	if (requirements->gres_count == FW_MAX_REQUESTED_GRES)
		return nullptr;
	requirements->gres[requirements->gres_count] = (struct fw_gres_requirement){ .tres = item };
	return &requirements->gres[requirements->gres_count++];
}

/* With no other request for GPUs, --ntasks-per-gpu requests as many as the tasks require. */
static void add_implied_gpus(struct fw_requirements *requirements)
{
	const struct fw_request *request = requirements->request;
	const char *list = "gres/gpu";
	struct fw_gres_requirement *gpus;
	uint64_t count;

	if (!request->tasks_per_gpu || !request->tasks || requirements->gres_count ||
	    request->gres_per_socket)
		return;
	gpus = parse_next_gres(requirements, &list, &count);
	gpus->total = fw_divide_up(request->tasks, request->tasks_per_gpu);
}

static void compute_gres_requirements(struct fw_requirements *requirements)
{
	const struct fw_request *request = requirements->request;
	struct fw_gres_requirement *gres;
	uint64_t count;

	for (const char *list = request->gres_per_job;
	     (gres = parse_next_gres(requirements, &list, &count));)
		gres->total = count;
	for (const char *list = request->gres_per_node;
	     (gres = parse_next_gres(requirements, &list, &count));)
		gres->per_node = count;
	for (const char *list = request->gres_per_task;
	     (gres = parse_next_gres(requirements, &list, &count));)
		gres->per_task = count;
	add_implied_gpus(requirements);

	for (gres = requirements->gres; gres < &requirements->gres[requirements->gres_count];
	     gres++) {
		gres->is_on_each_node = gres->per_node || gres->per_task;
		gres->per_node = fw_max(fw_max(gres->per_node, gres->per_task), 1);
		gres->total =
			fw_max(gres->total,
			       fw_max(fw_saturating_mul(gres->per_node, requirements->min_nodes),
				      fw_saturating_mul(gres->per_task, request->tasks)));
	}
}

/* GPUs of different types are different devices. Slurm keeps the last count of a repeated type. */
static struct fw_gres_requirement sum_gpu_requirements(const struct fw_requirements *requirements)
{
	struct fw_gres_requirement gpus = {};
	uint64_t typed_per_node = 0;
	uint64_t typed_total = 0;

	for (size_t i = 0; i < requirements->gres_count; i++)
		if (fw_span_equals_string(requirements->gres[i].tres.name, "gpu")) {
			gpus.per_node = fw_max(gpus.per_node, requirements->gres[i].per_node);
			gpus.total = fw_max(gpus.total, requirements->gres[i].total);
			if (!requirements->gres[i].tres.type.length)
				continue;
			typed_per_node = fw_saturating_add(typed_per_node,
							   requirements->gres[i].is_on_each_node
								   ? requirements->gres[i].per_node
								   : 0);
			typed_total = fw_saturating_add(typed_total, requirements->gres[i].total);
		}
	gpus.per_node = fw_max(gpus.per_node, typed_per_node);
	gpus.total = fw_max(gpus.total, typed_total);
	return gpus;
}

/* Slurm gives a job of several tasks only nodes that can run tasks_per_node of them. */
static void compute_cpu_requirements(struct fw_requirements *requirements)
{
	const struct fw_request *request = requirements->request;
	uint64_t task_cpus = fw_max(request->cpus_per_task, 1);
	uint64_t node_tasks = request->tasks == 1 ? 1 : fw_max(request->tasks_per_node, 1);

	requirements->task_cpus = 1;
	requirements->cpus = requirements->min_nodes;
	requirements->node_cpus = fw_max(task_cpus, request->cpus_per_node);
	if (request->overcommit)
		return;
	requirements->task_cpus = task_cpus;
	requirements->tasks = request->tasks;
	requirements->node_cpus =
		fw_max(fw_max(requirements->node_cpus, node_tasks * task_cpus),
		       fw_saturating_mul(sum_gpu_requirements(requirements).per_node,
					 request->cpus_per_gpu));
	requirements->cpus =
		fw_max(request->cpus, fw_max(request->tasks, requirements->min_nodes) * task_cpus);
}

void fw_compute_requirements(const struct fw_request *request,
			     const struct fw_available_resources *resources,
			     struct fw_requirements *requirements)
{
	*requirements =
		(struct fw_requirements){ .request = request,
					  .min_nodes = request->min_nodes ? request->min_nodes : 1,
					  .max_nodes = UINT32_MAX };
	if (request->max_nodes >= requirements->min_nodes)
		requirements->max_nodes = request->max_nodes;
	compute_gres_requirements(requirements);
	compute_cpu_requirements(requirements);
	requirements->node_memory = fw_max(request->memory_per_node, request->memory_per_cpu);
	requirements->consumable_memory_per_cpu =
		resources->is_memory_consumable ? request->memory_per_cpu : 0;
	requirements->memory_per_core =
		request->exclusive ? requirements->consumable_memory_per_cpu : 0;
	/* Slurm may consider only nodes with the memory for an equal share of the tasks. */
	if (request->is_strict && request->max_nodes)
		requirements->node_memory =
			fw_max(requirements->node_memory,
			       fw_saturating_mul(requirements->consumable_memory_per_cpu,
						 requirements->cpus / request->max_nodes));
	if (resources->is_memory_consumable && request->memory_per_gpu)
		requirements->gpus_with_memory = sum_gpu_requirements(requirements).total;
	if (resources->is_memory_consumable)
		requirements->node_memory = fw_max(
			fw_max(requirements->node_memory,
			       fw_saturating_mul(request->memory_per_cpu, requirements->node_cpus)),
			fw_saturating_mul(request->memory_per_gpu,
					  sum_gpu_requirements(requirements).per_node));
}

static bool are_strings_equal(const char *a, const char *b)
{
	return a == b || (a && b && !strcmp(a, b));
}

/* threads is the number of threads per core that the job may use. */
static void compute_allocation_units(struct fw_node_capacity *capacity,
				     const struct fw_requirements *requirements,
				     const struct fw_available_resources *resources,
				     uint64_t threads)
{
	const struct fw_request *request = requirements->request;
	const struct fw_node *node = &capacity->node;
	uint64_t core_cpus = node->cpus > node->cores ? fw_max(threads, 1) : 1;

	capacity->task_cpus = requirements->task_cpus;
	capacity->cpu_unit = 1;
	if (!request->is_strict)
		return;
	if (request->has_one_task_per_core)
		capacity->task_cpus = fw_round_up(requirements->task_cpus, core_cpus);
	if (request->exclusive)
		capacity->cpu_unit = fw_max(capacity->cpus, 1);
	else if (resources->allocates_whole_sockets && requirements->cpus > requirements->min_nodes)
		/* Slurm spreads a job's cores over all sockets. */
		capacity->cpu_unit = fw_max(core_cpus * node->cores, 1);
	else if (resources->allocates_whole_sockets)
		capacity->cpu_unit = core_cpus * fw_max(node->cores / fw_max(node->sockets, 1), 1);
	else if (resources->allocates_whole_cores)
		capacity->cpu_unit = core_cpus;
}

void fw_read_node_capacity(struct fw_node_capacity *capacity,
			   const struct fw_requirements *requirements,
			   const struct fw_available_resources *resources, uint32_t node)
{
	const struct fw_node_table *table = resources->node_table;
	const struct fw_request *request = requirements->request;
	struct fw_node next_node = fw_get_node(table, node);
	uint64_t threads = next_node.threads_per_core;

	if (!resources->is_memory_consumable)
		next_node.memory += next_node.system_memory;
	if (!capacity->is_initialized ||
	    (request->constraint &&
	     !are_strings_equal(next_node.features, capacity->node.features)))
		capacity->has_features =
			fw_match_constraint(capacity->constraint, next_node.features);
	if (!capacity->is_initialized ||
	    (requirements->gres_count && !are_strings_equal(next_node.gres, capacity->node.gres)))
		for (size_t i = 0; i < requirements->gres_count; i++)
			capacity->gres[i] =
				fw_sum_tres(next_node.gres, &requirements->gres[i].tres);
	capacity->node = next_node;
	capacity->is_initialized = true;

	if (request->threads_per_core)
		threads = fw_min(threads, request->threads_per_core);
	capacity->cores =
		resources->reserved_cores
			? table->count_cores(table->context, resources->reserved_cores, node)
			: next_node.cores;
	capacity->cpus = fw_min(next_node.cpus, capacity->cores * threads);
	if (resources->max_cpus_per_node)
		capacity->cpus =
			fw_min(capacity->cpus,
			       (uint64_t)resources->max_cpus_per_node *
				       (resources->max_cpus_may_count_cores && !request->is_strict
						? next_node.threads_per_core
						: 1));
	compute_allocation_units(capacity, requirements, resources, threads);
}

static struct fw_fit_result create_result(enum fw_fit_failure failure, uint64_t required,
					  uint64_t available)
{
	return (struct fw_fit_result){ .failure = failure,
				       .required = required,
				       .available = available };
}

struct fw_fit_result fw_check_node_capacity(const struct fw_node_capacity *capacity,
					    const struct fw_requirements *requirements)
{
	const struct fw_node *node = &capacity->node;
	uint64_t memory = fw_max(requirements->node_memory,
				 fw_saturating_mul(requirements->memory_per_core,
						   fw_min(capacity->cores, capacity->cpus)));

	if (capacity->cpu_unit > 1 && requirements->consumable_memory_per_cpu)
		memory = fw_max(memory, fw_saturating_mul(requirements->consumable_memory_per_cpu,
							  fw_round_up(requirements->node_cpus,
								      capacity->cpu_unit)));
	if (!capacity->has_features)
		return create_result(FW_MISSING_FEATURES, 1, 0);
	if (requirements->request->exclusive && capacity->cores < node->cores)
		return create_result(FW_INSUFFICIENT_WHOLE_NODES, node->cores, capacity->cores);
	for (size_t i = 0; i < requirements->gres_count; i++)
		if (capacity->gres[i] < requirements->gres[i].per_node)
			return (struct fw_fit_result){ .failure = FW_INSUFFICIENT_NODE_GRES,
						       .required = requirements->gres[i].per_node,
						       .available = capacity->gres[i],
						       .tres = requirements->gres[i].tres };
	if (capacity->cpus < requirements->node_cpus)
		return create_result(FW_INSUFFICIENT_NODE_CPUS, requirements->node_cpus,
				     capacity->cpus);
	if (node->memory < memory)
		return create_result(FW_INSUFFICIENT_NODE_MEMORY, memory, node->memory);
	if (node->tmp_disk < requirements->request->tmp_disk)
		return create_result(FW_INSUFFICIENT_NODE_DISK, requirements->request->tmp_disk,
				     node->tmp_disk);
	return create_result(FW_FIT_OK, 0, 0);
}
