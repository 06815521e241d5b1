#include "common/util/saturating_math.h"
#include "tests/unit/bind/steps.h"
#include "tests/unit/support.h"

/* Returns how many tasks of size CPUs must span groups at level. */
static uint32_t count_forced_spans(enum fw_level level, uint32_t size)
{
	FW_SCOPED_SET hwloc_bitmap_t groups = fw_get_groups(&topology, level, test_step.cpus);
	uint32_t capacity = 0;

	FW_FOR_EACH_INDEX (group, groups) {
		FW_SCOPED_SET hwloc_bitmap_t cpus = get_step_cpus_in(level, group);

		capacity += fw_count_members(cpus) / size;
	}
	return test_step.request.task_count -
	       (uint32_t)fw_min(capacity, test_step.request.task_count);
}

static uint32_t count_spans(enum fw_level level)
{
	uint32_t count = 0;

	for (uint32_t task = 0; task < test_step.request.task_count; task++)
		count += fw_count_groups(&topology, level, test_step.masks[task]) > 1;
	return count;
}

START_TEST(shares_are_equal_and_span_the_fewest_numa_nodes)
{
	uint64_t seed = (uint64_t)_i;

	load_random_topology(&seed);
	for (int i = 0; i < STEPS_PER_SEED; i++) {
		uint32_t threads = grid.threads_per_core;
		uint32_t idle_cores;
		uint32_t min_size;

		create_random_step(&seed);
		(void)plan_step(nullptr);
		idle_cores = assert_disjoint_and_sufficient();
		min_size = assert_equal_shares();
		if (test_step.request.task_count == 1)
			continue;
		if (test_step.request.cpus_per_task == 1) {
			ck_assert_uint_lt(idle_cores, test_step.request.task_count);
			ck_assert_uint_eq(count_spans(FW_NUMA),
					  count_forced_spans(FW_NUMA, min_size));
			ck_assert(!has_shared_core() || test_step.request.task_count * threads >
								fw_count_members(test_step.cpus));
			continue;
		}
		ck_assert_uint_eq(count_spans(FW_NUMA),
				  count_forced_spans(FW_NUMA, test_step.request.cpus_per_task));
		min_size = (uint32_t)fw_round_up(test_step.request.cpus_per_task, threads);
		if (!count_forced_spans(FW_CACHE, min_size) &&
		    !count_forced_spans(FW_NUMA, min_size))
			ck_assert(!count_spans(FW_CACHE) && !has_shared_core());
	}
}

START_TEST(a_multiple_of_the_numa_nodes_spans_none_and_leaves_no_core_idle)
{
	uint64_t seed = (uint64_t)_i;
	uint32_t node_count;

	load_random_topology(&seed);
	set_step_cpus(nullptr);
	node_count = fw_count_groups(&topology, FW_NUMA, test_step.cpus);
	for (int i = 0; i < STEPS_PER_SEED / 5; i++) {
		test_step.request = (struct fw_bind_request){
			.task_count = node_count *
				      (1 + draw_random(&seed, topology.cpu_count / node_count))
		};
		(void)plan_step(nullptr);
		ck_assert_uint_eq(assert_disjoint_and_sufficient(), 0);
		ck_assert_uint_eq(count_spans(FW_NUMA), 0);
	}
}

static const struct {
	const char *topology;
	const char *cpus;
	uint32_t task_count;
	uint32_t min_cpus;
	uint32_t idle_cores;
	uint32_t numa_spans;
} share_examples[] = {
	{ "pack:2 numa:2 core:4 pu:1", nullptr, 5, 3, 0, 1 },
	{ "pack:2 numa:4 core:8 pu:2", nullptr, 3, 42, 0, 3 },
	{ "pack:2 numa:4 core:8 pu:2", nullptr, 5, 24, 0, 5 },
	{ "pack:8 numa:1 core:72 pu:2", nullptr, 2, 576, 0, 2 },
	/* As under CoreSpecCount=4. */
	{ "pack:2 numa:2 core:16 pu:1", "0-29,32-61", 4, 14, 2, 0 },
};

START_TEST(shares_on_larger_nodes_equal_the_examples)
{
	load_topology(share_examples[_i].topology);
	set_step_cpus(share_examples[_i].cpus);
	test_step.request = (struct fw_bind_request){ share_examples[_i].task_count };
	ck_assert(plan_step(nullptr));
	ck_assert_uint_eq(assert_disjoint_and_sufficient(), share_examples[_i].idle_cores);
	ck_assert_uint_eq(assert_equal_shares(), share_examples[_i].min_cpus);
	ck_assert_uint_eq(count_spans(FW_NUMA), share_examples[_i].numa_spans);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("cpu_assignment");

	tcase_add_loop_test(tests, shares_are_equal_and_span_the_fewest_numa_nodes, 0, SEED_COUNT);
	tcase_add_loop_test(tests, a_multiple_of_the_numa_nodes_spans_none_and_leaves_no_core_idle,
			    0, SEED_COUNT);
	tcase_add_loop_test(tests, shares_on_larger_nodes_equal_the_examples, 0,
			    ARRAY_LENGTH(share_examples));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
