#include "common/bind/default_binding.h"

#include <string.h>

#include "common/bind/distribution.h"
#include "common/bind/gpu_affinity.h"
#include "common/util/saturating_math.h"

/* Moving a task may change the GPUs that Slurm selects for it, so the plan is repeated. */
static constexpr int MAX_ROUNDS = 4;

struct planner {
	const struct fw_step *step;
	const struct fw_step_gpus *gpus;
	struct fw_binding *binding;
	struct fw_affinity_request affinity;
	/* For FW_BINDING_DISTRIBUTED: a task's CPUs before they are rounded up. */
	uint32_t mask_size;
	struct fw_gpu_locality packages; /* the CPUs in the package of each GPU */
};

static bool has_gpu_per_task(const struct fw_step_gpus *gpus, uint32_t task_count)
{
	return gpus->allocated &&
	       (gpus->select || (uint32_t)__builtin_popcountll(gpus->allocated) == task_count);
}

/* A --mem-bind that lists NUMA nodes assumes the masks of task/affinity. */
bool fw_needs_plan(const struct fw_step *step, const struct fw_step_gpus *gpus,
		   const struct fw_binding *binding)
{
	const struct fw_bind_request *request = step->request;
	bool can_divide = request->task_count > 1 && !request->is_interactive;
	bool can_move = has_gpu_per_task(gpus, request->task_count) &&
			request->memory_mode <= FW_MEMORY_LOCAL;

	if (request->task_count > fw_count_members(step->cpus))
		return false;
	if (binding->kind == FW_BINDING_DISTRIBUTED)
		return can_move;
	return can_divide && (binding->kind == FW_BINDING_DEFAULT ||
			      (binding->kind == FW_BINDING_UNSIZED && can_move));
}

/* Stores the step's CPUs in cpus, up to thread_limit of each core if that is not 0. */
static struct fw_cpu_pool collect_pool(const struct fw_step *step, uint32_t thread_limit,
				       struct fw_cpu *cpus)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < step->topology->cpu_count; i++) {
		const struct fw_cpu *cpu = &step->topology->cpus[i];

		if (hwloc_bitmap_isset(step->cpus, cpu->id[FW_THREAD]) &&
		    !(thread_limit && count >= thread_limit &&
		      cpus[count - thread_limit].id[FW_CORE] == cpu->id[FW_CORE]))
			cpus[count++] = *cpu;
	}
	return (struct fw_cpu_pool){ cpus, count };
}

/* Raises cpu_count to what a task must hold so that its cores have no more tasks than allowed. */
static uint64_t apply_core_limit(const struct planner *planner, uint64_t cpu_count)
{
	const struct fw_step *step = planner->step;
	uint32_t core_count = fw_count_groups(step->topology, FW_CORE, step->cpus);
	uint64_t threads = fw_divide_up(planner->affinity.pool.count, core_count);
	uint32_t tasks_per_core =
		planner->binding->unit == FW_BIND_CORES ? 1 : step->request->tasks_per_core;

	if (tasks_per_core == 1)
		return fw_round_up(cpu_count, threads);
	return tasks_per_core ? fw_max(cpu_count, fw_divide_up(threads, tasks_per_core))
			      : cpu_count;
}

/* Returns false if the pool lacks the CPUs that the tasks must have. */
static bool set_share_limits(struct planner *planner)
{
	const struct fw_step *step = planner->step;
	const struct fw_bind_request *request = step->request;
	bool is_distributed = planner->binding->kind == FW_BINDING_DISTRIBUTED;
	uint32_t max_cpus = planner->affinity.pool.count / request->task_count;
	uint64_t threads_per_cpu = step->grid->counts_cores ? step->grid->used_threads : 1;
	uint64_t min_cpus = fw_min(fw_max(1, request->cpus_per_task) * threads_per_cpu, max_cpus);
	uint64_t raised_cpus;

	if (is_distributed)
		min_cpus = planner->mask_size =
			fw_count_slots_per_task(request, fw_count_members(step->cpus));
	if (!min_cpus || min_cpus > max_cpus)
		return false;
	raised_cpus = apply_core_limit(planner, min_cpus);
	if (raised_cpus <= max_cpus)
		min_cpus = raised_cpus;
	planner->affinity.limits = (struct fw_share_limits){
		.min_cpus = (uint32_t)min_cpus,
		.is_requested = is_distributed || request->cpus_per_task > 1,
	};
	return true;
}

