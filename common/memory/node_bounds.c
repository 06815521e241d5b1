#include "common/memory/node_bounds.h"

#include "common/cluster/tres_list.h"
#include "common/util/saturating_math.h"

/* The bounds of a count on one node. min is for the node with the largest count. */
struct range {
	uint64_t min;
	uint64_t max;
};

/* What a request requires of one node, independent of the node's class. */
struct node_requirements {
	const struct fw_partition *partition;
	const struct fw_request *request;
	struct range tasks;
	struct range gpus;
	uint64_t cpus_per_gpu;
	bool is_exclusive;
};

uint64_t fw_get_max_nodes(const struct fw_request *request)
{
	if (request->max_nodes)
		return request->max_nodes;
	if (request->tasks)
		return request->tasks;
	return fw_sum_gpus(request->gres_per_job) ? UINT64_MAX : fw_max(request->min_nodes, 1);
}

/* Bounds one node's part of total, given that each node gets at least min_per_node. */
static struct range distribute_total(const struct fw_request *request, uint64_t total,
				     uint64_t min_per_node)
{
	uint64_t on_other_nodes =
		fw_saturating_mul(fw_max(request->min_nodes, 1) - 1, min_per_node);

	if (!total)
		return (struct range){};
	return (struct range){ fw_max(total / fw_get_max_nodes(request), min_per_node),
			       fw_max(total - fw_min(total, on_other_nodes), min_per_node) };
}

static struct range count_node_tasks(const struct fw_request *request)
{
	uint64_t limit = request->tasks_per_node;
	struct range tasks = distribute_total(request, fw_count_tasks(request), 1);

	if (limit && !request->tasks)
		return (struct range){ limit, limit };
	if (limit && !request->max_nodes)
		tasks.min = request->tasks / fw_divide_up(request->tasks, limit);
	return limit ? (struct range){ fw_min(tasks.min, limit), fw_min(tasks.max, limit) } : tasks;
}

static struct range count_node_gpus(const struct fw_request *request, struct range tasks)
{
	uint64_t per_node = fw_max(fw_sum_gpus(request->gres_per_node),
				   fw_saturating_mul(fw_sum_gpus(request->gres_per_socket),
						     fw_max(request->sockets_per_node, 1)));
	uint64_t per_task = fw_sum_gpus(request->gres_per_task);
	uint64_t total = fw_sum_gpus(request->gres_per_job);

	if (per_node || per_task)
		return (struct range){ fw_max(per_node, fw_saturating_mul(per_task, tasks.min)),
				       fw_max(per_node, fw_saturating_mul(per_task, tasks.max)) };
	if (!total && request->tasks_per_gpu)
		total = fw_divide_up(request->tasks, request->tasks_per_gpu);
	return distribute_total(request, total, 1);
}

static struct node_requirements compute_requirements(const struct fw_partition *partition,
						     const struct fw_request *request)
{
	struct node_requirements requirements = {
		.partition = partition,
		.request = request,
		.tasks = count_node_tasks(request),
		.cpus_per_gpu = request->cpus_per_gpu,
		.is_exclusive = request->exclusive || partition->allocates_whole_nodes,
	};

	requirements.gpus = count_node_gpus(request, requirements.tasks);
	if (request->tasks_per_gpu && requirements.gpus.max)
		requirements.tasks = (struct range){
			fw_saturating_mul(requirements.gpus.min, request->tasks_per_gpu),
			fw_saturating_mul(requirements.gpus.max, request->tasks_per_gpu)
		};
	if (!request->cpus_per_gpu && !request->cpus_per_task)
		requirements.cpus_per_gpu = partition->default_cpus_per_gpu;
	return requirements;
}

/* The CPUs that the tasks and GPUs require, before Slurm rounds them up to cores or sockets. */
static struct range count_required_cpus(const struct node_requirements *requirements,
					uint64_t task_cpus, uint64_t max_gpus)
{
	const struct fw_request *request = requirements->request;
	struct range tasks = request->overcommit ? (struct range){ 1, 1 } : requirements->tasks;
	struct range cpus = {};

	if (!request->tasks && !request->tasks_per_node)
		cpus = distribute_total(request, request->cpus, task_cpus);
	cpus.min = fw_max(
		fw_max(cpus.min, fw_saturating_mul(tasks.min, task_cpus)),
		fw_max(request->cpus_per_node,
		       fw_saturating_mul(requirements->gpus.min, requirements->cpus_per_gpu)));
	cpus.max = fw_max(fw_max(cpus.max, fw_saturating_mul(tasks.max, task_cpus)),
			  fw_max(request->cpus_per_node,
				 fw_saturating_mul(max_gpus, requirements->cpus_per_gpu)));
	return cpus;
}

/* In the worst case, each of a job's cores is on another socket. */
static struct range round_up_cpus(const struct fw_partition *partition, struct range cpus,
				  uint64_t core_cpus, uint64_t socket_cpus)
{
	if (partition->allocates_whole_sockets)
		return (struct range){ fw_round_up(cpus.min, socket_cpus),
				       fw_saturating_mul(fw_divide_up(cpus.max, core_cpus),
							 socket_cpus) };
	if (partition->allocates_whole_cores)
		return (struct range){ fw_round_up(cpus.min, core_cpus),
				       fw_round_up(cpus.max, core_cpus) };
	return cpus;
}

