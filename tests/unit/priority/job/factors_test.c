#include <math.h>

#include "common/priority/job/factors.h"
#include "tests/unit/support.h"

static const struct fw_tres_input tres_inputs[] = { { .requested = 4, .partition_total = 16 },
						    { .requested = 1 } };
static const double tres_weights[] = { 700, 9 };

static const struct fw_priority_input job = {
	.accrue_time = 975,
	.fairshare = 0.5,
	.assoc = { 0.25, 2 },
	.partition = { 0.5, 3 },
	.qos = { 0.75, 4 },
	.min_nodes = 1,
	.total_cpus = 24,
	.time_limits.job = 3,
	.site_factor = -2,
	.nice = 5,
	.tres = tres_inputs,
};

static const struct fw_priority_policy default_policy = {
	.weights = { [FW_FACTOR_AGE] = 100,
		     [FW_FACTOR_ASSOC] = 200,
		     [FW_FACTOR_FAIRSHARE] = 300,
		     [FW_FACTOR_JOB_SIZE] = 400,
		     [FW_FACTOR_PARTITION] = 500,
		     [FW_FACTOR_QOS] = 600 },
	.tres_weights = tres_weights,
	.tres_weight_count = 2,
	.max_age = 100,
};

static struct fw_scoring_context create_context(const struct fw_priority_policy *policy)
{
	return (struct fw_scoring_context){
		.policy = policy, .now = 1000, .cluster_nodes = 4, .cluster_cpus = 32
	};
}

static struct fw_factor_points compute_points(const struct fw_priority_policy *policy,
					      const struct fw_priority_input *input)
{
	struct fw_scoring_context context = create_context(policy);

	return fw_compute_points(&context, input);
}

START_TEST(each_factor_uses_its_own_weight)
{
	struct fw_priority_policy policy = default_policy;
	struct fw_factor_points points = compute_points(&policy, &job);

	ck_assert_double_eq(points.values[FW_FACTOR_AGE], 25);
	ck_assert_double_eq(points.values[FW_FACTOR_ASSOC], 50);
	ck_assert_double_eq(points.values[FW_FACTOR_FAIRSHARE], 150);
	ck_assert_double_eq(points.values[FW_FACTOR_JOB_SIZE], 200);
	ck_assert_double_eq(points.values[FW_FACTOR_PARTITION], 250);
	ck_assert_double_eq(points.values[FW_FACTOR_QOS], 450);
	ck_assert_double_eq(points.values[FW_FACTOR_TRES], 175);
	ck_assert_uint_eq(fw_sum_priority(&points), 1293);
}
END_TEST

START_TEST(raw_flags_skip_normalization)
{
	struct fw_priority_policy policy = default_policy;
	struct fw_factor_points points;

	policy.is_raw[FW_FACTOR_ASSOC] = policy.is_raw[FW_FACTOR_PARTITION] = true;
	policy.is_raw[FW_FACTOR_QOS] = policy.is_raw[FW_FACTOR_TRES] = true;
	points = compute_points(&policy, &job);
	ck_assert_double_eq(points.values[FW_FACTOR_ASSOC], 400);
	ck_assert_double_eq(points.values[FW_FACTOR_PARTITION], 1500);
	ck_assert_double_eq(points.values[FW_FACTOR_QOS], 2400);
	ck_assert_double_eq(points.values[FW_FACTOR_TRES], 2809);
}
END_TEST

static const struct {
	time_t accrue_time;
	uint32_t max_age;
	double points;
} ages[] = { { 0, 100, 0 }, { 2000, 100, 0 }, { 950, 100, 50 }, { 1, 100, 100 }, { 1000, 0, 100 } };

START_TEST(age_is_clamped_between_zero_and_its_weight)
{
	struct fw_priority_policy policy = default_policy;
	struct fw_priority_input input = { .accrue_time = ages[_i].accrue_time,
					   .tres = tres_inputs };

	policy.max_age = ages[_i].max_age;
	ck_assert_double_eq(compute_points(&policy, &input).values[FW_FACTOR_AGE], ages[_i].points);
}
END_TEST

static const struct {
	double points;
	uint32_t nodes;
	uint32_t cpus;
	uint32_t minutes;
	bool favor_small;
	bool is_relative_to_time;
} sizes[] = {
	{ 100, 1, 0, 1, false, false }, { 400, 9, 99, 1, false, false },
	{ 325, 1, 4, 1, true, false },	{ 150, 1, 33, 1, true, false },
	{ 0, 5, 33, 1, true, false },	{ 50, 2, 1, 4, false, true },
	{ 100, 1, 32, 4, false, true }, { 300, 1, 32, 4, true, true },
	{ 100, 1, 1, 0, false, true },
};

