/*
 * Decides when new priorities are announced as a change to the queue. Without bf_continue such an
 * announcement aborts a backfill pass, so it is deferred until the pass ends, but no longer than
 * until period_seconds after the last announcement.
 */
#ifndef FAIRWAY_PRIORITY_JOB_UPDATE_THROTTLE_H
#define FAIRWAY_PRIORITY_JOB_UPDATE_THROTTLE_H

#include <stdint.h>

struct fw_update_throttle {
	double last_announcement; /* seconds on a monotonic clock */
	bool is_pending;	  /* the caller sets it when a priority changes */
};

/* Returns whether to announce now, and if so records the announcement. */
bool fw_poll_update_throttle(struct fw_update_throttle *throttle, bool aborts_backfill, double now,
			     uint32_t period_seconds);

#endif
