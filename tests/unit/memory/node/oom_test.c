#include "common/memory/node/oom.h"
#include "tests/unit/support.h"

static struct fw_oom_scope make_scope_at_limit(uint64_t mib)
{
	return (struct fw_oom_scope){ mib * FW_MIB, mib * FW_MIB, mib * FW_MIB };
}

/* Amounts are in MiB. */
static const struct {
	uint64_t node;
	uint64_t job;
	uint64_t step;
	struct fw_memory request;
	const char *expected;
} advice_cases[] = {
	{ 64000, 4096, 4096, {}, "peak was 4G. Ask for more next time, such as --mem=6G." },
	{ 3500, 3000, 3000, {}, "such as --mem=3500M." },
	{ 3500, 3500, 3500, {}, "3500M. n1 has no more memory to give" },
	{ 3500, 3200, 3200, { 200, FW_PER_CPU }, "such as --mem-per-cpu=218M." },
	{ 3500, 3488, 3488, { 218, FW_PER_CPU }, "n1 has no more memory to give" },
	{ 3500, 3000, 3000, { 750, FW_PER_GPU }, "such as --mem-per-gpu=875M." },
	{ 3500, 500, 100, {}, "for the step, such as --mem=150M." },
	{ 3500, 500, 400, { 100, FW_PER_CPU }, "for the step, such as --mem-per-cpu=125M." },
	{ 3500, 401, 400, { 100, FW_PER_CPU }, "The job has no more memory to give to the step." },
};

START_TEST(oom_advice_fits_the_node_or_the_job)
{
	struct fw_oom oom = { "Task 1",
			      "n1",
			      advice_cases[_i].node * FW_MIB,
			      .step = make_scope_at_limit(advice_cases[_i].step),
			      .job = make_scope_at_limit(advice_cases[_i].job),
			      .request = advice_cases[_i].request };
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	fw_format_oom(&message, &oom);
	ck_assert_msg(strstr(fw_get_string(&message), advice_cases[_i].expected), "%s",
		      fw_get_string(&message));
}

START_TEST(oom_advice_follows_the_limit_that_was_reached)
{
	struct fw_oom oom = { "Task 1", "n1", 64000 * FW_MIB, .step = make_scope_at_limit(1024),
			      .job = make_scope_at_limit(4096) };
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	oom.step.peak /= 2;
	fw_format_oom(&message, &oom);
	ck_assert_ptr_nonnull(strstr(fw_get_string(&message), "next time, such as --mem=6G."));
	oom.job.peak /= 2;
	fw_free_buffer(&message);
	fw_format_oom(&message, &oom);
	ck_assert_ptr_nonnull(
		strstr(fw_get_string(&message), "its peak was 2G. The node itself ran short"));
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("oom");

	tcase_add_loop_test(tests, oom_advice_fits_the_node_or_the_job, 0,
			    ARRAY_LENGTH(advice_cases));
	tcase_add_test(tests, oom_advice_follows_the_limit_that_was_reached);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
