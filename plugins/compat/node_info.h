/*
 * Reads the fields of node_info_t that differ between Slurm's releases.
 */
#ifndef FAIRWAY_COMPAT_NODE_INFO_H
#define FAIRWAY_COMPAT_NODE_INFO_H

#include "plugins/compat/slurm.h"

/* Returns the memory that is allocated to jobs on node, in MiB. */
static inline uint64_t compat_get_allocated_memory(node_info_t *node)
{
#if SLURM_AT_LEAST(25, 5)
	return node->alloc_memory;
#else
	uint64_t memory = 0;

	(void)slurm_get_select_nodeinfo(node->select_nodeinfo, SELECT_NODEDATA_MEM_ALLOC,
					NODE_STATE_ALLOCATED, &memory);
	return memory;
#endif
}

#endif
