/*
 * The NUMA nodes that --mem-bind gives each task.
 */
#ifndef FAIRWAY_BIND_MEMORY_H
#define FAIRWAY_BIND_MEMORY_H

#include "common/bind/topology.h"

enum fw_memory_mode : uint8_t {
	FW_MEMORY_FIRST_TOUCH,
	FW_MEMORY_LOCAL,
	FW_MEMORY_RANK,
	FW_MEMORY_MAP,
	FW_MEMORY_MASK
};

struct fw_memory_request {
	enum fw_memory_mode mode;
	const char *list;
	bool is_preference;    /* for the first of the nodes */
	uint32_t rank_modulus; /* for FW_MEMORY_RANK; above 0 */
};

/*
 * Stores in nodes the NUMA nodes for a task that runs on cpus, without those that have no memory.
 * If none remains, the task keeps the default policy. Returns false, with the cause in error, if
 * the list is malformed or names no node, or one above the last.
 */
[[nodiscard]] bool fw_get_memory_nodes(const struct fw_topology *topology,
				       const struct fw_memory_request *request, uint32_t task,
				       hwloc_const_bitmap_t cpus, hwloc_bitmap_t nodes,
				       struct fw_string_buffer *error);

#endif
