#include "common/priority/job/update_throttle.h"
#include "tests/unit/support.h"

static constexpr int PERIOD_SECONDS = 300;

START_TEST(a_change_is_announced_once_when_the_pass_ends)
{
	struct fw_update_throttle throttle = { .is_pending = true };

	ck_assert(!fw_poll_update_throttle(&throttle, true, 5, PERIOD_SECONDS));
	ck_assert(fw_poll_update_throttle(&throttle, false, 6, PERIOD_SECONDS));
	ck_assert(!fw_poll_update_throttle(&throttle, false, 7, PERIOD_SECONDS));
	ck_assert(!fw_poll_update_throttle(&throttle, true, 1000, PERIOD_SECONDS));
}
END_TEST

START_TEST(continuous_backfill_is_aborted_once_in_each_period)
{
	struct fw_update_throttle throttle = {};

	for (int now = 1; now <= 4 * PERIOD_SECONDS; now++) {
		throttle.is_pending = true;
		ck_assert_int_eq(fw_poll_update_throttle(&throttle, true, now, PERIOD_SECONDS),
				 now % PERIOD_SECONDS == 0);
	}
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("update_throttle");

	tcase_add_test(tests, a_change_is_announced_once_when_the_pass_ends);
	tcase_add_test(tests, continuous_backfill_is_aborted_once_in_each_period);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
