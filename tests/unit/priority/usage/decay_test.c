#include <stdlib.h>

#include "common/priority/usage/decay.h"
#include "tests/unit/priority/usage/fake_store.h"
#include "tests/unit/support.h"

static constexpr time_t CYCLE_SECONDS = 300;

START_TEST(usage_halves_in_a_half_life)
{
	ck_assert_double_eq_tol(fw_get_decay_factor(604800, 604800), 0.5, 1e-4);
	ck_assert_double_eq_tol(fw_get_decay_factor(600, 7) * fw_get_decay_factor(600, 13),
				fw_get_decay_factor(600, 20), 1e-12);
	ck_assert_double_eq(fw_get_decay_factor(60, 1000000000), 0);
}
END_TEST

START_TEST(nothing_decays_without_a_half_life_or_backwards)
{
	ck_assert_double_eq(fw_get_decay_factor(0, 1000), 1);
	ck_assert_double_eq(fw_get_decay_factor(60, -1000), 1);
}
END_TEST

/* Clock changes at 02:00 and 03:00, across midnight (Havana, Santiago), and by half an hour. */
static const char *const zones[] = {
	"UTC0",
	"CET-1CEST,M3.5.0,M10.5.0/3",
	"CST5CDT,M3.2.0/0,M11.1.0/1",
	"<-04>4<-03>,M9.1.6/24,M4.1.6/24",
	"<+1030>-10:30<+11>-11,M10.1.0,M4.1.0",
};

static const int resets_in_2027[] = { [FW_RESET_DAILY] = 365,  [FW_RESET_WEEKLY] = 52,
				      [FW_RESET_MONTHLY] = 12, [FW_RESET_QUARTERLY] = 4,
				      [FW_RESET_YEARLY] = 1,   [FW_RESET_NEVER] = 0 };

static_assert(ARRAY_LENGTH(resets_in_2027) == FW_RESET_YEARLY + 1);

static void assert_starts_a_period(enum fw_reset_period period, time_t timestamp)
{
	time_t before = timestamp - CYCLE_SECONDS;
	struct tm date;
	struct tm date_before;

	(void)localtime_r(&timestamp, &date);
	(void)localtime_r(&before, &date_before);
	ck_assert_int_ne(date.tm_mday, date_before.tm_mday);
	ck_assert(period != FW_RESET_WEEKLY || date.tm_wday == 0);
	ck_assert(period < FW_RESET_MONTHLY || date.tm_mday == 1);
	ck_assert(period != FW_RESET_QUARTERLY || date.tm_mon % 3 == 0);
	ck_assert(period != FW_RESET_YEARLY || date.tm_mon == 0);
}

START_TEST(a_year_has_one_reset_at_the_start_of_each_period)
{
	struct tm last_day_of_2026 = {
		.tm_year = 126, .tm_mon = 11, .tm_mday = 31, .tm_hour = 12, .tm_isdst = -1
	};
	time_t start;

	setenv("TZ", zones[_i], 1);
	tzset();
	start = mktime(&last_day_of_2026);
	for (int period = 0; period < ARRAY_LENGTH(resets_in_2027); period++) {
		time_t last_reset = start;
		int reset_count = 0;

		for (time_t now = start; now < start + (365 * 86400L); now += CYCLE_SECONDS)
			if (fw_is_reset_due(period, last_reset, now)) {
				assert_starts_a_period(period, now);
				last_reset = now;
				reset_count++;
			}
		ck_assert_int_eq(reset_count, resets_in_2027[period]);
	}
}
END_TEST

START_TEST(a_clock_set_back_resets_nothing)
{
	ck_assert(!fw_is_reset_due(FW_RESET_DAILY, 1800000000, 1700000000));
}
END_TEST

static constexpr time_t NOON = 1'800'014'400; /* in UTC */

START_TEST(the_first_cycle_decays_nothing_and_a_later_one_includes_the_downtime)
{
	struct fw_decay_settings settings = { .half_life_seconds = 3600 };
	struct fw_decay_times times = { .last_reset = NOON };

	ck_assert_double_eq(fw_begin_decay_cycle(&times, &settings, false, NOON).factor, 1);
	times.charged_until = NOON;
	ck_assert_double_eq_tol(fw_begin_decay_cycle(&times, &settings, false, NOON + 7200).factor,
				0.25, 1e-3);
	ck_assert_int_eq(times.last_reset, NOON);
}
END_TEST

/* _i is 1 for a requested reset, and 0 for one by the calendar. */
START_TEST(a_reset_has_a_factor_of_zero_and_happens_once)
{
	struct fw_decay_settings settings = { .reset_period = FW_RESET_DAILY };
	struct fw_decay_times times = { NOON - 1, _i ? NOON - 1 : NOON - (2 * 86400L) };
	struct fw_decay_step step = fw_begin_decay_cycle(&times, &settings, _i, NOON);

	ck_assert(step.is_reset);
	ck_assert_double_eq(step.factor, 0);
	ck_assert_int_eq(times.last_reset, NOON);
	ck_assert(!fw_begin_decay_cycle(&times, &settings, false, NOON).is_reset);
}
END_TEST

