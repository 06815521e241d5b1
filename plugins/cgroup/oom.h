/*
 * Out-of-memory kills: each task is checked as it ends, and a message gives its user the limit and
 * the peak.
 */
#ifndef FAIRWAY_CGROUP_OOM_H
#define FAIRWAY_CGROUP_OOM_H

#include "plugins/cgroup/hierarchy.h"

struct oom_monitor {
	struct step_hierarchy *hierarchy;
	bool is_running; /* Slurm's monitor */
	bool has_reported_kill;
};

/* If Slurm's monitor cannot start, that is logged and only the kernel's counters are used. */
void start_oom_monitor(struct oom_monitor *monitor);

/* Returns whether the kernel killed a process of task, or with is_last, any other of the step. */
bool check_oom_kill(struct oom_monitor *monitor, uint32_t task, bool is_last);

/* Does nothing if the monitor is not running. */
void stop_oom_monitor(struct oom_monitor *monitor);

#endif
