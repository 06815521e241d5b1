#include "plugins/topology/topology_discovery.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "common/util/value_format.h"
#include "plugins/config/config_rules.h"
#include "plugins/topology/gpu_devices.h"

static struct fw_short_string format_gpu_key(uint32_t gpu)
{
	struct fw_short_string key;

	(void)snprintf(key.chars, sizeof(key.chars), "FairwayGpuNuma:%u", gpu);
	return key;
}

static struct fw_short_string format_device_key(dev_t device)
{
	struct fw_short_string key;

	(void)snprintf(key.chars, sizeof(key.chars), "FairwayDeviceNuma:%u:%u", major(device),
		       minor(device));
	return key;
}

static void store_numa_node(hwloc_topology_t hwloc, const char *key, int numa_node)
{
	char value[16];

	(void)snprintf(value, sizeof(value), "%d", numa_node);
	(void)hwloc_obj_add_info(hwloc_get_root_obj(hwloc), key, value);
}

/* Returns -1 if key has no NUMA node. */
static int get_stored_numa_node(hwloc_topology_t hwloc, const char *key)
{
	const char *value = hwloc_obj_get_info_by_name(hwloc_get_root_obj(hwloc), key);

	return value ? (int)strtol(value, nullptr, 10) : -1;
}

static void store_driver_gpu(void *hwloc, dev_t device, int numa_node)
{
	store_numa_node(hwloc, format_device_key(device).chars, numa_node);
}

static void store_gpu_numa(struct node_topology *node, const char *config_path, const char *list)
{
	hwloc_const_bitmap_t existing = node->topology.numa_nodes;
	FW_SCOPED_SETS hwloc_bitmap_t *nodes = fw_create_sets(FW_MAX_GPUS);
	FW_SCOPED_SET hwloc_bitmap_t listed = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (!fw_parse_set_list((struct fw_set_list){ .text = list }, FW_MAX_GPUS, nodes, listed,
			       &message))
		return;
	if (!hwloc_bitmap_isincluded(listed, existing)) {
		fw_append_format(&message,
				 "GpuNuma is \"%.60s\", but the NUMA nodes here are %.100s. That "
				 "is ignored.",
				 list, fw_format_ranges(existing).chars);
		(void)error("%s: %s", config_path, fw_get_string(&message));
		return;
	}
	for (uint32_t gpu = 0; gpu < FW_MAX_GPUS; gpu++)
		store_numa_node(node->hwloc, format_gpu_key(gpu).chars,
				hwloc_bitmap_first(nodes[gpu]));
}

static void store_configured_gpus(struct node_topology *node, const char *node_name)
{
	struct config config;
	const char *gpu_numa;

	load_config_without_users(&config);
	gpu_numa = fw_get_gpu_numa(&config.index, node_name);
	if (gpu_numa)
		store_gpu_numa(node, config.path, gpu_numa);
	free_config(&config);
}

static void free_node_topology(struct node_topology *node)
{
	fw_free_topology(&node->topology);
	if (node->hwloc)
		hwloc_topology_destroy(node->hwloc);
	node->hwloc = nullptr;
}

/* Loads this machine's topology if xml_path is nullptr. */
static bool load_topology(struct node_topology *node, const char *xml_path,
			  struct fw_string_buffer *error)
{
	free_node_topology(node);
	if (!fw_init_hwloc(&node->hwloc) ||
	    (xml_path && hwloc_topology_set_xml(node->hwloc, xml_path)) ||
	    hwloc_topology_load(node->hwloc))
		fw_append_format(error, "hwloc cannot read this machine's topology: %s.",
				 strerror(errno));
	else if (fw_read_topology(&node->topology, node->hwloc, error))
		return true;
	free_node_topology(node);
	return false;
}

bool discover_topology(struct node_topology *node, const char *node_name,
		       struct fw_string_buffer *error)
{
	if (!load_topology(node, nullptr, error))
		return false;
	store_configured_gpus(node, node_name);
	visit_driver_gpus(store_driver_gpu, node->hwloc);
	return true;
}

bool import_topology(struct node_topology *node, const char *xml_path)
{
	FW_SCOPED_BUFFER struct fw_string_buffer ignored_error = {};

	return load_topology(node, xml_path, &ignored_error);
}

static int find_numa_node(const struct node_topology *node, uint32_t gpu, const char *device_path)
{
	int numa_node = get_stored_numa_node(node->hwloc, format_gpu_key(gpu).chars);
	struct stat status;

	if (numa_node >= 0 || stat(device_path, &status) || !S_ISCHR(status.st_mode))
		return numa_node;
	numa_node = get_stored_numa_node(node->hwloc, format_device_key(status.st_rdev).chars);
	return numa_node >= 0 ? numa_node : read_device_numa_node(status.st_rdev);
}

void locate_gpu(const struct node_topology *node, uint32_t gpu, const char *device_path,
		struct fw_gpu_locality *locality)
{
	int numa_node = find_numa_node(node, gpu, device_path);
	FW_SCOPED_SET hwloc_bitmap_t nodes = fw_create_set();
	FW_SCOPED_SET hwloc_bitmap_t cpus = nullptr;

	if (numa_node >= 0)
		hwloc_bitmap_set(nodes, (unsigned)numa_node);
	cpus = fw_get_group_cpus(&node->topology, FW_NUMA, nodes);
	fw_add_gpu_locality(locality, gpu, cpus);
}
