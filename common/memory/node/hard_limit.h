/*
 * Computes the hard limits of an allocation from cgroup.conf's settings. Amounts are in bytes.
 */
#ifndef FAIRWAY_MEMORY_NODE_HARD_LIMIT_H
#define FAIRWAY_MEMORY_NODE_HARD_LIMIT_H

#include "common/util/memory_size.h"

/* cgroup.conf's keys of the same names. */
struct fw_cgroup_config {
	uint64_t real_memory;
	bool constrains_ram;
	double allowed_ram_percent;
	double allowed_swap_percent;
	double max_ram_percent;
	double max_swap_percent;
	uint64_t min_ram;
};

struct fw_cgroup_limits {
	uint64_t ram;
	uint64_t with_swap;
	uint64_t allocated; /* the allocation, within MinRAMSpace and MaxRAMPercent; at most ram */
};

/* An allocation of 0 is the whole node. */
struct fw_cgroup_limits fw_compute_cgroup_limits(const struct fw_cgroup_config *config,
						 uint64_t allocation);

#endif
