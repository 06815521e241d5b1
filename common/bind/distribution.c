#include "common/bind/distribution.h"

#include <string.h>

#include "common/util/saturating_math.h"

/* What the current pass over the node has assigned, for the range, core and socket of one index. */
struct counters {
	uint32_t range_offset;
	uint32_t core_tasks;
	uint32_t core_threads;
	uint32_t socket_tasks;
};

/* Slots are taken in order from ranges: one for a block order, or else one for each socket. */
struct iterator {
	const struct fw_grid *grid;
	const struct fw_bind_request *request;
	hwloc_const_bitmap_t slots;
	uint32_t slots_per_task;
	uint32_t thread_limit;
	uint32_t tasks_per_socket;
	uint32_t gap; /* slots to skip after a task */
	uint32_t range_count;
	uint32_t range_length;
	uint32_t range;
	struct counters *counters;
	uint32_t counter_count;
	bool pass_has_task;
};

static uint32_t get_unit_size(const struct fw_grid *grid, enum fw_bind_unit unit)
{
	if (unit == FW_BIND_SOCKETS)
		return grid->cores_per_socket * grid->threads_per_core;
	return unit == FW_BIND_CORES ? grid->threads_per_core : 1;
}

/* Under --thread-spec, a unit counts even though the step has only a part of it. */
static bool has_unit_for_each_cpu(const struct fw_grid *grid, const struct fw_bind_request *request,
				  hwloc_const_bitmap_t slots, enum fw_bind_unit unit)
{
	FW_SCOPED_SET hwloc_bitmap_t units = fw_create_set();
	uint32_t size = get_unit_size(grid, unit);
	uint32_t unit_count;

	FW_FOR_EACH_INDEX (slot, slots)
		hwloc_bitmap_set(units, slot / size);
	unit_count = fw_count_members(units);
	return unit_count == (uint64_t)request->task_count * request->cpus_per_task &&
	       (request->spec_thread_count || unit_count * size == fw_count_members(slots));
}

enum fw_bind_unit fw_infer_unit(const struct fw_grid *grid, const struct fw_bind_request *request,
				hwloc_const_bitmap_t slots)
{
	for (enum fw_bind_unit unit = FW_BIND_SOCKETS; unit != FW_BIND_NO_UNIT; unit--)
		if (has_unit_for_each_cpu(grid, request, slots, unit))
			return unit;
	return request->autobind;
}

uint32_t fw_get_thread_limit(const struct fw_grid *grid, const struct fw_bind_request *request)
{
	return request->threads_per_core ?: grid->counts_cores;
}

uint32_t fw_count_slots_per_task(const struct fw_bind_request *request, uint32_t slot_count)
{
	return (uint32_t)fw_min(fw_max(1, request->cpus_per_task),
				slot_count / request->task_count);
}

static void advance_range(struct iterator *iterator)
{
	iterator->range = (iterator->range + 1) % iterator->range_count;
}

/* When all ranges are exhausted a new pass begins, unless the last one placed no task. */
static bool find_open_range(struct iterator *iterator)
{
	for (uint32_t i = 0; i < iterator->range_count; i++) {
		if (iterator->counters[iterator->range].range_offset < iterator->range_length)
			return true;
		advance_range(iterator);
	}
	if (!iterator->pass_has_task)
		return false;
	memset(iterator->counters, 0, iterator->counter_count * sizeof(*iterator->counters));
	iterator->pass_has_task = false;
	return true;
}

static bool is_below_limit(uint32_t count, uint32_t limit)
{
	return !limit || count < limit;
}

static struct counters *get_counters(const struct iterator *iterator, enum fw_bind_unit unit,
				     uint32_t slot)
{
	return &iterator->counters[slot / get_unit_size(iterator->grid, unit)];
}

static bool is_usable(const struct iterator *iterator, uint32_t slot)
{
	const struct counters *core = get_counters(iterator, FW_BIND_CORES, slot);

	return hwloc_bitmap_isset(iterator->slots, slot) &&
	       is_below_limit(core->core_tasks, iterator->request->tasks_per_core) &&
	       is_below_limit(core->core_threads, iterator->thread_limit) &&
	       is_below_limit(get_counters(iterator, FW_BIND_SOCKETS, slot)->socket_tasks,
			      iterator->tasks_per_socket);
}

