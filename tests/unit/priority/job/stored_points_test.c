#include "common/priority/job/stored_points.h"
#include "tests/unit/support.h"

static const struct fw_priority_policy old_policy = {
	.weights = { [FW_FACTOR_AGE] = 100,
		     [FW_FACTOR_FAIRSHARE] = 100,
		     [FW_FACTOR_JOB_SIZE] = 100,
		     [FW_FACTOR_PARTITION] = 100,
		     [FW_FACTOR_QOS] = 100 },
	.max_age = 100,
	.size_relative_to_time = true,
};

static const struct fw_factor_points stored_points = { {
	[FW_FACTOR_AGE] = 25,
	[FW_FACTOR_FAIRSHARE] = 25,
	[FW_FACTOR_JOB_SIZE] = 25,
	[FW_FACTOR_PARTITION] = 25,
	[FW_FACTOR_QOS] = 25,
} };

static const struct {
	bool has_multiple_partitions;
	bool has_multiple_qos;
	uint32_t time_limit;
	double partition_points;
	double qos_points;
	double size_points;
} rows[] = {
	{ false, false, FW_INPUT_UNSET, 25, 25, 25 },
	{ false, true, FW_INPUT_UNSET, 25, 75, 25 },
	{ true, false, 1, 50, 25, 25 },
	{ true, true, FW_INPUT_UNSET, 50, 75, 12.5 },
};

START_TEST(only_row_specific_columns_are_recomputed)
{
	struct fw_scoring_context context = { &old_policy, 1000, 4, 32 };
	struct fw_factor_points columns = stored_points;
	struct fw_priority_input input = {
		.accrue_time = 1,
		.partition = { 0.5, 1 },
		.qos = { 0.75, 1 },
		.min_nodes = 1,
		.time_limits = { rows[_i].time_limit, 2, 9 },
		.has_multiple_partitions = rows[_i].has_multiple_partitions,
		.has_multiple_qos = rows[_i].has_multiple_qos,
	};

	fw_update_row_columns(&context, &input, &columns);
	ck_assert_double_eq(columns.values[FW_FACTOR_AGE], 25);
	ck_assert_double_eq(columns.values[FW_FACTOR_PARTITION], rows[_i].partition_points);
	ck_assert_double_eq(columns.values[FW_FACTOR_QOS], rows[_i].qos_points);
	ck_assert_double_eq(columns.values[FW_FACTOR_JOB_SIZE], rows[_i].size_points);
}
END_TEST

START_TEST(splitting_columns_reverses_merging_them)
{
	struct fw_priority_policy policy = old_policy;
	struct fw_scoring_context context = { &policy, 1000, 4, 32 };
	struct fw_priority_input input = { .accrue_time = 950,
					   .fairshare = 0.5,
					   .min_nodes = 1,
					   .time_limits.job = 2,
					   .nice = 3 };
	struct fw_factor_points expected;
	struct fw_factor_points actual;

	for (size_t id = 0; id < FW_FACTOR_COUNT; id++)
		policy.weights[id] = 100;
	actual = expected = fw_compute_points(&context, &input);
	fw_merge_sprio_columns(&actual);
	fw_split_sprio_columns(&context, &input, &actual);
	for (size_t id = 0; id < FW_FACTOR_COUNT; id++)
		ck_assert_double_eq_tol(actual.values[id], expected.values[id], 1e-9);
}
END_TEST

/* Returns 0 for each factor that has to be recomputed. */
static struct fw_factor_points rescale_stored_points(const struct fw_policy_change *change,
						     time_t accrue_time)
{
	struct fw_factor_points points = {};

	fw_rescale_points(change, &(struct fw_priority_input){ .accrue_time = accrue_time },
			  &stored_points, &points);
	return points;
}

START_TEST(new_weights_scale_the_stored_points)
{
	struct fw_priority_policy policy = old_policy;
	struct fw_policy_change change = { &old_policy, &policy, .has_old_points = true };
	struct fw_factor_points points;

	policy.weights[FW_FACTOR_FAIRSHARE] = 200;
	policy.weights[FW_FACTOR_PARTITION] = 400;
	policy.favor_small = true;
	points = rescale_stored_points(&change, 1);
	ck_assert_double_eq(points.values[FW_FACTOR_AGE], 25);
	ck_assert_double_eq(points.values[FW_FACTOR_FAIRSHARE], 50);
	ck_assert_double_eq(points.values[FW_FACTOR_PARTITION], 100);
	ck_assert_double_eq(points.values[FW_FACTOR_JOB_SIZE], 75);
	ck_assert_double_eq(rescale_stored_points(&change, 0).values[FW_FACTOR_AGE], 0);
	ck_assert_uint_eq(fw_get_rescore_inputs(&change),
			  FW_INPUT_QOS | FW_INPUT_SITE_FACTOR | FW_INPUT_NICE);
}
END_TEST

START_TEST(new_formulas_require_their_inputs)
{
	struct fw_priority_policy policy = old_policy;
	struct fw_policy_change change = { &old_policy, &policy, .changes_fairshare = true,
					   .has_old_points = true };
	struct fw_factor_points points;

	policy.weights[FW_FACTOR_ASSOC] = 1;
	policy.max_age = 50;
	policy.size_relative_to_time = false;
	policy.is_raw[FW_FACTOR_PARTITION] = true;
	points = rescale_stored_points(&change, 1);
	for (size_t id = 0; id < FW_FACTOR_COUNT; id++)
		ck_assert_double_eq(points.values[id], 0);
	ck_assert_uint_eq(fw_get_rescore_inputs(&change),
			  FW_INPUT_ACCRUE_TIME | FW_INPUT_FAIRSHARE | FW_INPUT_ASSOC |
				  FW_INPUT_PARTITION | FW_INPUT_QOS | FW_INPUT_SIZE |
				  FW_INPUT_SITE_FACTOR | FW_INPUT_NICE);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("stored_points");

	tcase_add_loop_test(tests, only_row_specific_columns_are_recomputed, 0, ARRAY_LENGTH(rows));
	tcase_add_test(tests, splitting_columns_reverses_merging_them);
	tcase_add_test(tests, new_weights_scale_the_stored_points);
	tcase_add_test(tests, new_formulas_require_their_inputs);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
