#include "common/memory/node/threshold.h"
#include "common/util/saturating_math.h"
#include "tests/unit/support.h"

static void assert_threshold_properties(struct fw_threshold threshold, struct fw_memory_usage usage)
{
	uint64_t unreclaimable = usage.total - usage.cache;
	bool is_exceeded = fw_get_exceeding_usage(threshold, usage);

	if (usage.resident > threshold.soft ||
	    unreclaimable >= fw_get_throttle_level(threshold.hard))
		ck_assert(is_exceeded);
	if (usage.resident <= threshold.soft && unreclaimable < threshold.hard.bytes / 100 * 94)
		ck_assert(!is_exceeded);
	if (usage.total <= fw_get_safe_level(threshold))
		ck_assert(!is_exceeded);
	threshold.is_enforced = false;
	ck_assert((fw_get_exceeding_usage(threshold, usage) != 0) ==
		  (usage.resident > threshold.soft));
}

START_TEST(a_threshold_ignores_the_cache_and_is_exceeded_before_the_throttle_stalls_the_job)
{
	uint64_t seed = (uint64_t)_i;

	for (int i = 0; i < 200; i++) {
		uint64_t limit = (128 * FW_MIB) << draw_random(&seed, 14);
		struct fw_hard_limit hard_limit = { limit, (uint32_t)fw_min(limit >> 32, 16) };
		struct fw_threshold threshold = { limit / 100 * (1 + draw_random(&seed, 99)),
						  hard_limit, true };
		struct fw_memory_usage usage = { .resident = limit / 100 * draw_random(&seed, 100),
						 .cache = limit / 100 * draw_random(&seed, 100) };

		usage.total =
			usage.resident + usage.cache + (limit / 1000 * draw_random(&seed, 100));
		assert_threshold_properties(threshold, usage);
		ck_assert_uint_ge(fw_get_throttle_level(hard_limit) + FW_MIB, limit / 100 * 96);
		ck_assert_uint_lt(fw_get_throttle_level(hard_limit), limit);
		ck_assert_uint_lt(fw_get_event_level(hard_limit, 0),
				  fw_get_warning_level(hard_limit));
		ck_assert_uint_gt(fw_get_event_level(hard_limit, FW_EVENT_LEVEL_COUNT - 1),
				  fw_get_warning_level(hard_limit));
	}
}

START_TEST(swapped_memory_counts_as_used)
{
	struct fw_threshold threshold = { 200 * FW_MIB, { 400 * FW_MIB, 1 }, true };
	struct fw_memory_usage usage = { 150 * FW_MIB, 60 * FW_MIB, .total = 150 * FW_MIB };

	ck_assert_uint_eq(fw_get_exceeding_usage(threshold, usage), 210 * FW_MIB);
}

START_TEST(the_throttle_starts_earlier_for_many_cpus_with_little_memory)
{
	ck_assert_uint_eq(fw_get_throttle_level((struct fw_hard_limit){ 300 * FW_MIB, 2 }),
			  288 * FW_MIB);
	ck_assert_uint_eq(fw_get_throttle_level((struct fw_hard_limit){ 300 * FW_MIB, 16 }),
			  236 * FW_MIB);
	ck_assert_uint_eq(fw_get_throttle_level((struct fw_hard_limit){ 80 * FW_MIB, 256 }),
			  60 * FW_MIB);
}

START_TEST(the_throttle_is_removed_only_for_a_large_cache_that_is_reused)
{
	struct fw_hard_limit limit = { 600 * FW_MIB, 1 };
	struct fw_memory_usage usage = { .cache = 570 * FW_MIB, .total = 576 * FW_MIB };

	ck_assert(!fw_is_cache_constrained(limit, usage));
	usage.refaulted = 20 * FW_MIB;
	ck_assert(fw_is_cache_constrained(limit, usage));
	usage.cache = 30 * FW_MIB;
	ck_assert(!fw_is_cache_constrained(limit, usage));
	usage.cache = usage.total = 300 * FW_MIB;
	ck_assert(!fw_is_cache_constrained(limit, usage));
}

START_TEST(the_poll_interval_grows_with_cost_and_the_event_interval_shrinks_near_the_limit)
{
	struct fw_memory_usage usage = { .resident = 390 * FW_MIB, .total = 400 * FW_MIB };

	ck_assert_int_eq(fw_get_poll_interval(1, 1), 1000);
	ck_assert_int_eq(fw_get_poll_interval(128, 0), 8960);
	ck_assert_int_eq(fw_get_poll_interval(128, 128), 32000);
	ck_assert_int_eq(fw_get_poll_interval(UINT32_MAX, UINT32_MAX), 60000);
	ck_assert_int_eq(
		fw_get_event_interval((struct fw_hard_limit){ 400 * FW_MIB, 1 }, usage, true), 100);
	ck_assert_int_eq(
		fw_get_event_interval((struct fw_hard_limit){ 400 * FW_MIB, 1 }, usage, false), 5);
	ck_assert_int_eq(
		fw_get_event_interval((struct fw_hard_limit){ 64000 * FW_MIB, 1 }, usage, false),
		1000);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("threshold");

	tcase_add_loop_test(
		tests,
		a_threshold_ignores_the_cache_and_is_exceeded_before_the_throttle_stalls_the_job, 0,
		SEED_COUNT);
	tcase_add_test(tests, swapped_memory_counts_as_used);
	tcase_add_test(tests, the_throttle_starts_earlier_for_many_cpus_with_little_memory);
	tcase_add_test(tests, the_throttle_is_removed_only_for_a_large_cache_that_is_reused);
	tcase_add_test(
		tests,
		the_poll_interval_grows_with_cost_and_the_event_interval_shrinks_near_the_limit);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
