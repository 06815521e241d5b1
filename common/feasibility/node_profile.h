/*
 * A set of nodes, summarised as classes of nodes with equal CPUs and GPUs. Building one visits
 * every node, so adapters cache the profiles of partitions.
 */
#ifndef FAIRWAY_FEASIBILITY_NODE_PROFILE_H
#define FAIRWAY_FEASIBILITY_NODE_PROFILE_H

#include "common/cluster/node.h"

constexpr size_t FW_MAX_NODE_CLASSES = 16;

struct fw_node_class {
	uint32_t cpus; /* 0 for an unused index of the node table */
	uint32_t cpus_per_core;
	uint32_t sockets;
	uint32_t gpus;
	uint64_t min_memory;
	uint64_t max_memory;
};

/*
 * All zeros is an empty profile. Classes beyond FW_MAX_NODE_CLASSES are merged into the last, which
 * keeps their maxima.
 */
struct fw_node_profile {
	size_t class_count;
	struct fw_node_class classes[FW_MAX_NODE_CLASSES];
};

struct fw_node_class fw_classify_node(const struct fw_node *node);
void fw_add_node_class(struct fw_node_profile *profile, const struct fw_node_class *added);

void fw_profile_nodes(struct fw_node_profile *profile, const struct fw_node_table *table,
		      struct fw_node_set nodes);

/* Returns false for nodes with under 1 MiB per CPU, as where slurm.conf lacks their RealMemory. */
static inline bool fw_has_real_memory(const struct fw_node_class *nodes)
{
	return nodes->min_memory >= nodes->cpus;
}

#endif
