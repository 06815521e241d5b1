/*
 * A node, and the table through which the policy reads the nodes of a cluster.
 */
#ifndef FAIRWAY_CLUSTER_NODE_H
#define FAIRWAY_CLUSTER_NODE_H

#include "common/cluster/node_set.h"
#include "common/util/string_buffer.h"

/* memory, system_memory and tmp_disk are in MiB. The strings may be null. */
struct fw_node {
	const char *name;
	const char *features;
	const char *gres;
	uint64_t memory;	/* without system_memory */
	uint64_t system_memory; /* MemSpecLimit; it applies only if memory is consumable */
	uint32_t cpus;
	uint32_t cores;
	uint32_t threads_per_core;
	uint32_t sockets;
	uint32_t tmp_disk;
	bool is_down; /* or drained, at present */
};

/* The adapter's nodes. Each is converted on demand, so that no caller copies them all. */
struct fw_node_table {
	uint32_t size;
	const void *context;
	struct fw_node (*read_node)(const void *context, uint32_t index);
	/* Returns how many of the node's cores are in the adapter's record of reserved cores. */
	uint32_t (*count_cores)(const void *context, const void *cores, uint32_t index);
	/* Appends the host list of nodes, such as n[1-4], to buffer. */
	void (*format_hostlist)(const struct fw_node_table *table, struct fw_node_set nodes,
				struct fw_string_buffer *buffer);
};

static inline struct fw_node fw_get_node(const struct fw_node_table *table, uint32_t index)
{
	return table->read_node(table->context, index);
}

#endif