static bool consume_slot(struct iterator *iterator, uint32_t *slot)
{
	do {
		if (!find_open_range(iterator))
			return false;
		*slot = ((iterator->range * iterator->range_length) +
			 iterator->counters[iterator->range].range_offset++) %
			iterator->grid->slot_count;
	} while (!is_usable(iterator, *slot));
	get_counters(iterator, FW_BIND_CORES, *slot)->core_threads++;
	return true;
}

/* A task counts against the core and the socket of its last slot. */
static bool place_task(struct iterator *iterator, hwloc_bitmap_t task_slots)
{
	bool is_full_cyclic = iterator->request->order == FW_BIND_FULL_CYCLIC;
	uint32_t slot = 0;

	hwloc_bitmap_zero(task_slots);
	for (uint32_t i = 0; i < iterator->slots_per_task; i++) {
		if (!consume_slot(iterator, &slot))
			return false;
		hwloc_bitmap_set(task_slots, slot);
		if (is_full_cyclic)
			advance_range(iterator);
	}
	get_counters(iterator, FW_BIND_CORES, slot)->core_tasks++;
	get_counters(iterator, FW_BIND_SOCKETS, slot)->socket_tasks++;
	iterator->counters[iterator->range].range_offset += iterator->gap;
	iterator->pass_has_task = true;
	if (!is_full_cyclic)
		advance_range(iterator);
	return true;
}

static void round_up_slots(hwloc_bitmap_t task_slots, uint32_t size, hwloc_const_bitmap_t slots)
{
	FW_FOR_EACH_INDEX (slot, task_slots) {
		uint32_t first = slot / size * size;

		slot = first + size - 1;
		hwloc_bitmap_set_range(task_slots, first, (int)slot);
	}
	hwloc_bitmap_and(task_slots, task_slots, slots);
}

static bool has_enough_slots(const struct iterator *iterator)
{
	const struct fw_grid *grid = iterator->grid;
	uint32_t count = fw_count_members(iterator->slots);
	uint32_t slots_per_cpu =
		iterator->thread_limit && grid->used_threads <= grid->threads_per_core
			? grid->used_threads / iterator->thread_limit
			: 0;

	return count >= iterator->request->task_count &&
	       count >= (uint64_t)iterator->request->cpus_per_task * slots_per_cpu;
}

static uint32_t get_gap_after_task(uint32_t slot_count, uint32_t threads)
{
	return slot_count < threads ? threads - slot_count : slot_count % threads;
}

bool fw_distribute_slots(const struct fw_grid *grid, const struct fw_bind_request *request,
			 enum fw_bind_unit unit, hwloc_const_bitmap_t slots,
			 hwloc_bitmap_t *task_slots)
{
	bool is_block = request->order == FW_BIND_BLOCK;
	uint32_t counter_count = (uint32_t)fw_max(grid->slot_count, grid->socket_count);
	FW_SCOPED_ARRAY struct counters *counters =
		fw_allocate_array(counter_count, sizeof(*counters));
	struct iterator iterator = {
		.grid = grid,
		.request = request,
		.slots = slots,
		.slots_per_task = fw_count_slots_per_task(request, fw_count_members(slots)),
		.thread_limit = fw_get_thread_limit(grid, request),
		.tasks_per_socket = is_block ? request->tasks_per_socket : 0,
		.range_count = is_block ? 1 : grid->socket_count,
		.range_length = is_block ? grid->slot_count : get_unit_size(grid, FW_BIND_SOCKETS),
		.counters = counters,
		.counter_count = counter_count,
	};

	if (!has_enough_slots(&iterator))
		return false;
	if (unit == FW_BIND_CORES || request->tasks_per_core == 1)
		iterator.gap = get_gap_after_task(iterator.slots_per_task, grid->threads_per_core);
	for (uint32_t task = 0; task < request->task_count; task++) {
		if (!place_task(&iterator, task_slots[task]))
			return false;
		round_up_slots(task_slots[task], get_unit_size(grid, unit), slots);
	}
	return true;
}