START_TEST(a_usage_that_decays_to_zero_is_not_reported_as_a_reset)
{
	struct fw_decay_times times = { 1, NOON };
	struct fw_decay_step step = fw_begin_decay_cycle(
		&times, &(struct fw_decay_settings){ .half_life_seconds = 60 }, false, NOON);

	ck_assert_double_eq(step.factor, 0);
	ck_assert(!step.is_reset);
}
END_TEST

START_TEST(restored_times_are_no_newer_than_the_saved_usage)
{
	struct fw_decay_times saved = { .charged_until = 500, .last_reset = 100 };

	ck_assert_int_eq(fw_restore_decay_times(saved, 400, 900).charged_until, 400);
	ck_assert_int_eq(fw_restore_decay_times(saved, 600, 900).charged_until, 500);
	ck_assert_int_eq(fw_restore_decay_times(saved, 0, 900).charged_until, 500);
	ck_assert_int_eq(fw_restore_decay_times(saved, 0, 900).last_reset, 100);
	ck_assert_int_eq(fw_restore_decay_times((struct fw_decay_times){}, 0, 900).last_reset, 900);
}
END_TEST

static void assert_counters_equal(const struct fake_usage *usage, double expected)
{
	ck_assert_double_eq_tol((double)usage->raw_usage, expected, 1e-6);
	ck_assert_double_eq_tol(usage->wall_seconds, expected, 1e-6);
	for (uint32_t i = 0; i < TRES_COUNT; i++)
		ck_assert_double_eq_tol((double)usage->tres_seconds[i], expected, 1e-6);
}

START_TEST(a_no_decay_qos_is_neither_decayed_nor_reset)
{
	struct fake_usage usage = { 8, 8, { 8, 8 } };
	struct fw_qos_view qos = { .no_decay = true, .usage = view_fake_usage(&usage) };

	fw_decay_qos_usage(&qos, (struct fw_decay_step){ .factor = 0 });
	assert_counters_equal(&usage, 8);
	qos.no_decay = false;
	fw_decay_qos_usage(&qos, (struct fw_decay_step){ .factor = 0.25 });
	assert_counters_equal(&usage, 2);
}
END_TEST

START_TEST(a_tres_decays_by_its_own_half_life_and_is_still_reset)
{
	struct fake_usage usage = { 8, 8, { 8, 8 }, (uint64_t[]){ 0, 1000 } };
	struct fw_qos_view qos = { .usage = view_fake_usage(&usage) };

	fw_decay_qos_usage(&qos, (struct fw_decay_step){ .factor = 0.5, .seconds = 2000 });
	ck_assert_double_eq((double)usage.raw_usage, 4);
	ck_assert_double_eq((double)usage.tres_seconds[0], 8);
	ck_assert_double_eq_tol((double)usage.tres_seconds[1], 2, 0.01);
	fw_decay_qos_usage(&qos, (struct fw_decay_step){ .is_reset = true });
	assert_counters_equal(&usage, 0);
}
END_TEST

START_TEST(decay_does_not_depend_on_the_length_of_the_cycles)
{
	uint64_t seed = (uint64_t)_i;
	struct fw_decay_settings settings = { .half_life_seconds =
						      3600 + draw_random(&seed, 86400) };
	struct fw_decay_times times = { NOON, NOON };
	struct fake_usage usage = { 1000, 1000, { 1000, 1000 } };
	struct fw_usage_counters counters = view_fake_usage(&usage);
	const struct fw_usage_counters leaf_usage[] = { {}, counters };

	for (int cycle = 0; cycle < 100; cycle++) {
		time_t now = times.charged_until + draw_random(&seed, 300);

		fw_decay_assoc_usage(&counters, &leaf_usage[cycle % 2],
				     fw_begin_decay_cycle(&times, &settings, false, now));
		times.charged_until = now;
	}
	assert_counters_equal(&usage, 1000 * fw_get_decay_factor(settings.half_life_seconds,
								 times.charged_until - NOON));
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("decay");

	tcase_add_test(tests, usage_halves_in_a_half_life);
	tcase_add_test(tests, nothing_decays_without_a_half_life_or_backwards);
	tcase_add_loop_test(tests, a_year_has_one_reset_at_the_start_of_each_period, 0,
			    ARRAY_LENGTH(zones));
	tcase_add_test(tests, a_clock_set_back_resets_nothing);
	tcase_add_test(tests, the_first_cycle_decays_nothing_and_a_later_one_includes_the_downtime);
	tcase_add_loop_test(tests, a_reset_has_a_factor_of_zero_and_happens_once, 0, 2);
	tcase_add_test(tests, a_usage_that_decays_to_zero_is_not_reported_as_a_reset);
	tcase_add_test(tests, restored_times_are_no_newer_than_the_saved_usage);
	tcase_add_test(tests, a_no_decay_qos_is_neither_decayed_nor_reset);
	tcase_add_test(tests, a_tres_decays_by_its_own_half_life_and_is_still_reset);
	tcase_add_loop_test(tests, decay_does_not_depend_on_the_length_of_the_cycles, 0,
			    SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
