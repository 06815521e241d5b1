/*
 * Detects that a job or a step approaches its hard limit between two polls. On cgroup v2,
 * memory.high throttles the cgroup there and raises an event. cgroup v1 has only events.
 */
#ifndef FAIRWAY_CGROUP_PRESSURE_MONITOR_H
#define FAIRWAY_CGROUP_PRESSURE_MONITOR_H

#include <poll.h>

#include "plugins/cgroup/job_lock.h"
#include "plugins/cgroup/memory_controller.h"

struct pressure_monitor {
	struct memory_cgroup cgroup; /* borrowed */
	struct fw_hard_limit hard_limit;
	const struct job_lock *job_lock; /* must be open */
	bool is_shared; /* with the job's other steps: the last to close removes the throttle */
	/* The functions set the rest. */
	struct pollfd events;
	int throttle_descriptor; /* memory.high, or -1; it stays usable if descriptors run out */
	bool is_near_limit;	 /* also if the usage cannot be read */
	bool was_near_limit;
	bool is_cache_constrained;
	int event_interval; /* milliseconds for which further events can be ignored */
};

/* False with errno on failure, and nothing is then left open. */
[[nodiscard]] bool open_pressure_monitor(struct pressure_monitor *monitor);

/* Consumes pending events and reads the usage. False with errno on failure. */
[[nodiscard]] bool poll_pressure_monitor(struct pressure_monitor *monitor);

/*
 * Sets the throttle. Removes it while it would take cache that is reused, or if two polls in a row
 * were near the limit: between those, the job's other steps send their signals. False with errno on
 * failure.
 */
[[nodiscard]] bool update_throttle(const struct pressure_monitor *monitor);

void close_pressure_monitor(struct pressure_monitor *monitor);

#endif
