/*
 * The CPU and NUMA hierarchy of a node, flattened from an hwloc topology, and the locality of its
 * GPUs. A function that returns a set allocates it.
 */
#ifndef FAIRWAY_BIND_TOPOLOGY_H
#define FAIRWAY_BIND_TOPOLOGY_H

#include "common/bind/cpuset.h"

/* A set of GPUs is a uint64_t with a bit for each. */
constexpr uint32_t FW_MAX_GPUS = 64;

/* FW_CACHE is the outermost cache, or the package where hwloc reports none. */
enum fw_level : uint8_t {
	FW_PACKAGE,
	FW_NUMA,
	FW_CACHE,
	FW_CORE,
	FW_THREAD,
	FW_LEVEL_COUNT
};

/* The id of a CPU's group at each level. NUMA nodes and threads have the kernel's indexes. */
struct fw_cpu {
	uint32_t id[FW_LEVEL_COUNT];
};

struct fw_topology {
	uint32_t cpu_count;
	struct fw_cpu *cpus; /* in hwloc's order, where the CPUs of a group are adjacent */
	hwloc_bitmap_t all_cpus;
	hwloc_bitmap_t numa_nodes;   /* includes nodes without CPUs or without memory */
	hwloc_bitmap_t memory_nodes; /* the NUMA nodes that have memory */
};

/* The CPUs that are local to each GPU, by its index. nullptr or an empty set means unknown. */
struct fw_gpu_locality {
	hwloc_bitmap_t cpus[FW_MAX_GPUS];
};

/* Initializes hwloc for hwloc_topology_load, to include the CPUs that the caller may not use. */
[[nodiscard]] bool fw_init_hwloc(hwloc_topology_t *hwloc);

/* Returns false, with the cause in error, if hwloc has no CPU or an index of 65536 or more. */
[[nodiscard]] bool fw_read_topology(struct fw_topology *topology, hwloc_topology_t hwloc,
				    struct fw_string_buffer *error);

void fw_free_topology(struct fw_topology *topology);

/* Returns the ids of the groups at level that contain one of cpus. */
[[nodiscard]] hwloc_bitmap_t fw_get_groups(const struct fw_topology *topology, enum fw_level level,
					   hwloc_const_bitmap_t cpus);

uint32_t fw_count_groups(const struct fw_topology *topology, enum fw_level level,
			 hwloc_const_bitmap_t cpus);

/* Returns the CPUs of the groups at level that have these ids. */
[[nodiscard]] hwloc_bitmap_t fw_get_group_cpus(const struct fw_topology *topology,
					       enum fw_level level, hwloc_const_bitmap_t groups);

/* Adds to cpus the other CPUs of their groups at level. */
void fw_expand_to_groups(const struct fw_topology *topology, enum fw_level level,
			 hwloc_bitmap_t cpus);

/* Adds cpus to those that are local to gpu. Ignores a gpu of FW_MAX_GPUS or more. */
void fw_add_gpu_locality(struct fw_gpu_locality *locality, uint32_t gpu, hwloc_const_bitmap_t cpus);

void fw_free_gpu_locality(struct fw_gpu_locality *locality);

/* Returns the CPUs that are local to any of gpus. */
[[nodiscard]] hwloc_bitmap_t fw_get_local_cpus(const struct fw_gpu_locality *locality,
					       uint64_t gpus);

#endif
