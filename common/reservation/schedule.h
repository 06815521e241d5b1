/*
 * The time windows in which a reservation is active. Days and weeks follow local time, as in Slurm,
 * so a gap is an hour longer or shorter at a daylight saving transition.
 */
#ifndef FAIRWAY_RESERVATION_SCHEDULE_H
#define FAIRWAY_RESERVATION_SCHEDULE_H

#include <stdint.h>
#include <time.h>

constexpr time_t FW_HOUR = 3600;
constexpr time_t FW_DAY = 24 * FW_HOUR;
constexpr time_t FW_WEEK = 7 * FW_DAY;
/* The value that Slurm uses for an infinite duration or time limit. */
constexpr time_t FW_YEAR = 365 * FW_DAY;
/* How many seconds in the past Slurm lets a new reservation's times be. */
constexpr time_t FW_PAST_TIME_TOLERANCE = 600;
/* Later than any date that Slurm accepts, and small enough that sums do not overflow. */
constexpr time_t FW_FOREVER = (time_t)1 << 40;

enum fw_recurrence : uint8_t {
	FW_RECUR_NONE,
	FW_RECUR_HOURLY,
	FW_RECUR_DAILY,
	FW_RECUR_WEEKDAY,
	FW_RECUR_WEEKEND,
	FW_RECUR_WEEKLY,
	FW_TIME_FLOAT, /* it always starts float_offset seconds from now, until its end */
};

struct fw_schedule {
	time_t start;
	time_t end;
	time_t float_offset;
	enum fw_recurrence recurrence;
	bool recurs_by_start_day; /* WEEKDAY and WEEKEND apply to the start, not the end */
};

/* Returns false if schedule recurs by its start day, and that day contradicts its recurrence. */
bool fw_has_valid_start_day(const struct fw_schedule *schedule);

/* Advances schedule to its first window that ends after timestamp. False if there is none. */
bool fw_advance_schedule(struct fw_schedule *schedule, time_t timestamp);

/* Returns whether schedule recurs or has no end. */
bool fw_is_schedule_unbounded(const struct fw_schedule *schedule);

/* Returns the nominal seconds from one start to the next, or 0 if schedule does not recur. */
time_t fw_get_schedule_period(const struct fw_schedule *schedule);

/* Returns an adjective with a space, such as "daily ", or "" for a single window. */
const char *fw_get_recurrence_prefix(const struct fw_schedule *schedule);

/* Sets *overlap to the first interval after now in which a and b are active. False if none. */
bool fw_find_schedule_overlap(struct fw_schedule a, struct fw_schedule b, time_t now,
			      struct fw_schedule *overlap);

#endif
