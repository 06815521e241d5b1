/* Readings of the POSIX clocks. The clock must be one that the system supports. */
#ifndef FAIRWAY_UTIL_CLOCK_H
#define FAIRWAY_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t fw_read_clock_nanoseconds(clockid_t clock_id)
{
	struct timespec reading = {};

	(void)clock_gettime(clock_id, &reading);
	return (reading.tv_sec * 1'000'000'000) + reading.tv_nsec;
}

static inline double fw_get_monotonic_seconds(void)
{
	return (double)fw_read_clock_nanoseconds(CLOCK_MONOTONIC) / 1e9;
}

#endif
