/*
 * Counts the seconds that a job has run, so that each is charged exactly once.
 *
 * The caller passes the job's timestamps periodically and gets the seconds that are new. The
 * counter needs no notification of a suspension, resize or requeue: it derives them from those.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_ELAPSED_TIME_H
#define FAIRWAY_PRIORITY_USAGE_ELAPSED_TIME_H

#include <stdint.h>
#include <time.h>

/* One run of a job, from its start to its end or requeue. */
struct fw_run {
	time_t start_time;	     /* 0 if the job's record has no run */
	time_t end_time;	     /* 0 until the run has ended */
	time_t resize_time;	     /* of the latest resize, or 0 */
	time_t suspend_time;	     /* of the latest suspend or resume, or 0 */
	int64_t pre_suspend_seconds; /* seconds run until suspend_time */
	time_t last_active_time;     /* the end of a run that a requeue erased from the record */
	bool is_suspended;
};

struct fw_elapsed_counter {
	struct fw_run run;
	int64_t charged_seconds; /* of run */
};

struct fw_elapsed_seconds {
	int64_t previous; /* on the allocation that the job had at the previous call */
	int64_t current;  /* on the allocation that it has now */
};

/* Returns a counter for a run that is already charged up to charged_until; 0 if it is not. */
struct fw_elapsed_counter fw_create_elapsed_counter(const struct fw_run *run, time_t charged_until);

/*
 * Returns the uncharged seconds and marks them as charged: all those of an allocation that has
 * ended, and those of the current one up to until. An until of 0 leaves the latter uncharged.
 */
struct fw_elapsed_seconds fw_consume_elapsed_seconds(struct fw_elapsed_counter *counter,
						     const struct fw_run *run, time_t until);

#endif
