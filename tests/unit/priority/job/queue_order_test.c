#include "common/priority/job/queue_order.h"
#include "tests/unit/support.h"

START_TEST(each_sort_key_outranks_all_later_keys)
{
	struct fw_sort_key ahead = { _i == FW_BY_RESERVATION, 1, 1, 9, 9, 0 };
	struct fw_sort_key behind = { _i == FW_BY_PREEMPTION, 1, 1, 9, 8, 0 };
	struct fw_queue_order precedence;

	behind.tier = _i < FW_BY_TIER ? 2 : _i != FW_BY_TIER;
	behind.priority = _i < FW_BY_PRIORITY ? 2 : _i != FW_BY_PRIORITY;
	behind.submit_time += _i < FW_BY_SUBMIT_TIME ? -1 : _i == FW_BY_SUBMIT_TIME;
	behind.job_id = _i == FW_BY_JOB_ID ? 10 : 8;
	precedence = fw_compare_sort_keys(&ahead, &behind, -(_i == FW_BY_PREEMPTION));
	ck_assert_int_lt(precedence.sign, 0);
	ck_assert_int_eq(precedence.criterion, _i);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("queue_order");

	tcase_add_loop_test(tests, each_sort_key_outranks_all_later_keys, 0, FW_BY_JOB_ID + 1);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
