#include "plugins/cgroup/monitor_thread.h"

#include <signal.h>
#include <sys/eventfd.h>

#include "common/util/clock.h"
#include "plugins/compat/node.h"

/* With no throttle, an event is followed by this many milliseconds of fast polling. */
static constexpr int64_t FAST_POLL_DURATION = 1000;
/* The throttles outlast the last signal by this many milliseconds, for its handlers to start. */
static constexpr int64_t HANDLER_START_DURATION = 500;
/* A throttled thread takes no signal during its delay, which is at most this many milliseconds. */
static constexpr int64_t MAX_THROTTLE_DELAY = 2000;

enum wake_reason : uint8_t {
	WAKE_TIMEOUT,
	WAKE_EVENT,
	WAKE_STOP,
};

static int64_t read_milliseconds(void)
{
	return fw_read_clock_nanoseconds(CLOCK_MONOTONIC) / 1'000'000;
}

static void check_result(struct monitor_thread *thread, bool is_successful,
			 struct memory_cgroup cgroup)
{
	if (is_successful)
		return;
	if (!thread->is_failing)
		(void)error("%s: cannot check the soft limit in the cgroup %s, and will retry: %m",
			    plugin_type, cgroup.path);
	thread->is_failing = thread->has_poll_failed = true;
}

/* Returns whether any cgroup is near its hard limit. */
static bool poll_pressure_monitors(struct monitor_thread *thread)
{
	bool is_near_limit = false;

	thread->event_interval = fw_get_poll_interval(0, 0);
	for (uint32_t i = 0; i < thread->open_pressure_count; i++) {
		struct pressure_monitor *pressure = &thread->monitors->pressures[i];

		check_result(thread, poll_pressure_monitor(pressure), pressure->cgroup);
		is_near_limit |= pressure->is_near_limit;
		thread->event_interval = MIN(thread->event_interval, pressure->event_interval);
	}
	return is_near_limit;
}

static const struct fw_hard_limit *find_near_step_limit(const struct monitor_thread *thread)
{
	for (uint32_t i = 0; i < thread->open_pressure_count; i++) {
		const struct pressure_monitor *pressure = &thread->monitors->pressures[i];

		if (!pressure->is_shared && pressure->is_near_limit && !thread->has_poll_failed)
			return &pressure->hard_limit;
	}
	return nullptr;
}

static void poll_limits(struct monitor_thread *thread)
{
	uint32_t statistics_count = 0;

	thread->active_count = 0;
	for (uint32_t i = 0; i < thread->monitors->limit_count; i++) {
		struct memory_monitor *limit = &thread->monitors->limits[i];

		if (!is_monitor_active(limit))
			continue;
		check_result(thread, poll_memory_monitor(limit, find_near_step_limit(thread)),
			     limit->cgroup);
		thread->active_count += is_monitor_active(limit);
		statistics_count += limit->has_statistics;
	}
	thread->next_poll_time =
		read_milliseconds() + fw_get_poll_interval(thread->active_count, statistics_count);
}

static void update_throttles(struct monitor_thread *thread)
{
	for (uint32_t i = 0; i < thread->open_pressure_count; i++)
		check_result(thread, update_throttle(&thread->monitors->pressures[i]),
			     thread->monitors->pressures[i].cgroup);
}

/* A job that streams files raises events all the time, so those alone do not poll each task. */
static void poll_monitors(struct monitor_thread *thread, enum wake_reason reason)
{
	bool polls_limits;

	thread->has_poll_failed = false;
	polls_limits = poll_pressure_monitors(thread) || reason == WAKE_TIMEOUT ||
		       !thread->monitors->controller->is_v2 ||
		       read_milliseconds() >= thread->next_poll_time;
	if (polls_limits)
		poll_limits(thread);
	if (thread->active_count)
		update_throttles(thread);
	if (polls_limits && thread->is_failing && !thread->has_poll_failed) {
		log_plain_info("%s: the soft limits are checked again", plugin_type);
		thread->is_failing = false;
	}
}

