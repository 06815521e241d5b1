/*
 * A node as Slurm numbers it: by the threads of a core, then the cores of a socket. Each position
 * in that order is a slot. A function that returns a set allocates it.
 */
#ifndef FAIRWAY_BIND_GRID_H
#define FAIRWAY_BIND_GRID_H

#include "common/bind/topology.h"

struct fw_grid {
	uint32_t socket_count;
	uint32_t cores_per_socket;
	uint32_t threads_per_core;
	uint32_t used_threads; /* ThreadsPerCore in slurm.conf, which may be fewer */
	bool counts_cores;     /* slurm.conf has one CPU for each core */
	uint32_t slot_count;
	uint32_t *cpu_by_slot; /* allocated with fw_allocate_array */
};

/* Returns the grid of a node that slurm.conf describes in full, with a socket for each group. */
struct fw_grid fw_create_grid(const struct fw_topology *topology, enum fw_level socket_level);

void fw_free_grid(struct fw_grid *grid);

/* Returns the slots of cores, without the threads that --thread-spec reserves for the system. */
[[nodiscard]] hwloc_bitmap_t fw_get_core_slots(const struct fw_grid *grid,
					       hwloc_const_bitmap_t cores,
					       uint32_t spec_thread_count);

[[nodiscard]] hwloc_bitmap_t fw_get_slot_cpus(const struct fw_grid *grid,
					      hwloc_const_bitmap_t slots);
[[nodiscard]] hwloc_bitmap_t fw_get_cpu_slots(const struct fw_grid *grid,
					      hwloc_const_bitmap_t cpus);

/* Returns Slurm's indexes of the cores that contain cpus, as in the Cores of gres.conf. */
[[nodiscard]] hwloc_bitmap_t fw_get_cpu_cores(const struct fw_grid *grid,
					      hwloc_const_bitmap_t cpus);

/* The reverse. */
[[nodiscard]] hwloc_bitmap_t fw_get_core_cpus(const struct fw_grid *grid,
					      hwloc_const_bitmap_t cores);

/* Adds to cpus the other CPUs of their sockets. */
void fw_expand_to_sockets(const struct fw_grid *grid, hwloc_bitmap_t cpus);

#endif