/* Cuts a share to mask_size CPUs and rounds it up to the unit, as task/affinity would. */
static void apply_unit(const struct planner *planner, hwloc_bitmap_t mask)
{
	const struct fw_step *step = planner->step;
	struct fw_cpu_pool pool = planner->affinity.pool;
	enum fw_bind_unit unit = planner->binding->unit;
	uint32_t kept_count = 0;

	for (uint32_t i = 0; i < pool.count; i++)
		if (hwloc_bitmap_isset(mask, pool.cpus[i].id[FW_THREAD]) &&
		    ++kept_count > planner->mask_size)
			hwloc_bitmap_clr(mask, pool.cpus[i].id[FW_THREAD]);
	if (unit == FW_BIND_CORES)
		fw_expand_to_groups(step->topology, FW_CORE, mask);
	else if (unit == FW_BIND_SOCKETS)
		fw_expand_to_sockets(step->grid, mask);
	else if (unit == FW_BIND_LDOMS)
		fw_expand_to_groups(step->topology, FW_NUMA, mask);
	hwloc_bitmap_and(mask, mask, step->cpus);
}

static void place_tasks(const struct planner *planner, const uint64_t *gpus_by_task,
			hwloc_bitmap_t *masks)
{
	uint32_t task_count = planner->affinity.task_count;
	FW_SCOPED_SETS hwloc_bitmap_t *preferences =
		fw_allocate_array(task_count + 1, sizeof(hwloc_bitmap_t));

	for (uint32_t task = 0; task < task_count; task++)
		preferences[task] = fw_get_local_cpus(planner->gpus->locality, gpus_by_task[task]);
	fw_assign_preferred_cpus(&planner->affinity, preferences, masks);
	for (uint32_t task = 0; planner->mask_size && task < task_count; task++)
		apply_unit(planner, masks[task]);
}

static void select_gpus(const struct planner *planner, const hwloc_bitmap_t *masks,
			uint64_t *gpus_by_task)
{
	const struct fw_step_gpus *gpus = planner->gpus;

	if (gpus->select) {
		gpus->select(gpus->context, masks, gpus_by_task);
		return;
	}
	for (uint64_t rest = gpus->allocated; rest; rest &= rest - 1)
		*gpus_by_task++ = rest & -rest;
}

/* Ranks masks by the tasks that are wholly local, then within the package, then partly local. */
static uint64_t score_locality(const struct planner *planner, const hwloc_bitmap_t *masks,
			       const uint64_t *gpus_by_task)
{
	uint64_t weight = (uint64_t)planner->affinity.task_count + 1;
	uint64_t score = 0;

	for (uint32_t task = 0; task < planner->affinity.task_count; task++) {
		FW_SCOPED_SET hwloc_bitmap_t local_cpus =
			fw_get_local_cpus(planner->gpus->locality, gpus_by_task[task]);
		FW_SCOPED_SET hwloc_bitmap_t package_cpus =
			fw_get_local_cpus(&planner->packages, gpus_by_task[task]);

		score += hwloc_bitmap_isincluded(masks[task], local_cpus) ? weight * weight : 0;
		score += hwloc_bitmap_isincluded(masks[task], package_cpus) ? weight : 0;
		score += hwloc_bitmap_intersects(masks[task], local_cpus) ? 1 : 0;
	}
	return score;
}

