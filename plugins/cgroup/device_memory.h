/*
 * ConstrainDeviceMemory: limits a job and a step to their shards' part of each GPU's memory.
 */
#ifndef FAIRWAY_CGROUP_DEVICE_MEMORY_H
#define FAIRWAY_CGROUP_DEVICE_MEMORY_H

#include "plugins/cgroup/hierarchy.h"

/* Returns false, and logs the cause, if a limit cannot be set. */
bool apply_device_memory_limits(struct step_hierarchy *hierarchy);

#endif
