/*
 * Bounds a job's allocation on one node. Slurm selects the nodes later, so the bounds are taken
 * over the node classes that the job fits. CPUs are those that Slurm multiplies --mem-per-cpu by:
 * all threads of the allocated cores or sockets, up to the job's --threads-per-core.
 */
#ifndef FAIRWAY_MEMORY_NODE_BOUNDS_H
#define FAIRWAY_MEMORY_NODE_BOUNDS_H

#include "common/cluster/cluster.h"
#include "common/feasibility/node_profile.h"
#include "common/memory/rule.h"

struct fw_node_bounds {
	uint64_t max_counts[FW_PER_COUNT]; /* on any node */
	uint64_t min_counts[FW_PER_COUNT]; /* on the node with the largest allocation */
	/* The least memory per CPU and per GPU of any node. 0 if no node has RealMemory. */
	uint64_t shares[FW_PER_COUNT];
	uint64_t task_cpus;
	uint64_t node_memory; /* of the largest node */
	bool takes_all_cpus;  /* that the partition allows, on whichever node it runs */
	bool takes_all_gpus;  /* likewise, and there is at least one */
	bool can_fill_node;   /* with its CPUs or its GPUs, on some node */
};

struct fw_node_bounds fw_compute_node_bounds(const struct fw_partition *partition,
					     const struct fw_node_profile *profile,
					     const struct fw_request *request);

/* The upper and the lower bound of memory, in MiB, on the node with the largest allocation. */
uint64_t fw_get_max_node_memory(const struct fw_node_bounds *bounds, struct fw_memory memory);
uint64_t fw_get_min_node_memory(const struct fw_node_bounds *bounds, struct fw_memory memory);

/* Returns the maximum node count that Slurm may give request, or UINT64_MAX. */
uint64_t fw_get_max_nodes(const struct fw_request *request);

#endif
