#include "plugins/topology/gpu_devices.h"

#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysmacros.h>

#include "common/util/index_list.h"
#include "common/util/string_buffer.h"
#include "common/util/value_format.h"
#include "plugins/compat/slurm.h"

static constexpr long PCI_DISPLAY_CLASS = 0x03;

struct visitor {
	void (*visit)(void *context, dev_t device, int numa_node);
	void *context;
};

/* Returns the number after label at the start of a line of a file, or -1. */
static long read_number(const char *directory, const char *name, const char *label)
{
	char *path = xstrdup_printf("%s/%s", directory, name);
	FILE *file = fopen(path, "re");
	long number = -1;
	char line[256];

	while (file && number < 0 && fgets(line, sizeof(line), file))
		if (!strncmp(line, label, strlen(label)))
			number = strtol(line + strlen(label), nullptr, 0);
	if (file)
		(void)fclose(file);
	xfree(path);
	return number;
}

static int read_numa_node(const char *sysfs_path)
{
	char directory[PATH_MAX];
	long node = -1;

	if (!realpath(sysfs_path, directory))
		return -1;
	for (; node < 0 && strchr(directory + 1, '/'); *strrchr(directory, '/') = '\0')
		node = read_number(directory, "numa_node", "");
	return node >= 0 && node < FW_INDEX_LIMIT ? (int)node : -1;
}

static void visit_card(const struct visitor *visitor, dev_t device, const char *pci_address)
{
	char *path = xstrdup_printf("/sys/bus/pci/devices/%s", pci_address);

	(void)xstrtolower(path);
	visitor->visit(visitor->context, device, read_numa_node(path));
	xfree(path);
}

static void read_nvidia_gpu(const struct visitor *visitor, char *directory)
{
	long minor_number = read_number(directory, "information", "Device Minor:");

	if (minor_number >= 0)
		visit_card(visitor, makedev(NVIDIA_MAJOR, (unsigned)minor_number),
			   basename(directory));
}

/* A CPU is listed too, with a minor number of 0. The low bits of a location are the partition. */
static void read_amd_gpu(const struct visitor *visitor, char *directory)
{
	long minor_number = read_number(directory, "properties", "drm_render_minor ");
	unsigned long location =
		(unsigned long)read_number(directory, "properties", "location_id ");
	unsigned long domain = (unsigned long)read_number(directory, "properties", "domain ");
	char pci_address[32];

	(void)snprintf(pci_address, sizeof(pci_address), "%04lx:%02lx:%02lx.0", domain,
		       location >> 8 & 0xff, location >> 3 & 0x1f);
	if (minor_number > 0)
		visit_card(visitor, makedev(DRM_MAJOR, (unsigned)minor_number), pci_address);
}

static void read_directories(const struct visitor *visitor, const char *pattern,
			     void (*read_gpu)(const struct visitor *visitor, char *directory))
{
	glob_t directories;

	if (glob(pattern, 0, nullptr, &directories))
		return;
	for (char **directory = directories.gl_pathv; *directory; directory++)
		read_gpu(visitor, *directory);
	globfree(&directories);
}

void visit_driver_gpus(void (*visit)(void *context, dev_t device, int numa_node), void *context)
{
	struct visitor visitor = { visit, context };

	read_directories(&visitor, "/proc/driver/nvidia/gpus/*", read_nvidia_gpu);
	read_directories(&visitor, "/sys/class/kfd/kfd/topology/nodes/*", read_amd_gpu);
}

static struct fw_short_string format_sysfs_path(dev_t device)
{
	struct fw_short_string path;

	(void)snprintf(path.chars, sizeof(path.chars), "/sys/dev/char/%u:%u", major(device),
		       minor(device));
	return path;
}

int read_device_numa_node(dev_t device)
{
	return read_numa_node(format_sysfs_path(device).chars);
}

bool is_display_device(dev_t device)
{
	return read_number(format_sysfs_path(device).chars, "device/class", "") >> 16 ==
	       PCI_DISPLAY_CLASS;
}
