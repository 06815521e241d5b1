/*
 * A bound on the CPU time of a search. The search reports its estimated cost as it goes, and the
 * clock is read only once in 50 microseconds of that, so a cheap request never reads it.
 *
 * All times are in nanoseconds. A null deadline never expires.
 */
#ifndef FAIRWAY_UTIL_DEADLINE_H
#define FAIRWAY_UTIL_DEADLINE_H

#include <stdint.h>

/* For all the filters on one request. The rest of their 10 ms is for the rules and the messages. */
constexpr int64_t FW_SEARCH_TIMEOUT = 4'000'000;

struct fw_deadline {
	int64_t remaining;
	int64_t (*read_clock)(void); /* if null, the estimates count as the time spent */
	int64_t last_reading;	     /* 0 before the first */
	int64_t unmeasured;	     /* the estimates since then */
};

/* Subtracts the time spent so far from deadline->remaining. */
void fw_update_deadline(struct fw_deadline *deadline);

static inline bool fw_has_expired(const struct fw_deadline *deadline)
{
	return deadline && deadline->remaining <= 0;
}

/* Records work that takes about estimated_cost. Returns false once the deadline has expired. */
static inline bool fw_charge_deadline(struct fw_deadline *deadline, uint64_t estimated_cost)
{
	if (!deadline || deadline->remaining <= 0)
		return !deadline;
	deadline->unmeasured += (int64_t)estimated_cost;
	if (deadline->unmeasured >= 50'000)
		fw_update_deadline(deadline);
	return deadline->remaining > 0;
}

#endif
