/*
 * Implements RouteAbove and RouteTo: moves a job that requires more than a threshold of memory on a
 * node to another partition, but only if it is proved to start there.
 */
#ifndef FAIRWAY_MEMORY_ROUTING_H
#define FAIRWAY_MEMORY_ROUTING_H

#include "common/memory/partition_check.h"

/*
 * Returns the highest threshold of origin's routes that applies to job, and sets target. Returns 0
 * if the job is not routed.
 */
[[nodiscard]] uint64_t fw_find_route(const struct fw_memory_policy *policy,
				     const struct fw_memory_job *job,
				     const struct fw_memory_candidate *origin,
				     struct fw_memory_candidate *target);

#endif
