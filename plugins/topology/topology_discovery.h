/*
 * This machine's topology, and the NUMA node of each GPU. GpuNuma in fairway.conf takes precedence,
 * then the GPU's driver, then sysfs.
 *
 * Discovery is slow on a large node. What it learns about GPUs is stored in info attributes of
 * hwloc's root object, so hwloc's XML export holds the whole result.
 */
#ifndef FAIRWAY_TOPOLOGY_TOPOLOGY_DISCOVERY_H
#define FAIRWAY_TOPOLOGY_TOPOLOGY_DISCOVERY_H

#include "common/bind/topology.h"

/* All zeros is an empty one. */
struct node_topology {
	hwloc_topology_t hwloc;
	struct fw_topology topology;
};

/*
 * Each of these replaces the contents of node, and leaves it empty on failure. node_name selects
 * the lines of fairway.conf.
 */
[[nodiscard]] bool discover_topology(struct node_topology *node, const char *node_name,
				     struct fw_string_buffer *error);
[[nodiscard]] bool import_topology(struct node_topology *node, const char *xml_path);

/* Adds to locality the CPUs that are local to one of a GPU's device files, if they are known. */
void locate_gpu(const struct node_topology *node, uint32_t gpu, const char *device_path,
		struct fw_gpu_locality *locality);

#endif
