#include "plugins/cgroup/pressure_monitor.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/eventfd.h>

#include "plugins/compat/node.h"

#define NO_THROTTLE "max\n"

static void close_descriptor(int *descriptor)
{
	if (*descriptor >= 0)
		(void)close(*descriptor);
	*descriptor = -1;
}

static bool register_v1_event(const struct pressure_monitor *monitor, const char *file_name,
			      const char *argument)
{
	int control = open_cgroup_file(monitor->cgroup, "cgroup.event_control", O_WRONLY);
	int source = open_cgroup_file(monitor->cgroup, file_name, O_RDONLY);
	bool is_registered = control >= 0 && source >= 0 &&
			     dprintf(control, "%d %d %s", monitor->events.fd, source, argument) > 0;

	close_descriptor(&control);
	close_descriptor(&source);
	return is_registered;
}

/* Once the page cache fills the cgroup, its total is constant, and only reclaim shows growth. */
static bool open_v1_events(struct pressure_monitor *monitor)
{
	monitor->events =
		(struct pollfd){ eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), .events = POLLIN };
	if (monitor->events.fd < 0)
		return false;
	for (size_t i = 0; i < FW_EVENT_LEVEL_COUNT; i++) {
		char level[32];

		(void)snprintf(level, sizeof(level), "%" PRIu64,
			       fw_get_event_level(monitor->hard_limit, i));
		if (!register_v1_event(monitor, "memory.usage_in_bytes", level))
			return false;
	}
	return register_v1_event(monitor, "memory.pressure_level", "low");
}

static bool open_v2_events(struct pressure_monitor *monitor)
{
	monitor->events =
		(struct pollfd){ open_cgroup_file(monitor->cgroup, "memory.events", O_RDONLY),
				 .events = POLLPRI };
	if (monitor->events.fd >= 0)
		monitor->throttle_descriptor =
			open_cgroup_file(monitor->cgroup, "memory.high", O_RDWR);
	return monitor->throttle_descriptor >= 0;
}

bool open_pressure_monitor(struct pressure_monitor *monitor)
{
	monitor->throttle_descriptor = -1;
	if (!(monitor->cgroup.controller->is_v2 ? open_v2_events(monitor)
						: open_v1_events(monitor))) {
		close_descriptor(&monitor->events.fd);
		return false;
	}
	if (monitor->is_shared) {
		acquire_job_lock(monitor->job_lock);
		join_job_role(monitor->job_lock, JOB_ROLE_THROTTLE);
		release_job_lock(monitor->job_lock);
	}
	return true;
}

/* An eventfd that has no event fails with EAGAIN. */
static bool consume_events(const struct pressure_monitor *monitor)
{
	int descriptor = monitor->events.fd;
	uint64_t ignored;

	return monitor->cgroup.controller->is_v2
		       ? pread(descriptor, &ignored, sizeof(ignored), 0) >= 0
		       : !eventfd_read(descriptor, &ignored) || errno == EAGAIN;
}

bool poll_pressure_monitor(struct pressure_monitor *monitor)
{
	struct fw_memory_usage usage = {};
	bool has_statistics;
	bool is_read = consume_events(monitor) &&
		       read_memory_usage(monitor->cgroup, fw_get_warning_level(monitor->hard_limit),
					 &usage, &has_statistics);

	monitor->was_near_limit = monitor->is_near_limit;
	monitor->is_near_limit = !is_read || fw_is_near_limit(monitor->hard_limit, usage);
	monitor->is_cache_constrained =
		is_read && fw_is_cache_constrained(monitor->hard_limit, usage);
	monitor->event_interval = fw_get_event_interval(monitor->hard_limit, usage,
							monitor->cgroup.controller->is_v2 &&
								!monitor->is_cache_constrained);
	return is_read;
}

/* Another step may have changed the file, so its content is not cached. */
static bool write_throttle(int descriptor, const char *value)
{
	char current[32] = {};

	return descriptor < 0 ||
	       (pread(descriptor, current, sizeof(current) - 1, 0) > 0 &&
		!strcmp(current, value)) ||
	       pwrite(descriptor, value, strlen(value), 0) > 0;
}

bool update_throttle(const struct pressure_monitor *monitor)
{
	char level[32];

	if (monitor->is_near_limit && !monitor->was_near_limit)
		return true;
	if (monitor->is_near_limit || monitor->is_cache_constrained)
		return write_throttle(monitor->throttle_descriptor, NO_THROTTLE);
	(void)snprintf(level, sizeof(level), "%" PRIu64 "\n",
		       fw_get_throttle_level(monitor->hard_limit));
	return write_throttle(monitor->throttle_descriptor, level);
}

void close_pressure_monitor(struct pressure_monitor *monitor)
{
	acquire_job_lock(monitor->job_lock);
	if (monitor->is_shared)
		leave_job_role(monitor->job_lock, JOB_ROLE_THROTTLE);
	if ((!monitor->is_shared || !has_other_steps(monitor->job_lock, JOB_ROLE_THROTTLE)) &&
	    !write_throttle(monitor->throttle_descriptor, NO_THROTTLE))
		(void)error("%s: cannot reset memory.high of %s: %m", plugin_type,
			    monitor->cgroup.path);
	release_job_lock(monitor->job_lock);
	close_descriptor(&monitor->events.fd);
	close_descriptor(&monitor->throttle_descriptor);
}
