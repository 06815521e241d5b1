/*
 * Finds the PCI card behind a GPU's device file, and the NUMA node of that card.
 */
#ifndef FAIRWAY_TOPOLOGY_GPU_DEVICES_H
#define FAIRWAY_TOPOLOGY_GPU_DEVICES_H

#include <sys/types.h>

constexpr unsigned NVIDIA_MAJOR = 195;
constexpr unsigned DRM_MAJOR = 226;

/*
 * Calls visit for each GPU that the NVIDIA or the AMD driver lists, with its NUMA node or -1. sysfs
 * has no link to the card from /dev/nvidiaN, or from the render node of a partition of an AMD GPU.
 */
void visit_driver_gpus(void (*visit)(void *context, dev_t device, int numa_node), void *context);

/* Returns the NUMA node of the nearest PCI device above a character device in sysfs, or -1. */
int read_device_numa_node(dev_t device);

/* Returns whether a character device belongs to a PCI display controller. */
bool is_display_device(dev_t device);

#endif
