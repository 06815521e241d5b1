#include "common/bind/grid.h"

struct fw_grid fw_create_grid(const struct fw_topology *topology, enum fw_level socket_level)
{
	uint32_t core_count = fw_count_groups(topology, FW_CORE, topology->all_cpus);
	uint32_t socket_count = fw_count_groups(topology, socket_level, topology->all_cpus);
	uint32_t threads = topology->cpu_count % core_count ? 1 : topology->cpu_count / core_count;
	uint32_t *cpu_by_slot = fw_allocate_array(topology->cpu_count, sizeof(*cpu_by_slot));

	core_count = topology->cpu_count / threads;
	if (core_count % socket_count)
		socket_count = 1;
	for (uint32_t slot = 0; slot < topology->cpu_count; slot++)
		cpu_by_slot[slot] = topology->cpus[slot].id[FW_THREAD];
	return (struct fw_grid){ .socket_count = socket_count,
				 .cores_per_socket = core_count / socket_count,
				 .threads_per_core = threads,
				 .used_threads = threads,
				 .slot_count = topology->cpu_count,
				 .cpu_by_slot = cpu_by_slot };
}

void fw_free_grid(struct fw_grid *grid)
{
	fw_free_array(&grid->cpu_by_slot);
}

static uint32_t get_slot(const struct fw_grid *grid, uint32_t core, uint32_t thread)
{
	return ((core * grid->threads_per_core) + thread) % grid->slot_count;
}

/* Counted from the end: each socket's last core gives its last thread, then the cores before. */
static uint32_t get_spec_slot(const struct fw_grid *grid, uint32_t index)
{
	uint32_t round = index / grid->socket_count;
	uint32_t socket = grid->socket_count - 1 - (index % grid->socket_count);
	uint32_t core = grid->cores_per_socket - 1 - (round % grid->cores_per_socket);
	uint32_t thread = grid->used_threads - 1 - (round / grid->cores_per_socket);

	return get_slot(grid, (socket * grid->cores_per_socket) + core, thread);
}

hwloc_bitmap_t fw_get_core_slots(const struct fw_grid *grid, hwloc_const_bitmap_t cores,
				 uint32_t spec_thread_count)
{
	uint32_t core_count = grid->socket_count * grid->cores_per_socket;
	hwloc_bitmap_t slots = fw_create_set();

	FW_FOR_EACH_INDEX (core, cores)
		for (uint32_t thread = 0; thread < grid->used_threads; thread++)
			hwloc_bitmap_set(slots, get_slot(grid, core % core_count, thread));
	for (uint32_t i = 0; i < spec_thread_count && i < core_count * grid->used_threads; i++)
		hwloc_bitmap_clr(slots, get_spec_slot(grid, i));
	return slots;
}

hwloc_bitmap_t fw_get_slot_cpus(const struct fw_grid *grid, hwloc_const_bitmap_t slots)
{
	hwloc_bitmap_t cpus = fw_create_set();

	FW_FOR_EACH_INDEX (slot, slots)
		if (slot < grid->slot_count)
			hwloc_bitmap_set(cpus, grid->cpu_by_slot[slot]);
	return cpus;
}

/* Returns the indexes of the runs of run_length slots that contain cpus. */
static hwloc_bitmap_t find_slot_runs(const struct fw_grid *grid, hwloc_const_bitmap_t cpus,
				     uint32_t run_length)
{
	hwloc_bitmap_t runs = fw_create_set();

	for (uint32_t slot = 0; slot < grid->slot_count; slot++)
		if (hwloc_bitmap_isset(cpus, grid->cpu_by_slot[slot]))
			hwloc_bitmap_set(runs, slot / run_length);
	return runs;
}

hwloc_bitmap_t fw_get_cpu_slots(const struct fw_grid *grid, hwloc_const_bitmap_t cpus)
{
	return find_slot_runs(grid, cpus, 1);
}

hwloc_bitmap_t fw_get_cpu_cores(const struct fw_grid *grid, hwloc_const_bitmap_t cpus)
{
	return find_slot_runs(grid, cpus, grid->threads_per_core);
}

hwloc_bitmap_t fw_get_core_cpus(const struct fw_grid *grid, hwloc_const_bitmap_t cores)
{
	FW_SCOPED_SET hwloc_bitmap_t slots = fw_get_core_slots(grid, cores, 0);

	return fw_get_slot_cpus(grid, slots);
}

void fw_expand_to_sockets(const struct fw_grid *grid, hwloc_bitmap_t cpus)
{
	uint32_t socket_size = grid->cores_per_socket * grid->threads_per_core;
	FW_SCOPED_SET hwloc_bitmap_t sockets = find_slot_runs(grid, cpus, socket_size);

	for (uint32_t slot = 0; slot < grid->slot_count; slot++)
		if (hwloc_bitmap_isset(sockets, slot / socket_size))
			hwloc_bitmap_set(cpus, grid->cpu_by_slot[slot]);
}
