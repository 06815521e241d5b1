#include "common/priority/job/job_input.h"
#include "tests/unit/support.h"

START_TEST(accrue_always_falls_back_to_the_submit_time)
{
	struct fw_priority_input input = { .submit_time = 50 };

	ck_assert_int_eq(fw_get_accrue_start(&input, false), 0);
	ck_assert_int_eq(fw_get_accrue_start(&input, true), 50);
	input.accrue_time = 70;
	ck_assert_int_eq(fw_get_accrue_start(&input, true), 70);
}
END_TEST

START_TEST(cpu_count_prefers_the_total_and_then_the_maximum)
{
	struct fw_priority_input input = { .min_cpus = 2, .max_cpus = FW_INPUT_UNSET };

	ck_assert_uint_eq(fw_get_job_cpu_count(&input), 2);
	input.max_cpus = 4;
	ck_assert_uint_eq(fw_get_job_cpu_count(&input), 4);
	input.total_cpus = 8;
	ck_assert_uint_eq(fw_get_job_cpu_count(&input), 8);
}
END_TEST

static const struct {
	struct fw_time_limits limits;
	bool has_multiple_partitions;
	uint32_t expected;
} time_limits[] = {
	{ { 5, 10, 20 }, true, 5 },
	{ { FW_INPUT_UNSET, 10, 20 }, true, 10 },
	{ { FW_INPUT_UNSET, 10, 20 }, false, 20 },
	{ { FW_INPUT_UNSET, FW_INPUT_UNSET, 20 }, true, 20 },
};

START_TEST(unset_time_limit_comes_from_the_partition)
{
	struct fw_priority_input input = { .time_limits = time_limits[_i].limits,
					   .has_multiple_partitions =
						   time_limits[_i].has_multiple_partitions };

	ck_assert_uint_eq(fw_get_job_time_limit(&input), time_limits[_i].expected);
}
END_TEST

START_TEST(tres_amount_prefers_the_allocation_and_ignores_energy)
{
	struct fw_tres_input tres = { .requested = 3, .allocated = 4 };

	ck_assert_uint_eq(fw_get_tres_amount(&tres), 3);
	tres.is_allocated = true;
	ck_assert_uint_eq(fw_get_tres_amount(&tres), 4);
	tres.is_energy = true;
	ck_assert_uint_eq(fw_get_tres_amount(&tres), 0);
}
END_TEST

START_TEST(priority_is_normalized_without_dividing_by_zero)
{
	ck_assert_double_eq(fw_normalize_priority(5, 20).normalized, 0.25);
	ck_assert_double_eq(fw_normalize_priority(0, 0).normalized, 0);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("job_input");

	tcase_add_test(tests, accrue_always_falls_back_to_the_submit_time);
	tcase_add_test(tests, cpu_count_prefers_the_total_and_then_the_maximum);
	tcase_add_loop_test(tests, unset_time_limit_comes_from_the_partition, 0,
			    ARRAY_LENGTH(time_limits));
	tcase_add_test(tests, tres_amount_prefers_the_allocation_and_ignores_energy);
	tcase_add_test(tests, priority_is_normalized_without_dividing_by_zero);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
