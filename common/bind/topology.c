#include "common/bind/topology.h"

#include "common/util/index_list.h"

bool fw_init_hwloc(hwloc_topology_t *hwloc)
{
	return !hwloc_topology_init(hwloc) &&
	       !hwloc_topology_set_flags(*hwloc, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
}

/* Of several nodes with the same CPUs, such as DRAM and HBM, the kernel gives them to the first. */
static uint32_t find_numa_node(hwloc_obj_t thread)
{
	hwloc_obj_t object = thread;

	while (!object->memory_arity && object->parent)
		object = object->parent;
	while (object->memory_first_child)
		object = object->memory_first_child;
	return object->os_index;
}

/* Caches of two levels may share a logical index, so a group's id is that of its first thread. */
static uint32_t find_first_thread(hwloc_obj_t group)
{
	while (group->first_child)
		group = group->first_child;
	return group->logical_index;
}

static struct fw_cpu read_cpu(hwloc_obj_t thread)
{
	struct fw_cpu cpu = { .id = { [FW_NUMA] = find_numa_node(thread),
				      [FW_CORE] = find_first_thread(thread),
				      [FW_THREAD] = thread->os_index } };
	bool has_cache = false;

	for (hwloc_obj_t group = thread; group; group = group->parent) {
		if (group->type == HWLOC_OBJ_CORE)
			cpu.id[FW_CORE] = find_first_thread(group);
		if (group->type == HWLOC_OBJ_PACKAGE)
			cpu.id[FW_PACKAGE] = group->logical_index;
		if (hwloc_obj_type_is_dcache(group->type) ||
		    (group->type == HWLOC_OBJ_PACKAGE && !has_cache)) {
			cpu.id[FW_CACHE] = find_first_thread(group);
			has_cache = true;
		}
	}
	return cpu;
}

static bool has_valid_indexes(hwloc_topology_t hwloc, hwloc_obj_type_t type)
{
	for (hwloc_obj_t object = nullptr;
	     (object = hwloc_get_next_obj_by_type(hwloc, type, object));)
		if (object->os_index >= FW_INDEX_LIMIT)
			return false;
	return true;
}

/* In a topology that gives no size at all, every node is assumed to have memory. */
static void read_numa_nodes(struct fw_topology *topology, hwloc_topology_t hwloc)
{
	bool has_sizes = hwloc_get_root_obj(hwloc)->total_memory;

	for (hwloc_obj_t node = nullptr;
	     (node = hwloc_get_next_obj_by_type(hwloc, HWLOC_OBJ_NUMANODE, node));) {
		hwloc_bitmap_set(topology->numa_nodes, node->os_index);
		if (!has_sizes || node->attr->numanode.local_memory)
			hwloc_bitmap_set(topology->memory_nodes, node->os_index);
	}
}

bool fw_read_topology(struct fw_topology *topology, hwloc_topology_t hwloc,
		      struct fw_string_buffer *error)
{
	int cpu_count = hwloc_get_nbobjs_by_type(hwloc, HWLOC_OBJ_PU);

	if (cpu_count < 1) {
		fw_append_format(error, "The topology has no CPU.");
		return false;
	}
	if (!has_valid_indexes(hwloc, HWLOC_OBJ_PU) ||
	    !has_valid_indexes(hwloc, HWLOC_OBJ_NUMANODE)) {
		fw_append_format(error,
				 "The topology has a CPU or NUMA node with an index above %u.",
				 FW_INDEX_LIMIT - 1);
		return false;
	}
	*topology = (struct fw_topology){
		.cpu_count = (uint32_t)cpu_count,
		.cpus = fw_allocate_array((size_t)cpu_count, sizeof(*topology->cpus)),
		.all_cpus = fw_create_set(),
		.numa_nodes = fw_create_set(),
		.memory_nodes = fw_create_set(),
	};
	for (uint32_t i = 0; i < topology->cpu_count; i++) {
		topology->cpus[i] = read_cpu(hwloc_get_obj_by_type(hwloc, HWLOC_OBJ_PU, i));
		hwloc_bitmap_set(topology->all_cpus, topology->cpus[i].id[FW_THREAD]);
	}
	read_numa_nodes(topology, hwloc);
	return true;
}

void fw_free_topology(struct fw_topology *topology)
{
	topology->cpu_count = 0;
	fw_free_array(&topology->cpus);
	fw_free_set(&topology->all_cpus);
	fw_free_set(&topology->numa_nodes);
	fw_free_set(&topology->memory_nodes);
}

static hwloc_bitmap_t translate_ids(const struct fw_topology *topology, enum fw_level from,
				    enum fw_level to, hwloc_const_bitmap_t ids)
{
	hwloc_bitmap_t result = fw_create_set();

	for (uint32_t i = 0; i < topology->cpu_count; i++)
		if (hwloc_bitmap_isset(ids, topology->cpus[i].id[from]))
			hwloc_bitmap_set(result, topology->cpus[i].id[to]);
	return result;
}

hwloc_bitmap_t fw_get_groups(const struct fw_topology *topology, enum fw_level level,
			     hwloc_const_bitmap_t cpus)
{
	return translate_ids(topology, FW_THREAD, level, cpus);
}

uint32_t fw_count_groups(const struct fw_topology *topology, enum fw_level level,
			 hwloc_const_bitmap_t cpus)
{
	FW_SCOPED_SET hwloc_bitmap_t groups = fw_get_groups(topology, level, cpus);

	return fw_count_members(groups);
}

hwloc_bitmap_t fw_get_group_cpus(const struct fw_topology *topology, enum fw_level level,
				 hwloc_const_bitmap_t groups)
{
	return translate_ids(topology, level, FW_THREAD, groups);
}

void fw_expand_to_groups(const struct fw_topology *topology, enum fw_level level,
			 hwloc_bitmap_t cpus)
{
	FW_SCOPED_SET hwloc_bitmap_t groups = fw_get_groups(topology, level, cpus);
	FW_SCOPED_SET hwloc_bitmap_t expanded = fw_get_group_cpus(topology, level, groups);

	hwloc_bitmap_copy(cpus, expanded);
}

void fw_add_gpu_locality(struct fw_gpu_locality *locality, uint32_t gpu, hwloc_const_bitmap_t cpus)
{
	if (gpu >= FW_MAX_GPUS)
		return;
	locality->cpus[gpu] = locality->cpus[gpu] ?: fw_create_set();
	hwloc_bitmap_or(locality->cpus[gpu], locality->cpus[gpu], cpus);
}

void fw_free_gpu_locality(struct fw_gpu_locality *locality)
{
	for (uint32_t gpu = 0; gpu < FW_MAX_GPUS; gpu++)
		fw_free_set(&locality->cpus[gpu]);
}

hwloc_bitmap_t fw_get_local_cpus(const struct fw_gpu_locality *locality, uint64_t gpus)
{
	hwloc_bitmap_t cpus = fw_create_set();

	for (; gpus; gpus &= gpus - 1) {
		hwloc_const_bitmap_t local_cpus = locality->cpus[__builtin_ctzll(gpus)];

		if (local_cpus)
			hwloc_bitmap_or(cpus, cpus, local_cpus);
	}
	return cpus;
}
