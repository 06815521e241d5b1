/*
 * When a soft limit is exceeded, and how to detect that before the hard limit kills a process.
 * Amounts are in bytes.
 *
 * A monitor polls slowly. For a program that allocates faster than that, the kernel sends an event
 * shortly below the hard limit, and on cgroup v2 it throttles the cgroup there.
 */
#ifndef FAIRWAY_MEMORY_NODE_THRESHOLD_H
#define FAIRWAY_MEMORY_NODE_THRESHOLD_H

#include "common/util/memory_size.h"

constexpr size_t FW_EVENT_LEVEL_COUNT = 3;

struct fw_memory_usage {
	uint64_t resident; /* anonymous and shared memory in RAM */
	uint64_t swapped;
	uint64_t cache;	    /* what the kernel can reclaim */
	uint64_t total;	    /* all that is in RAM, with kernel memory */
	uint64_t refaulted; /* cache that was evicted and read again, since the cgroup's creation */
};

/* A hard limit, and the CPUs that can allocate under it at once. */
struct fw_hard_limit {
	uint64_t bytes;
	uint32_t cpu_count;
};

struct fw_threshold {
	uint64_t soft;
	struct fw_hard_limit hard;
	bool is_enforced; /* the kernel kills at hard */
};

/* Returns memory.high for a hard limit: the kernel needs the margin to slow an allocator down. */
uint64_t fw_get_throttle_level(struct fw_hard_limit hard_limit);

/* Returns the level above which fw_is_near_limit holds. It is below the throttle level. */
uint64_t fw_get_warning_level(struct fw_hard_limit hard_limit);

/* Returns one of the totals at which a cgroup that has no throttle should send an event. */
uint64_t fw_get_event_level(struct fw_hard_limit hard_limit, size_t index);

/* Whether the throttle would stall the cgroup, since it has almost nothing left to reclaim. */
bool fw_is_near_limit(struct fw_hard_limit hard_limit, struct fw_memory_usage usage);

/*
 * Whether the throttle would take page cache that the cgroup reuses. It is then not needed either:
 * an allocator must first reclaim that cache at the hard limit, which raises events too.
 */
bool fw_is_cache_constrained(struct fw_hard_limit hard_limit, struct fw_memory_usage usage);

/* Returns the sum of total and swapped up to which threshold cannot be exceeded. */
uint64_t fw_get_safe_level(struct fw_threshold threshold);

/*
 * Returns the amount in use if it exceeds threshold, or else 0. Near an enforced hard limit every
 * threshold is exceeded, since the kill could otherwise precede the signal.
 */
uint64_t fw_get_exceeding_usage(struct fw_threshold threshold, struct fw_memory_usage usage);

/*
 * Returns the milliseconds between two polls of cgroup_count cgroups, of which statistics_count
 * need the expensive memory.stat. The cost per second does not grow with the counts.
 */
int fw_get_poll_interval(uint32_t cgroup_count, uint32_t statistics_count);

/* Returns the milliseconds in which the fastest allocator cannot reach hard_limit from usage. */
int fw_get_event_interval(struct fw_hard_limit hard_limit, struct fw_memory_usage usage,
			  bool has_throttle);

#endif
