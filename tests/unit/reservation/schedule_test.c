#include <string.h>

#include "common/reservation/schedule.h"
#include "common/util/value_format.h"
#include "tests/unit/reservation/reservations.h"
#include "tests/unit/support.h"

static const struct {
	enum fw_recurrence repeat;
	int first_hour; /* since MONDAY; each window lasts four hours */
	int after_hour;
	const char *start;
} windows[] = {
	{ FW_RECUR_DAILY, 8, 12, "2029-01-02T09:00:00" },
	{ FW_RECUR_DAILY, 8, 200 * 24, "2029-07-20T09:00:00" },
	{ FW_RECUR_WEEKLY, 8, 3650 * 24, "2039-01-03T09:00:00" },
	{ FW_RECUR_WEEKDAY, 8, (4 * 24) + 12, "2029-01-08T09:00:00" },
	/* A window that spans midnight ends on the weekdays, so it starts on Sunday. */
	{ FW_RECUR_WEEKDAY, 21, (4 * 24) + 2, "2029-01-07T22:00:00" },
	{ FW_RECUR_WEEKEND, 8, 12, "2029-01-06T09:00:00" },
	{ FW_RECUR_WEEKEND, 8, (6 * 24) + 12, "2029-01-13T09:00:00" },
};

START_TEST(advances_in_local_time)
{
	time_t start = MONDAY + (windows[_i].first_hour * FW_HOUR);
	struct fw_schedule schedule = { .start = start,
					.end = start + (4 * FW_HOUR),
					.recurrence = windows[_i].repeat };

	set_time_zone(CENTRAL_EUROPE);
	ck_assert(fw_advance_schedule(&schedule, MONDAY + (windows[_i].after_hour * FW_HOUR)));
	ck_assert_msg(!strcmp(fw_format_timestamp(schedule.start).chars, windows[_i].start), "%s",
		      fw_format_timestamp(schedule.start).chars);
}
END_TEST

START_TEST(finds_same_overlap_as_exhaustive_search)
{
	uint64_t state = (uint64_t)_i;

	set_time_zone("UTC");
	for (int iteration = 0; iteration < 50; iteration++) {
		uint64_t nodes;
		struct fw_schedule a = generate_reservation(&nodes, &state).schedule;
		struct fw_schedule b = generate_reservation(&nodes, &state).schedule;
		struct fw_schedule overlap;
		time_t expected_start = MONDAY;

		while (expected_start < MONDAY + (10 * FW_WEEK) &&
		       !(is_active_between(&a, expected_start, expected_start + 1) &&
			 is_active_between(&b, expected_start, expected_start + 1)))
			expected_start += FW_HOUR;
		ck_assert_int_eq(fw_find_schedule_overlap(a, b, MONDAY, &overlap)
					 ? overlap.start
					 : MONDAY + (10 * FW_WEEK),
				 expected_start);
	}
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("schedule");

	tcase_add_loop_test(tests, advances_in_local_time, 0, ARRAY_LENGTH(windows));
	tcase_add_loop_test(tests, finds_same_overlap_as_exhaustive_search, 0, SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
