/*
 * The thread that polls a step's soft limits, and wakes early when a pressure monitor has an event.
 * It logs the first of consecutive failures and retries. It ends when every limit was exceeded.
 */
#ifndef FAIRWAY_CGROUP_MONITOR_THREAD_H
#define FAIRWAY_CGROUP_MONITOR_THREAD_H

#include <pthread.h>

#include "plugins/cgroup/memory_monitor.h"
#include "plugins/cgroup/pressure_monitor.h"

/* One for the job and one for the step. */
constexpr uint32_t MAX_PRESSURE_MONITORS = 2;

struct monitor_set {
	const struct memory_controller *controller;
	struct memory_monitor *limits;
	uint32_t limit_count;
	struct pressure_monitor pressures[MAX_PRESSURE_MONITORS]; /* the thread opens them */
	uint32_t pressure_count;
};

/* Times are in milliseconds of CLOCK_MONOTONIC. All zeros is a thread that was not started. */
struct monitor_thread {
	struct monitor_set *monitors; /* nullptr unless the thread was started */
	uint32_t open_pressure_count;
	uint32_t active_count;
	int64_t next_poll_time;
	int64_t fast_poll_end_time;
	int event_interval;
	bool is_failing;      /* an error was logged, and no complete poll has succeeded since */
	bool has_poll_failed; /* in the current poll */
	int stop_descriptor;
	pthread_t id;
};

/*
 * Sets the throttles before it returns. monitors belongs to the thread until it is stopped. False
 * with errno on failure, and no throttle is then left.
 */
[[nodiscard]] bool start_monitor_thread(struct monitor_thread *thread,
					struct monitor_set *monitors);

/* Removes the throttles. Does nothing if the thread was not started. */
void stop_monitor_thread(struct monitor_thread *thread);

#endif