static struct fw_node_bounds compute_class_bounds(const struct node_requirements *requirements,
						  const struct fw_node_class *node_class)
{
	const struct fw_partition *partition = requirements->partition;
	const struct fw_request *request = requirements->request;
	uint64_t threads = node_class->cpus_per_core;
	uint64_t core_cpus =
		fw_min(threads, request->threads_per_core ? request->threads_per_core : threads);
	uint64_t cores = fw_max(node_class->cpus / threads, 1);
	uint64_t capacity = cores * core_cpus;
	uint64_t task_cpus = fw_round_up(fw_max(request->cpus_per_task, 1),
					 request->has_one_task_per_core ? core_cpus : 1);
	struct range gpus = { fw_min(requirements->gpus.min, node_class->gpus),
			      fw_min(requirements->gpus.max, node_class->gpus) };
	struct range cpus =
		round_up_cpus(partition, count_required_cpus(requirements, task_cpus, gpus.max),
			      core_cpus, fw_divide_up(cores, node_class->sockets) * core_cpus);

	if (requirements->is_exclusive) {
		cpus.min = cpus.max = capacity;
		gpus.min = gpus.max = gpus.max ? node_class->gpus : 0;
	} else if (partition->max_cpus_per_node) {
		capacity = fw_min(capacity,
				  fw_divide_up(partition->max_cpus_per_node * core_cpus, threads));
	}
	return (struct fw_node_bounds){
		.max_counts = { 1, fw_min(cpus.max, capacity), gpus.max },
		.min_counts = { 1, fw_min(cpus.min, capacity), gpus.min },
		.shares = { [FW_PER_CPU] = fw_has_real_memory(node_class)
						   ? node_class->min_memory /
							     (partition->allocates_whole_cores
								      ? cores * core_cpus
								      : node_class->cpus)
						   : 0,
			    [FW_PER_GPU] = gpus.max && fw_has_real_memory(node_class)
						   ? node_class->min_memory / node_class->gpus
						   : 0 },
		.task_cpus = task_cpus,
		.node_memory = node_class->max_memory,
		.takes_all_cpus = cpus.min >= capacity,
		.takes_all_gpus = gpus.min && gpus.min == node_class->gpus,
		.can_fill_node = cpus.max >= capacity || (gpus.max && gpus.max == node_class->gpus),
	};
}

static void merge_bounds(struct fw_node_bounds *merged, const struct fw_node_bounds *added)
{
	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++) {
		merged->max_counts[per] = fw_max(merged->max_counts[per], added->max_counts[per]);
		merged->min_counts[per] = fw_min(merged->min_counts[per], added->min_counts[per]);
		if (added->shares[per] &&
		    (!merged->shares[per] || added->shares[per] < merged->shares[per]))
			merged->shares[per] = added->shares[per];
	}
	merged->task_cpus = fw_max(merged->task_cpus, added->task_cpus);
	merged->node_memory = fw_max(merged->node_memory, added->node_memory);
	merged->takes_all_cpus &= added->takes_all_cpus;
	merged->takes_all_gpus &= added->takes_all_gpus;
	merged->can_fill_node |= added->can_fill_node;
}

/* A job on several nodes may have as little as one task and one GPU on a node. */
static bool can_use_class(const struct node_requirements *requirements,
			  const struct fw_node_class *node_class)
{
	const struct fw_request *request = requirements->request;
	bool is_on_one_node = fw_get_max_nodes(request) == 1 && !request->overcommit;

	return node_class->gpus >=
		       (is_on_one_node ? requirements->gpus.min : requirements->gpus.min > 0) &&
	       node_class->cpus >= fw_saturating_mul(fw_max(request->cpus_per_task, 1),
						     is_on_one_node ? requirements->tasks.min : 1);
}

/* Returns whether any class was merged into bounds. */
static bool merge_class_bounds(const struct node_requirements *requirements,
			       const struct fw_node_profile *profile, bool usable_only,
			       struct fw_node_bounds *bounds)
{
	bool has_class = false;

	for (size_t i = 0; i < profile->class_count; i++) {
		struct fw_node_bounds added;

		if (usable_only && !can_use_class(requirements, &profile->classes[i]))
			continue;
		added = compute_class_bounds(requirements, &profile->classes[i]);
		if (has_class)
			merge_bounds(bounds, &added);
		else
			*bounds = added;
		has_class = true;
	}
	return has_class;
}

struct fw_node_bounds fw_compute_node_bounds(const struct fw_partition *partition,
					     const struct fw_node_profile *profile,
					     const struct fw_request *request)
{
	struct node_requirements requirements = compute_requirements(partition, request);
	struct fw_node_bounds bounds = { .max_counts = { 1, 1 },
					 .min_counts = { 1, 1 },
					 .task_cpus = 1 };

	if (!merge_class_bounds(&requirements, profile, true, &bounds))
		(void)merge_class_bounds(&requirements, profile, false, &bounds);
	return bounds;
}

uint64_t fw_get_max_node_memory(const struct fw_node_bounds *bounds, struct fw_memory memory)
{
	return memory.amount ? fw_saturating_mul(memory.amount, bounds->max_counts[memory.per])
			     : bounds->node_memory;
}

uint64_t fw_get_min_node_memory(const struct fw_node_bounds *bounds, struct fw_memory memory)
{
	return fw_saturating_mul(memory.amount, bounds->min_counts[memory.per]);
}
