#include "common/bind/memory.h"

static const char *const mode_names[] = {
	[FW_MEMORY_FIRST_TOUCH] = "none", [FW_MEMORY_LOCAL] = "local",	 [FW_MEMORY_RANK] = "rank",
	[FW_MEMORY_MAP] = "map_mem",	  [FW_MEMORY_MASK] = "mask_mem",
};
static_assert(sizeof(mode_names) / sizeof(*mode_names) == FW_MEMORY_MASK + 1);

static bool parse_listed_nodes(const struct fw_memory_request *request, uint32_t task,
			       hwloc_bitmap_t nodes, struct fw_string_buffer *cause)
{
	struct fw_set_list list = { request->list, request->mode == FW_MEMORY_MASK };
	FW_SCOPED_SETS hwloc_bitmap_t *sets = fw_create_sets(task + 1);

	return fw_parse_set_list(list, task + 1, sets, nodes, cause) &&
	       !hwloc_bitmap_copy(nodes, sets[task]);
}

static bool get_requested_nodes(const struct fw_topology *topology,
				const struct fw_memory_request *request, uint32_t task,
				hwloc_const_bitmap_t cpus, hwloc_bitmap_t nodes,
				struct fw_string_buffer *cause)
{
	FW_SCOPED_SET hwloc_bitmap_t local_nodes = fw_get_groups(topology, FW_NUMA, cpus);

	if (request->mode <= FW_MEMORY_LOCAL)
		return !hwloc_bitmap_copy(nodes,
					  request->mode ? local_nodes : topology->numa_nodes);
	if (request->mode == FW_MEMORY_RANK)
		hwloc_bitmap_only(nodes, task % request->rank_modulus);
	else if (!parse_listed_nodes(request, task, nodes, cause))
		return false;
	if (!hwloc_bitmap_iszero(nodes) &&
	    fw_get_set_end(nodes) <= fw_get_set_end(topology->numa_nodes))
		return true;
	fw_append_format(
		cause, "Task %u would get NUMA node %.200s, but the nodes here are %.200s.", task,
		fw_format_ranges(nodes).chars, fw_format_ranges(topology->numa_nodes).chars);
	return false;
}

bool fw_get_memory_nodes(const struct fw_topology *topology,
			 const struct fw_memory_request *request, uint32_t task,
			 hwloc_const_bitmap_t cpus, hwloc_bitmap_t nodes,
			 struct fw_string_buffer *error)
{
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	if (!get_requested_nodes(topology, request, task, cpus, nodes, &cause)) {
		fw_append_format(error, "--mem-bind=%s: %s", mode_names[request->mode],
				 fw_get_string(&cause));
		return false;
	}
	hwloc_bitmap_and(nodes, nodes, topology->memory_nodes);
	if (request->is_preference && request->mode)
		hwloc_bitmap_singlify(nodes);
	return true;
}
