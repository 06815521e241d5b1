/*
 * Formats values of bounded length, in Slurm's spelling, without allocating.
 */
#ifndef FAIRWAY_UTIL_VALUE_FORMAT_H
#define FAIRWAY_UTIL_VALUE_FORMAT_H

#include <stdint.h>
#include <time.h>

/* Use a returned one within the same expression: fw_format_timestamp(now).chars */
struct fw_short_string {
	char chars[48];
};

/* In local time, as 2027-01-02T17:54:21. */
struct fw_short_string fw_format_timestamp(time_t timestamp);

/* As --time takes it: 1-02:30:00. */
struct fw_short_string fw_format_duration(int64_t seconds);

/* Rounded, for a sentence: 25 minutes, 3.5 days. */
struct fw_short_string fw_format_approximate_duration(double seconds);

/* Returns "s" unless count is 1. */
const char *fw_get_plural_suffix(uint64_t count);

#endif
