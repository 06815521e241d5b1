#include "common/reservation/schedule.h"

#include "common/util/saturating_math.h"

static const struct {
	const char *prefix;
	time_t period;
} recurrences[] = {
	[FW_RECUR_NONE] = { "", 0 },
	[FW_RECUR_HOURLY] = { "hourly ", FW_HOUR },
	[FW_RECUR_DAILY] = { "daily ", FW_DAY },
	[FW_RECUR_WEEKDAY] = { "weekday ", FW_DAY },
	[FW_RECUR_WEEKEND] = { "weekend ", FW_DAY },
	[FW_RECUR_WEEKLY] = { "weekly ", FW_WEEK },
	[FW_TIME_FLOAT] = { "floating ", 0 },
};
static_assert(sizeof(recurrences) / sizeof(*recurrences) == FW_TIME_FLOAT + 1);

time_t fw_get_schedule_period(const struct fw_schedule *schedule)
{
	return recurrences[schedule->recurrence].period;
}

const char *fw_get_recurrence_prefix(const struct fw_schedule *schedule)
{
	return recurrences[schedule->recurrence].prefix;
}

bool fw_is_schedule_unbounded(const struct fw_schedule *schedule)
{
	return fw_get_schedule_period(schedule) || schedule->end >= FW_FOREVER;
}

static time_t get_utc_offset(time_t timestamp)
{
	struct tm local;

	return localtime_r(&timestamp, &local) ? local.tm_gmtoff : 0;
}

/* Keeps the local time of day. It avoids mktime, which checks the time zone file on each call. */
static time_t add_local_days(time_t timestamp, int days)
{
	time_t local_seconds = timestamp + get_utc_offset(timestamp) + (days * FW_DAY);

	return local_seconds -
	       get_utc_offset(local_seconds - get_utc_offset(timestamp + (days * FW_DAY)));
}

static bool is_weekend(int weekday)
{
	return weekday % 7 == 0 || weekday % 7 == 6;
}

bool fw_has_valid_start_day(const struct fw_schedule *schedule)
{
	bool is_weekend_only = schedule->recurrence == FW_RECUR_WEEKEND;
	struct tm start;

	if (!schedule->recurs_by_start_day ||
	    (!is_weekend_only && schedule->recurrence != FW_RECUR_WEEKDAY))
		return true;
	return localtime_r(&schedule->start, &start) &&
	       is_weekend(start.tm_wday) == is_weekend_only;
}

static int count_days_to_next_window(const struct fw_schedule *schedule)
{
	time_t reference_time = schedule->recurs_by_start_day ? schedule->start : schedule->end;
	struct tm date;
	int days = 1;

	if (schedule->recurrence == FW_RECUR_WEEKLY)
		return 7;
	if (schedule->recurrence == FW_RECUR_DAILY || !localtime_r(&reference_time, &date))
		return 1;
	while (is_weekend(date.tm_wday + days) != (schedule->recurrence == FW_RECUR_WEEKEND))
		days++;
	return days;
}

static void shift_by_days(struct fw_schedule *schedule, int days)
{
	schedule->start = add_local_days(schedule->start, days);
	schedule->end = add_local_days(schedule->end, days);
}

static void advance_past(struct fw_schedule *schedule, time_t timestamp)
{
	if (schedule->recurrence == FW_RECUR_HOURLY) {
		time_t step = (((timestamp - schedule->end) / FW_HOUR) + 1) * FW_HOUR;

		schedule->start += step;
		schedule->end += step;
	}
	while (schedule->end <= timestamp) {
		shift_by_days(schedule, count_days_to_next_window(schedule));
		if (timestamp - schedule->end > 2 * FW_WEEK)
			shift_by_days(schedule,
				      (int)(((timestamp - schedule->end) / FW_WEEK) - 1) * 7);
	}
}

bool fw_advance_schedule(struct fw_schedule *schedule, time_t timestamp)
{
	if (timestamp >= FW_FOREVER)
		return false;
	if (schedule->recurrence == FW_TIME_FLOAT) {
		schedule->start = timestamp + schedule->float_offset;
		return schedule->start < schedule->end;
	}
	if (schedule->end <= timestamp && fw_get_schedule_period(schedule))
		advance_past(schedule, timestamp);
	return schedule->end > timestamp;
}

bool fw_find_schedule_overlap(struct fw_schedule a, struct fw_schedule b, time_t now,
			      struct fw_schedule *overlap)
{
	time_t from = fw_max_time(now, fw_max_time(a.start, b.start));
	/* Recurrences repeat each week, but the first window of a or b may be off its pattern. */
	time_t search_end = from + (3 * FW_WEEK);

	/* A floating reservation is compared at its current start. */
	a.recurrence = a.recurrence == FW_TIME_FLOAT ? FW_RECUR_NONE : a.recurrence;
	b.recurrence = b.recurrence == FW_TIME_FLOAT ? FW_RECUR_NONE : b.recurrence;
	while (from <= search_end && fw_advance_schedule(&a, from) &&
	       fw_advance_schedule(&b, from)) {
		*overlap = (struct fw_schedule){ .start = fw_max_time(
							 now, fw_max_time(a.start, b.start)),
						 .end = fw_min_time(a.end, b.end) };
		if (overlap->start < overlap->end)
			return true;
		from = fw_max_time(overlap->start, from + 1);
	}
	return false;
}