START_TEST(size_follows_its_flags_and_never_wraps)
{
	struct fw_priority_policy policy = default_policy;
	struct fw_priority_input input = { .min_nodes = sizes[_i].nodes,
					   .total_cpus = sizes[_i].cpus,
					   .time_limits.job = sizes[_i].minutes,
					   .tres = tres_inputs };

	policy.favor_small = sizes[_i].favor_small;
	policy.size_relative_to_time = sizes[_i].is_relative_to_time;
	ck_assert_double_eq(compute_points(&policy, &input).values[FW_FACTOR_JOB_SIZE],
			    sizes[_i].points);
	ck_assert_double_eq(
		fw_compute_points(&(struct fw_scoring_context){ .policy = &policy }, &input)
			.values[FW_FACTOR_JOB_SIZE],
		0);
}
END_TEST

START_TEST(priority_is_never_zero_and_never_overflows)
{
	ck_assert_uint_eq(
		fw_sum_priority(&(struct fw_factor_points){ .values[FW_FACTOR_NICE] = -INT32_MAX }),
		1);
	ck_assert_uint_eq(
		fw_sum_priority(&(struct fw_factor_points){ .values[FW_FACTOR_AGE] = 2.99 }), 2);
	ck_assert_uint_eq(
		fw_sum_priority(&(struct fw_factor_points){ .values[FW_FACTOR_TRES] = 1e30 }),
		UINT32_MAX);
	ck_assert_uint_eq(
		fw_sum_priority(&(struct fw_factor_points){ .values[FW_FACTOR_TRES] = NAN }), 1);
	ck_assert_uint_eq(fw_sum_priority(&(struct fw_factor_points){
				  .values[FW_FACTOR_SITE] = INT32_MAX,
				  .values[FW_FACTOR_NICE] = -(double)INT32_MIN }),
			  UINT32_MAX);
}
END_TEST

START_TEST(each_row_is_complete_and_agrees_with_the_unrolled_loop)
{
	const struct fw_factor *factor = fw_get_factor((enum fw_factor_id)_i);
	struct fw_scoring_context context = create_context(&default_policy);

	ck_assert(factor->name && factor->log_key && factor->describe_input && factor->inputs);
	ck_assert_int_eq(fw_get_factor(factor->sprio_column)->sprio_column, factor->sprio_column);
	ck_assert_double_eq(fw_compute_factor_points(&context, &job, (enum fw_factor_id)_i),
			    fw_compute_points(&context, &job).values[_i]);
}
END_TEST

START_TEST(factors_are_displayed_once_each_in_display_order)
{
	bool is_displayed[FW_FACTOR_COUNT] = {};
	uint8_t previous_order = 0;

	for (size_t i = 0; i < FW_FACTOR_COUNT; i++) {
		enum fw_factor_id id = fw_get_displayed_factor(i);

		ck_assert(!is_displayed[id]);
		ck_assert_uint_ge(fw_get_factor(id)->display_order, previous_order);
		is_displayed[id] = true;
		previous_order = fw_get_factor(id)->display_order;
	}
}
END_TEST

static const struct {
	enum fw_factor_id id;
	const char *expected;
} descriptions[] = {
	{ FW_FACTOR_AGE, "25 seconds of 2 minutes" },
	{ FW_FACTOR_ASSOC, "lab, priority 2" },
	{ FW_FACTOR_FAIRSHARE, "factor 0.500 in lab" },
	{ FW_FACTOR_JOB_SIZE, "1 node, 24 CPUs; large wins" },
	{ FW_FACTOR_PARTITION, "main, priority 3" },
	{ FW_FACTOR_QOS, "none" },
	{ FW_FACTOR_TRES, "cpu=4,gres/gpu=1" },
	{ FW_FACTOR_SITE, "set by the site" },
	{ FW_FACTOR_NICE, "--nice=5" },
};

START_TEST(each_factor_describes_its_input)
{
	enum fw_factor_id id = descriptions[_i].id;
	struct fw_scoring_context context = create_context(&default_policy);
	FW_SCOPED_BUFFER struct fw_string_buffer buffer = {};
	const struct fw_factor_description description = {
		.context = &context,
		.input = &job,
		.points = fw_compute_factor_points(&context, &job, id),
		.account = "lab",
		.partition = "main",
		.tres_names = (const char *[]){ "cpu", "gres/gpu" },
		.unknown_inputs = FW_INPUT_QOS,
	};

	fw_get_factor(id)->describe_input(&buffer, &description);
	ck_assert_str_eq(fw_get_string(&buffer), descriptions[_i].expected);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("factors");

	tcase_add_test(tests, each_factor_uses_its_own_weight);
	tcase_add_test(tests, raw_flags_skip_normalization);
	tcase_add_loop_test(tests, age_is_clamped_between_zero_and_its_weight, 0,
			    ARRAY_LENGTH(ages));
	tcase_add_loop_test(tests, size_follows_its_flags_and_never_wraps, 0, ARRAY_LENGTH(sizes));
	tcase_add_test(tests, priority_is_never_zero_and_never_overflows);
	tcase_add_loop_test(tests, each_row_is_complete_and_agrees_with_the_unrolled_loop, 0,
			    FW_FACTOR_COUNT);
	tcase_add_test(tests, factors_are_displayed_once_each_in_display_order);
	tcase_add_loop_test(tests, each_factor_describes_its_input, 0, ARRAY_LENGTH(descriptions));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
