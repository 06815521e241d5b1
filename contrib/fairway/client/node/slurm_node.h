/*
 * This host's NodeName line and partitions in slurm.conf. Each function except
 * has_local_slurm_conf requires slurm.conf to be loaded.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_NODE_SLURM_NODE_H
#define FAIRWAY_COMMAND_CLIENT_NODE_SLURM_NODE_H

#include "common/bind/grid.h"
#include "plugins/compat/slurm.h"

struct slurm_node {
	const char *name;
	const slurm_conf_node_t *line; /* nullptr if no NodeName line has the name */
};

/* Returns whether this host has a slurm.conf, so that Slurm would not ask the network for one. */
bool has_local_slurm_conf(void);

/* The name is SLURMD_NODENAME, or else that of the node on this host, or else the host's. */
struct slurm_node find_slurm_node(void);

/* Returns whether a host list such as n[1-4] has name. */
bool has_host(const char *hosts, const char *name);

/* Returns the grid that slurmd derives from topology and the node's line. */
struct fw_grid create_slurm_grid(const struct slurm_node *node, const struct fw_topology *topology);

/* Removes the CPUs of CpuSpecList or CoreSpecCount from cpus. */
void remove_specialized_cpus(const struct slurm_node *node, const struct fw_grid *grid,
			     hwloc_bitmap_t cpus);

/*
 * Returns the partition of that name if it has the node. Without a name, returns the default
 * partition if it has the node, or else the first that does. Returns nullptr if there is none.
 */
const slurm_conf_partition_t *find_node_partition(const struct slurm_node *node, const char *name);

/* Returns whether a partition can give a job a part of the node. */
bool is_shared_node(const struct slurm_node *node);

#endif
