/*
 * A step's soft limits, from its options to their monitors. No failure here prevents a step from
 * running: it is logged, and the step has no soft limit.
 */
#ifndef FAIRWAY_CGROUP_SOFT_LIMITS_H
#define FAIRWAY_CGROUP_SOFT_LIMITS_H

#include "plugins/cgroup/hierarchy.h"
#include "plugins/cgroup/monitor_thread.h"
#include "plugins/cgroup/soft_request.h"

/* The owner initializes mutex and hierarchy, and zeroes the rest. */
struct soft_limits {
	/* Serializes a resize, which runs in another thread, with the start and the stop. */
	pthread_mutex_t mutex;
	struct step_hierarchy *hierarchy;
	struct soft_request request;
	uint64_t ranks_per_task;
	struct fw_threshold node;
	struct fw_threshold task;
	struct fw_string_buffer notice; /* buffered until the step has a stderr */
	struct memory_cgroup job_cgroup;
	struct memory_cgroup step_cgroup;
	struct job_lock job_lock;
	struct signal_sender sender;
	struct monitor_set monitors;
	struct monitor_thread thread;
	uint64_t *signalled_limits; /* for the node's limit, and then for each task's */
};

/* Also exports all limits to the step's environment. Returns whether there is a soft one. */
bool prepare_soft_limits(struct soft_limits *soft);

/* Call this once all tasks are attached. It reports a limit that is not below the hard one. */
void start_soft_limits(struct soft_limits *soft);

/* Recomputes the limits that are being monitored, for new allocations. Any thread may call it. */
void resize_soft_limits(struct soft_limits *soft, uint64_t job_mib, uint64_t step_mib);

/* Does nothing if the limits were not prepared, or are already stopped. */
void stop_soft_limits(struct soft_limits *soft);

#endif
