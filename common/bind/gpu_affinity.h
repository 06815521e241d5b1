/*
 * Assigns CPUs to tasks that prefer some, namely those that are local to their GPUs.
 *
 * Tasks with the same preference form a group, which first claims its minimum. Tasks that do not
 * fit try the rest of that package, and then any CPU. Each remaining core goes to the group that
 * prefers it and has the fewest CPUs for a task, so a core is idle only if no task prefers it.
 */
#ifndef FAIRWAY_BIND_GPU_AFFINITY_H
#define FAIRWAY_BIND_GPU_AFFINITY_H

#include "common/bind/cpu_assignment.h"

struct fw_affinity_request {
	const struct fw_topology *topology;
	struct fw_cpu_pool pool; /* has limits.min_cpus for each task */
	struct fw_share_limits limits;
	uint32_t task_count;
};

/* preferences has a set of CPUs for each task, which is empty if the task has no preference. */
void fw_assign_preferred_cpus(const struct fw_affinity_request *request,
			      const hwloc_bitmap_t *preferences, hwloc_bitmap_t *masks);

#endif
