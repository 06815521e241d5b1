#include "contrib/fairway/client/node/node.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/util/saturating_math.h"
#include "plugins/topology/gpu_devices.h"
#include "plugins/topology/topology_discovery.h"

struct device_file {
	const char *path;
	dev_t device;
	uint32_t driver_index; /* counted from 1; 0 if no driver lists the device */
};

struct device_files {
	struct device_file *files;
	uint32_t count;
	uint32_t driver_count;
};

static void mark_driver_gpu(void *context, dev_t device, [[maybe_unused]] int numa_node)
{
	struct device_files *list = context;

	list->driver_count++;
	for (uint32_t i = 0; i < list->count; i++)
		if (list->files[i].device == device)
			list->files[i].driver_index = list->driver_count;
}

static struct device_files list_device_files(const char *pattern)
{
	glob_t paths = {};
	struct device_files list = {};
	struct stat status;

	(void)glob(pattern, 0, nullptr, &paths);
	list.files = xcalloc(paths.gl_pathc + 1, sizeof(*list.files));
	for (size_t i = 0; i < paths.gl_pathc; i++)
		if (!stat(paths.gl_pathv[i], &status))
			list.files[list.count++] =
				(struct device_file){ paths.gl_pathv[i], status.st_rdev, 0 };
	visit_driver_gpus(mark_driver_gpu, &list);
	return list;
}

/* An FPGA may have a render node too, and so has each unused partition of an AMD GPU. */
static struct device_files list_render_gpus(void)
{
	struct device_files list = list_device_files("/dev/dri/renderD*");
	uint32_t gpu_count = 0;

	for (uint32_t i = 0; i < list.count; i++)
		if (list.files[i].driver_index || is_display_device(list.files[i].device))
			list.files[gpu_count++] = list.files[i];
	list.count = gpu_count;
	return list;
}

static int compare_paths(const void *left, const void *right)
{
	return strverscmp(((const struct device_file *)left)->path,
			  ((const struct device_file *)right)->path);
}

static int compare_driver_indexes(const void *left, const void *right)
{
	return FW_COMPARE(((const struct device_file *)left)->driver_index,
			  ((const struct device_file *)right)->driver_index);
}

/* AutoDetect=nvml numbers GPUs by their PCI addresses, which is the order of NVIDIA's driver. */
static void detect_gpus(struct node *node, const struct node_topology *topology)
{
	struct device_files list = list_device_files("/dev/nvidia[0-9]*");

	if (!list.count)
		list = list_render_gpus();
	qsort(list.files, list.count, sizeof(*list.files),
	      xstrcasestr(node->gres.autodetect, "nvml") ? compare_driver_indexes : compare_paths);
	node->gpu_count = MIN(list.count, FW_MAX_GPUS);
	for (uint32_t gpu = 0; gpu < node->gpu_count; gpu++)
		locate_gpu(topology, gpu, list.files[gpu].path, &node->gpu_locality);
}

static void locate_configured_gpus(struct node *node, const struct node_topology *topology)
{
	node->gpu_count = node->gres.gpu_count;
	for (uint32_t gpu = 0; gpu < node->gpu_count; gpu++) {
		host_list files = hostlist_create(node->gres.gpus[gpu].files);

		for (char *file; files && (file = hostlist_shift(files));)
			locate_gpu(topology, gpu, file, &node->gpu_locality);
	}
}

/* AutoDetect gives a GPU the cores of its socket. So does a node that Slurm does not know yet. */
static hwloc_bitmap_t get_gpu_cores(const struct node *node, uint32_t gpu)
{
	const char *ranges = node->gres.gpus[gpu].cores;
	FW_SCOPED_SET hwloc_bitmap_t cores = fw_parse_ranges(ranges);
	hwloc_bitmap_t cpus;

	if (ranges || (node->config.line && !node->gres.autodetect))
		return fw_get_core_cpus(&node->grid, cores);
	cpus = fw_get_local_cpus(&node->gpu_locality, UINT64_C(1) << gpu);
	fw_expand_to_sockets(&node->grid, cpus);
	return cpus;
}

/* Slurm uses only the first ThreadsPerCore threads of each core. */
static void restrict_to_slurm_cpus(struct node *node)
{
	FW_SCOPED_SET hwloc_bitmap_t cores = fw_get_cpu_cores(&node->grid, node->usable_cpus);
	FW_SCOPED_SET hwloc_bitmap_t cpus = fw_get_core_cpus(&node->grid, cores);

	hwloc_bitmap_and(node->usable_cpus, node->usable_cpus, cpus);
	remove_specialized_cpus(&node->config, &node->grid, node->usable_cpus);
}

bool load_local_node(struct node *node, struct fw_string_buffer *error)
{
	struct node_topology topology = {};

	*node = (struct node){ .config = find_slurm_node() };
	if (!discover_topology(&topology, node->config.name, error) ||
	    (node->config.line && !read_gres_conf(&node->gres, &node->config, error)))
		return false;
	node->topology = topology.topology;
	node->grid = create_slurm_grid(&node->config, &node->topology);
	node->usable_cpus = fw_copy_set(hwloc_topology_get_allowed_cpuset(topology.hwloc));
	if (node->config.line)
		restrict_to_slurm_cpus(node);
	if (node->gres.gpu_count)
		locate_configured_gpus(node, &topology);
	else if (!node->config.line || node->gres.autodetect)
		detect_gpus(node, &topology);
	for (uint32_t gpu = 0; gpu < node->gpu_count; gpu++)
		node->gpu_cores.cpus[gpu] = get_gpu_cores(node, gpu);
	return true;
}
