/*
 * Divides CPUs into disjoint shares for tasks that have no preference among them.
 *
 * Shares are whole cores if there are enough, and differ by at most one core. Given that, the
 * fewest span NUMA nodes, then the fewest cores stay idle, and then the fewest shares span caches.
 */
#ifndef FAIRWAY_BIND_CPU_ASSIGNMENT_H
#define FAIRWAY_BIND_CPU_ASSIGNMENT_H

#include "common/bind/topology.h"

/* In the topology's order. */
struct fw_cpu_pool {
	const struct fw_cpu *cpus;
	uint32_t count;
};

struct fw_share_limits {
	uint32_t min_cpus;
	uint32_t max_cpus; /* or 0; read only with is_requested */
	/* The user chose min_cpus, so a share is larger only where it then spans no more groups. */
	bool is_requested;
};

/*
 * Stores a share in each of task_count masks, in the order of their first CPUs. pool must have
 * min_cpus for each task. Returns the CPUs in the smallest share.
 */
uint32_t fw_assign_cpus(struct fw_cpu_pool pool, struct fw_share_limits limits, uint32_t task_count,
			hwloc_bitmap_t *masks);

#endif