static bool exceeds_tasks_per_socket(const struct fw_step *step, const hwloc_bitmap_t *masks)
{
	const struct fw_bind_request *request = step->request;

	for (uint32_t task = 0; request->tasks_per_socket && task < request->task_count; task++) {
		FW_SCOPED_SET hwloc_bitmap_t socket_cpus = fw_copy_set(masks[task]);
		uint32_t count = 0;

		fw_expand_to_sockets(step->grid, socket_cpus);
		for (uint32_t other = 0; other < request->task_count; other++)
			count += hwloc_bitmap_isincluded(masks[other], socket_cpus) != 0;
		if (count > request->tasks_per_socket)
			return true;
	}
	return false;
}

/*
 * Starts from the GPUs that the binding's masks would get, so that each task stays in the socket
 * that its order gave it wherever a GPU is there. Returns whether it found better masks.
 */
static bool improve_locality(const struct planner *planner)
{
	uint32_t task_count = planner->affinity.task_count;
	size_t selection_size = task_count * sizeof(uint64_t);
	FW_SCOPED_ARRAY uint64_t *assumed = fw_allocate_array(task_count, sizeof(*assumed));
	FW_SCOPED_ARRAY uint64_t *selected = fw_allocate_array(task_count, sizeof(*selected));
	FW_SCOPED_SETS hwloc_bitmap_t *masks = fw_create_sets(task_count);
	hwloc_bitmap_t *best_masks = planner->binding->masks;
	bool is_improved = false;
	uint64_t best_score;

	select_gpus(planner, best_masks, selected);
	best_score = score_locality(planner, best_masks, selected);
	for (int round = 0; round < MAX_ROUNDS && memcmp(assumed, selected, selection_size) != 0;
	     round++) {
		uint64_t score;

		memcpy(assumed, selected, selection_size);
		place_tasks(planner, assumed, masks);
		select_gpus(planner, masks, selected);
		score = score_locality(planner, masks, selected);
		if (score <= best_score || exceeds_tasks_per_socket(planner->step, masks))
			continue;
		for (uint32_t task = 0; task < task_count; task++)
			hwloc_bitmap_copy(best_masks[task], masks[task]);
		best_score = score;
		is_improved = true;
	}
	return is_improved;
}

static bool move_tasks_to_gpus(struct planner *planner)
{
	bool is_improved;

	for (uint64_t rest = planner->gpus->allocated; rest; rest &= rest - 1) {
		hwloc_bitmap_t cpus = fw_get_local_cpus(planner->gpus->locality, rest & -rest);

		fw_expand_to_groups(planner->step->topology, FW_PACKAGE, cpus);
		planner->packages.cpus[__builtin_ctzll(rest)] = cpus;
	}
	is_improved = improve_locality(planner);
	fw_free_gpu_locality(&planner->packages);
	return is_improved;
}

bool fw_plan_binding(const struct fw_step *step, const struct fw_step_gpus *gpus,
		     struct fw_binding *binding)
{
	FW_SCOPED_ARRAY struct fw_cpu *cpus =
		fw_allocate_array(step->topology->cpu_count, sizeof(*cpus));
	uint32_t task_count = step->request->task_count;
	bool is_default = binding->kind == FW_BINDING_DEFAULT;
	uint32_t thread_limit = binding->kind == FW_BINDING_DISTRIBUTED
					? fw_get_thread_limit(step->grid, step->request)
					: 0;
	struct planner planner = {
		.step = step,
		.gpus = gpus,
		.binding = binding,
		.affinity = { .topology = step->topology,
			      .pool = collect_pool(step, thread_limit, cpus),
			      .task_count = task_count },
	};

	if (!fw_needs_plan(step, gpus, binding) || !set_share_limits(&planner))
		return false;
	if (is_default)
		(void)fw_assign_cpus(planner.affinity.pool, planner.affinity.limits, task_count,
				     binding->masks);
	return (has_gpu_per_task(gpus, task_count) && move_tasks_to_gpus(&planner)) || is_default;
}
