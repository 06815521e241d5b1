/*
 * A compute node, as fairway bind and fairway check see it without its slurmd.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_NODE_NODE_H
#define FAIRWAY_COMMAND_CLIENT_NODE_NODE_H

#include "common/bind/grid.h"
#include "contrib/fairway/client/node/gres_conf.h"
#include "contrib/fairway/client/node/slurm_node.h"

struct node {
	struct fw_topology topology;
	struct fw_grid grid;
	hwloc_bitmap_t usable_cpus; /* those that the caller's step gets with the whole node */
	uint32_t gpu_count;
	struct fw_gpu_locality gpu_locality;
	struct fw_gpu_locality gpu_cores; /* the CPUs that Slurm considers local to each GPU */
	struct slurm_node config;	  /* zeroed if slurm.conf does not describe the node */
	struct gres_conf gres;
};

/*
 * Reads this machine. If slurm.conf has been loaded and describes it, that and gres.conf apply.
 * Returns false, with the cause in error, if hwloc or gres.conf cannot be read.
 */
[[nodiscard]] bool load_local_node(struct node *node, struct fw_string_buffer *error);

/* Reads an XML file of hwloc's, or exits. The GPUs are in the order of their PCI addresses. */
void load_xml_node(struct node *node, const char *path);

#endif
