/*
 * One soft limit on one memory cgroup. Each step of a job has its own slurmstepd, and all of them
 * monitor the job's cgroup. The first that finds the limit exceeded sends the signal, and records
 * that in an extended attribute of the cgroup.
 */
#ifndef FAIRWAY_CGROUP_MEMORY_MONITOR_H
#define FAIRWAY_CGROUP_MEMORY_MONITOR_H

#include "common/memory/node/threshold.h"
#include "plugins/cgroup/job_lock.h"
#include "plugins/cgroup/signals.h"

struct memory_monitor {
	struct memory_cgroup cgroup;
	struct fw_threshold threshold;
	char subject[64];		 /* as "Task 3 of job 12" */
	bool is_shared;			 /* with the job's other steps */
	const struct job_lock *job_lock; /* must be open */
	const struct signal_sender *sender;
	uint64_t *signalled_limit; /* the last soft limit that was exceeded; it outlives a resize */
	bool has_statistics;	   /* the last poll had to read memory.stat */
};

/* Joins the steps that monitor the job's cgroup. False if they do so for another soft limit. */
[[nodiscard]] bool join_shared_monitor(const struct memory_monitor *monitor);

/* False once the limit has been exceeded. */
bool is_monitor_active(const struct memory_monitor *monitor);

/*
 * Sends the signal and the message if the limit is exceeded. near_step_limit is the step's hard
 * limit if that is about to be reached, or nullptr; a soft limit below it then counts as exceeded.
 * False with errno on failure.
 */
[[nodiscard]] bool poll_memory_monitor(struct memory_monitor *monitor,
				       const struct fw_hard_limit *near_step_limit);

#endif
