#include "plugins/cgroup/memory_monitor.h"

#include <stdio.h>

#include "plugins/compat/node.h"

/* Extended attributes of the job's cgroup, each of which holds a soft limit. */
#define MONITORED_XATTR "monitored"
#define SIGNALLED_XATTR "signalled"

static bool has_recorded_limit(const struct memory_monitor *monitor, const char *xattr)
{
	return monitor->is_shared &&
	       read_cgroup_xattr(monitor->cgroup, xattr) == monitor->threshold.soft;
}

static void record_limit(const struct memory_monitor *monitor, const char *xattr)
{
	if (monitor->is_shared &&
	    !write_cgroup_xattr(monitor->cgroup, xattr, monitor->threshold.soft))
		(void)error("%s: cannot set the attribute \"%s\" of the cgroup %s: %m", plugin_type,
			    xattr, monitor->cgroup.path);
}

bool join_shared_monitor(const struct memory_monitor *monitor)
{
	bool can_join;

	acquire_job_lock(monitor->job_lock);
	can_join = !has_other_steps(monitor->job_lock, JOB_ROLE_MONITOR) ||
		   has_recorded_limit(monitor, MONITORED_XATTR);
	if (can_join) {
		record_limit(monitor, MONITORED_XATTR);
		join_job_role(monitor->job_lock, JOB_ROLE_MONITOR);
	}
	release_job_lock(monitor->job_lock);
	return can_join;
}

bool is_monitor_active(const struct memory_monitor *monitor)
{
	return *monitor->signalled_limit != monitor->threshold.soft;
}

/* message stays empty if another step has sent the signal. */
static bool signal_once(const struct memory_monitor *monitor, uint64_t used,
			struct fw_string_buffer *message)
{
	if (has_recorded_limit(monitor, SIGNALLED_XATTR))
		return true;
	fw_append_format(message,
			 "%s uses %s of memory on %s: its soft limit is %s and its hard limit %s.",
			 monitor->subject, fw_format_bytes(used).chars, conf->node_name,
			 fw_format_bytes(monitor->threshold.soft).chars,
			 fw_format_bytes(monitor->threshold.hard.bytes).chars);
	if (!send_soft_signal(monitor->sender, monitor->cgroup, message))
		return false;
	record_limit(monitor, SIGNALLED_XATTR);
	return true;
}

static bool report_exceeded_limit(const struct memory_monitor *monitor, uint64_t used)
{
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	bool is_signalled;

	acquire_job_lock(monitor->job_lock);
	is_signalled = signal_once(monitor, used, &message);
	release_job_lock(monitor->job_lock);
	if (!is_signalled)
		return false;
	*monitor->signalled_limit = monitor->threshold.soft;
	if (message.length) {
		log_plain_info("%s", fw_get_string(&message));
		(void)dprintf(STDERR_FILENO, "slurmstepd: %s\n", fw_get_string(&message));
	}
	return true;
}

bool poll_memory_monitor(struct memory_monitor *monitor,
			 const struct fw_hard_limit *near_step_limit)
{
	struct fw_threshold threshold = monitor->threshold;
	struct fw_memory_usage usage;
	uint64_t used;

	if (has_recorded_limit(monitor, SIGNALLED_XATTR)) {
		*monitor->signalled_limit = monitor->threshold.soft;
		return true;
	}
	if (near_step_limit && threshold.soft < near_step_limit->bytes)
		threshold.hard = *near_step_limit;
	if (!read_memory_usage(monitor->cgroup, fw_get_safe_level(threshold), &usage,
			       &monitor->has_statistics))
		return false;
	used = fw_get_exceeding_usage(threshold, usage);
	return !used || report_exceeded_limit(monitor, used);
}
