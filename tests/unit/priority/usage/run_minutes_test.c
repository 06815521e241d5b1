#include "common/priority/usage/run_minutes.h"
#include "tests/unit/priority/usage/fake_store.h"
#include "tests/unit/support.h"

START_TEST(a_job_counts_with_the_remainder_of_its_time_limit)
{
	ck_assert_uint_eq(fw_get_remaining_run_seconds(10, 0, 1), 600);
	ck_assert_uint_eq(fw_get_remaining_run_seconds(10, 101, 0.5), 250);
	ck_assert_uint_eq(fw_get_remaining_run_seconds(10, 700, 2), 0);
	ck_assert_uint_eq(fw_get_remaining_run_seconds(10, 5, 0), 0);
	ck_assert_uint_eq(fw_get_remaining_run_seconds(UINT32_MAX, 0, 1e300), INT64_MAX);
}
END_TEST

static const struct fw_job_allocation allocation = { 1, (uint64_t[]){ 4, 0 }, TRES_COUNT };

static struct fake_store fake;

static struct fw_job_view view_ten_minute_job(struct fake_assoc *assoc)
{
	return (struct fw_job_view){ nullptr, assoc, &fake.qos[NORMAL_QOS],
				     &fake.qos[PARTITION_QOS], 10 };
}

static void assert_qos_run_seconds(enum qos_index qos, uint64_t expected)
{
	for (size_t i = 0; i < FW_MAX_QOS_RUN_SECONDS_ARRAYS; i++)
		ck_assert_uint_eq(fake.qos[qos].run_seconds[i][0], expected);
}

static void assert_no_run_seconds(void)
{
	for (int i = 0; i < ASSOC_COUNT; i++)
		ck_assert_uint_eq(fake.assocs[i].run_seconds[0], 0);
	for (int i = 0; i < QOS_COUNT; i++)
		assert_qos_run_seconds(i, 0);
}

/* _i is the scope. */
START_TEST(a_job_is_added_to_the_counters_in_scope_and_to_no_others)
{
	struct fw_job_view job = view_ten_minute_job(&fake.assocs[ALICE]);
	uint64_t expected = (uint64_t)4 * 500 * 2;

	init_fake_store(&fake);
	fake.qos[NORMAL_QOS].usage_factor = 2;
	fw_add_run_minutes(&fake.store, _i, &job, &allocation, 100);
	for (int i = 0; i < ASSOC_COUNT; i++) {
		ck_assert_uint_eq(fake.assocs[i].run_seconds[0],
				  i <= ALICE && (_i & FW_RUN_MINUTES_ASSOCS) ? expected : 0);
		ck_assert_uint_eq(fake.assocs[i].run_seconds[1], 0);
	}
	assert_qos_run_seconds(NORMAL_QOS, _i & FW_RUN_MINUTES_JOB_QOS ? expected : 0);
	assert_qos_run_seconds(PARTITION_QOS, _i & FW_RUN_MINUTES_PARTITION_QOS ? expected : 0);
	assert_qos_run_seconds(HIGH_QOS, 0);
}
END_TEST

START_TEST(a_job_without_an_association_counts_nowhere)
{
	struct fw_job_view job = view_ten_minute_job(nullptr);

	init_fake_store(&fake);
	fw_add_run_minutes(&fake.store, FW_RUN_MINUTES_ALL, &job, &allocation, 0);
	assert_no_run_seconds();
}
END_TEST

START_TEST(a_subtraction_saturates_at_zero)
{
	struct fw_job_view job = view_ten_minute_job(&fake.assocs[BOB]);

	init_fake_store(&fake);
	fw_add_run_minutes(&fake.store, FW_RUN_MINUTES_ALL, &job, &allocation, 100);
	fw_subtract_run_minutes(&fake.store, FW_RUN_MINUTES_ALL, &job, &allocation, 0);
	assert_no_run_seconds();
}
END_TEST

START_TEST(subtracting_a_job_leaves_exactly_the_run_seconds_of_the_others)
{
	uint64_t seed = (uint64_t)_i;
	struct fw_job_view jobs[20];
	int64_t elapsed_seconds[ARRAY_LENGTH(jobs)];
	uint64_t previous_totals[ARRAY_LENGTH(jobs)];
	const uint64_t *total = fake.assocs[ROOT_ACCOUNT].run_seconds;

	init_fake_store(&fake);
	fake.qos[NORMAL_QOS].usage_factor = (1 + draw_random(&seed, 50)) / 7.0;
	for (int i = 0; i < ARRAY_LENGTH(jobs); i++) {
		jobs[i] = view_ten_minute_job(&fake.assocs[ALICE + draw_random(&seed, 3)]);
		elapsed_seconds[i] = draw_random(&seed, 700);
		previous_totals[i] = *total;
		fw_add_run_minutes(&fake.store, FW_RUN_MINUTES_ALL, &jobs[i], &allocation,
				   elapsed_seconds[i]);
	}
	ck_assert_uint_gt(*total, 0);
	for (int i = ARRAY_LENGTH(jobs) - 1; i >= 0; i--) {
		fw_subtract_run_minutes(&fake.store, FW_RUN_MINUTES_ALL, &jobs[i], &allocation,
					elapsed_seconds[i]);
		ck_assert_uint_eq(*total, previous_totals[i]);
	}
	assert_no_run_seconds();
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("run_minutes");

	tcase_add_test(tests, a_job_counts_with_the_remainder_of_its_time_limit);
	tcase_add_loop_test(tests, a_job_is_added_to_the_counters_in_scope_and_to_no_others, 0,
			    FW_RUN_MINUTES_ALL + 1);
	tcase_add_test(tests, a_job_without_an_association_counts_nowhere);
	tcase_add_test(tests, a_subtraction_saturates_at_zero);
	tcase_add_loop_test(tests, subtracting_a_job_leaves_exactly_the_run_seconds_of_the_others,
			    0, SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
