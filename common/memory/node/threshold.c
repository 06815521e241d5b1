#include "common/memory/node/threshold.h"

#include <math.h>

#include "common/util/saturating_math.h"

static constexpr uint64_t MAX_BYTES_PER_MILLISECOND = 20 * FW_MIB;

/* The kernel's throttle: its batch in bytes, and its delay in seconds at an excess of 100%. */
static constexpr double CHARGE_BATCH = 256 * 1024;
static constexpr double FULL_EXCESS_DELAY = 64;
static constexpr uint64_t HUGE_PAGE_SIZE = 2 * FW_MIB;
/* For how long the throttle should keep the fastest allocator from the kill. */
static constexpr double THROTTLED_SECONDS = 0.75;

/* In milliseconds. */
static constexpr uint64_t MIN_POLL_INTERVAL = 1000;
static constexpr uint64_t MAX_POLL_INTERVAL = 60'000;
static constexpr uint64_t INTERVAL_PER_CGROUP = 70;
static constexpr uint64_t INTERVAL_PER_STATISTICS = 180;
static constexpr uint64_t MIN_THROTTLED_INTERVAL = 100;
static constexpr uint64_t MIN_UNTHROTTLED_INTERVAL = 5;

static uint64_t clamp_value(uint64_t value, uint64_t min, uint64_t max)
{
	return fw_max(min, fw_min(value, max));
}

/*
 * The kernel delays a thread for each batch that it allocates above memory.high, by the square of
 * the relative excess. Summed over a margin m below the limit h, n threads need FULL_EXCESS_DELAY *
 * m^3 / (3 * n * CHARGE_BATCH * h^2) seconds. The margin is at least a few percent, since the
 * kernel skips short delays. It also holds two huge pages for each thread, since a thread is
 * delayed only after its fault.
 */
static uint64_t get_throttle_margin(struct fw_hard_limit hard_limit)
{
	double bytes = (double)hard_limit.bytes;
	double required = cbrt(THROTTLED_SECONDS * 3 * hard_limit.cpu_count * CHARGE_BATCH * bytes *
			       bytes / FULL_EXCESS_DELAY);
	uint64_t overshoot = 2 * HUGE_PAGE_SIZE * hard_limit.cpu_count;

	return fw_max(clamp_value(hard_limit.bytes / 25, 4 * FW_MIB, 2048 * FW_MIB),
		      fw_min(fw_max((uint64_t)required, overshoot), hard_limit.bytes / 4));
}

/* Includes page tables, socket buffers and locked files. */
static uint64_t get_unreclaimable_memory(struct fw_memory_usage usage)
{
	return fw_saturating_add(
		fw_max(usage.resident, fw_saturating_sub(usage.total, usage.cache)), usage.swapped);
}

/* In whole MiB, so that the kernel reads back the value that was written. */
uint64_t fw_get_throttle_level(struct fw_hard_limit hard_limit)
{
	return fw_saturating_sub(hard_limit.bytes, get_throttle_margin(hard_limit)) / FW_MIB *
	       FW_MIB;
}

/* The difference is left to the page cache, which holds the program's own code. */
uint64_t fw_get_warning_level(struct fw_hard_limit hard_limit)
{
	return fw_saturating_sub(fw_get_throttle_level(hard_limit),
				 get_throttle_margin(hard_limit) / 4);
}

uint64_t fw_get_event_level(struct fw_hard_limit hard_limit, size_t index)
{
	static const uint64_t half_margins[FW_EVENT_LEVEL_COUNT] = { 10, 3, 1 };

	return fw_saturating_sub(hard_limit.bytes,
				 get_throttle_margin(hard_limit) / 2 * half_margins[index]);
}

bool fw_is_near_limit(struct fw_hard_limit hard_limit, struct fw_memory_usage usage)
{
	return get_unreclaimable_memory(usage) > fw_get_warning_level(hard_limit);
}

bool fw_is_cache_constrained(struct fw_hard_limit hard_limit, struct fw_memory_usage usage)
{
	uint64_t margin = get_throttle_margin(hard_limit);

	return usage.refaulted > margin / 4 && usage.total > fw_get_warning_level(hard_limit) &&
	       get_unreclaimable_memory(usage) <
		       fw_saturating_sub(hard_limit.bytes, margin / 2 * 5);
}

uint64_t fw_get_safe_level(struct fw_threshold threshold)
{
	return threshold.is_enforced ? fw_min(threshold.soft, fw_get_warning_level(threshold.hard))
				     : threshold.soft;
}

uint64_t fw_get_exceeding_usage(struct fw_threshold threshold, struct fw_memory_usage usage)
{
	uint64_t used = fw_saturating_add(usage.resident, usage.swapped);

	if (used > threshold.soft)
		return used;
	return threshold.is_enforced && fw_is_near_limit(threshold.hard, usage)
		       ? get_unreclaimable_memory(usage)
		       : 0;
}

int fw_get_poll_interval(uint32_t cgroup_count, uint32_t statistics_count)
{
	return (int)clamp_value((cgroup_count * INTERVAL_PER_CGROUP) +
					(statistics_count * INTERVAL_PER_STATISTICS),
				MIN_POLL_INTERVAL, MAX_POLL_INTERVAL);
}

int fw_get_event_interval(struct fw_hard_limit hard_limit, struct fw_memory_usage usage,
			  bool has_throttle)
{
	uint64_t available = fw_saturating_sub(hard_limit.bytes, get_unreclaimable_memory(usage));

	return (int)clamp_value(available / MAX_BYTES_PER_MILLISECOND,
				has_throttle ? MIN_THROTTLED_INTERVAL : MIN_UNTHROTTLED_INTERVAL,
				MIN_POLL_INTERVAL);
}