/* Only the first event_count pressure monitors can end the wait. */
static enum wake_reason wait_for_event(const struct monitor_thread *thread, int64_t timeout,
				       uint32_t event_count)
{
	struct pollfd descriptors[MAX_PRESSURE_MONITORS + 1] = { { thread->stop_descriptor,
								   .events = POLLIN } };
	int ready_count;

	for (uint32_t i = 0; i < event_count; i++)
		descriptors[i + 1] = thread->monitors->pressures[i].events;
	ready_count = poll(descriptors, event_count + 1, (int)MAX(timeout, 0));
	/* poll fails at once if RLIMIT_NOFILE is below the count of descriptors. */
	if (ready_count < 0 && errno != EINTR)
		(void)poll(nullptr, 0, thread->event_interval);
	if (ready_count < 0 && !eventfd_read(thread->stop_descriptor, &(eventfd_t){}))
		return WAKE_STOP;
	if (ready_count <= 0)
		return WAKE_TIMEOUT;
	return descriptors[0].revents ? WAKE_STOP : WAKE_EVENT;
}

static enum wake_reason wait_for_next_poll(struct monitor_thread *thread, enum wake_reason previous)
{
	if (previous == WAKE_EVENT && !thread->monitors->controller->is_v2)
		thread->fast_poll_end_time = read_milliseconds() + FAST_POLL_DURATION;
	if (previous == WAKE_EVENT && thread->monitors->controller->is_v2 &&
	    wait_for_event(thread, thread->event_interval, 0) == WAKE_STOP)
		return WAKE_STOP;
	if (read_milliseconds() < thread->fast_poll_end_time)
		return wait_for_event(thread, thread->event_interval, 0) == WAKE_STOP
			       ? WAKE_STOP
			       : wait_for_event(thread, 0, thread->open_pressure_count);
	return wait_for_event(thread, thread->next_poll_time - read_milliseconds(),
			      thread->open_pressure_count);
}

static void close_pressure_monitors(struct monitor_thread *thread)
{
	while (thread->open_pressure_count)
		close_pressure_monitor(&thread->monitors->pressures[--thread->open_pressure_count]);
}

static void *run_monitors(void *argument)
{
	struct monitor_thread *thread = argument;
	enum wake_reason reason = WAKE_TIMEOUT;

	while (thread->active_count && (reason = wait_for_next_poll(thread, reason)) != WAKE_STOP)
		poll_monitors(thread, reason);
	if (reason != WAKE_STOP) {
		int64_t throttle_delay = poll_pressure_monitors(thread) ? MAX_THROTTLE_DELAY : 0;

		(void)wait_for_event(thread, HANDLER_START_DURATION + throttle_delay, 0);
	}
	close_pressure_monitors(thread);
	return nullptr;
}

/* Without a pressure monitor the limits are still polled. */
static void open_pressure_monitors(struct monitor_thread *thread)
{
	for (; thread->open_pressure_count < thread->monitors->pressure_count;
	     thread->open_pressure_count++) {
		struct pressure_monitor *pressure =
			&thread->monitors->pressures[thread->open_pressure_count];

		if (!open_pressure_monitor(pressure)) {
			(void)error(
				"%s: cannot get memory events of the cgroup %s, so the kill may "
				"precede the soft limit's signal: %m",
				plugin_type, pressure->cgroup.path);
			return;
		}
	}
}

/* Returns an error number. slurmstepd's signals are for its own threads, so all are blocked. */
static int create_thread(struct monitor_thread *thread)
{
	sigset_t all_signals;
	sigset_t previous_mask;
	int result;

	(void)sigfillset(&all_signals);
	(void)pthread_sigmask(SIG_SETMASK, &all_signals, &previous_mask);
	result = pthread_create(&thread->id, nullptr, run_monitors, thread);
	(void)pthread_sigmask(SIG_SETMASK, &previous_mask, nullptr);
	if (!result)
		(void)pthread_setname_np(thread->id, "soft_limits");
	return result;
}

bool start_monitor_thread(struct monitor_thread *thread, struct monitor_set *monitors)
{
	int stop_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	int error_number;

	if (stop_descriptor < 0)
		return false;
	*thread = (struct monitor_thread){ monitors, .stop_descriptor = stop_descriptor };
	open_pressure_monitors(thread);
	poll_monitors(thread, WAKE_TIMEOUT);
	error_number = create_thread(thread);
	if (error_number) {
		close_pressure_monitors(thread);
		(void)close(stop_descriptor);
		thread->monitors = nullptr;
		errno = error_number;
	}
	return !error_number;
}

void stop_monitor_thread(struct monitor_thread *thread)
{
	if (!thread->monitors)
		return;
	(void)eventfd_write(thread->stop_descriptor, 1);
	(void)pthread_join(thread->id, nullptr);
	(void)close(thread->stop_descriptor);
	thread->monitors = nullptr;
}
