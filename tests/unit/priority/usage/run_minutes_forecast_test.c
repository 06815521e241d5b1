#include "common/priority/usage/run_minutes_forecast.h"
#include "tests/unit/support.h"

START_TEST(run_minutes_fall_as_jobs_run_and_end)
{
	const struct fw_run_minutes_job jobs[] = { { 8, 6000 }, { 100, 60 } };

	ck_assert_int_eq(fw_forecast_run_minutes_delay(jobs, 2, 900), 0);
	ck_assert_int_eq(fw_forecast_run_minutes_delay(jobs, 2, 600), 1493);
	ck_assert_int_eq(fw_forecast_run_minutes_delay(jobs, 2, 0), 5993);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("run_minutes_forecast");

	tcase_add_test(tests, run_minutes_fall_as_jobs_run_and_end);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
