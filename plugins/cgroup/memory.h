/*
 * ConstrainRAMSpace and ConstrainSwapSpace: the job's and the step's hard limits.
 */
#ifndef FAIRWAY_CGROUP_MEMORY_H
#define FAIRWAY_CGROUP_MEMORY_H

#include "common/memory/node/hard_limit.h"
#include "plugins/cgroup/memory_controller.h"

/* Where memory is not constrained, each limit equals the allocation. */
struct fw_cgroup_limits get_hard_limits(uint64_t allocation_mib);

/* Sets the limits for these allocations. Returns false after logging the cause. */
[[nodiscard]] bool apply_hard_limits(const struct memory_controller *controller, uint64_t job_mib,
				     uint64_t step_mib);

#endif
