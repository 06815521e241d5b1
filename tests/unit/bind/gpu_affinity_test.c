#include "tests/unit/bind/steps.h"
#include "tests/unit/support.h"

static struct fw_gpu_rule create_random_gpus(uint64_t *seed, enum fw_gpu_rule_kind kind)
{
	uint32_t numa_nodes[8];

	for (size_t gpu = 0; gpu < ARRAY_LENGTH(numa_nodes); gpu++)
		numa_nodes[gpu] = draw_random(seed, fw_get_set_end(topology.numa_nodes));
	return create_gpus(kind, 1 + draw_random(seed, ARRAY_LENGTH(numa_nodes)), numa_nodes);
}

static uint32_t count_local_tasks(void)
{
	uint32_t count = 0;

	for (uint32_t task = 0; task < test_step.request.task_count; task++) {
		FW_SCOPED_SET hwloc_bitmap_t cpus =
			fw_get_local_cpus(&test_step.locality, test_step.selected_gpus[task]);

		count += hwloc_bitmap_isincluded(test_step.masks[task], cpus) != 0;
	}
	return count;
}

static uint32_t count_tasks_that_can_be_local(void)
{
	uint32_t count = 0;

	FW_FOR_EACH_INDEX (node, topology.numa_nodes) {
		FW_SCOPED_SET hwloc_bitmap_t cpus = get_step_cpus_in(FW_NUMA, node);
		uint32_t capacity = fw_count_members(cpus) / test_step.request.cpus_per_task;

		for (uint32_t task = 0; capacity && task < test_step.request.task_count; task++) {
			if (hwloc_bitmap_intersects(test_step.locality.cpus[__builtin_ctzll(
							    test_step.selected_gpus[task])],
						    cpus)) {
				count++;
				capacity--;
			}
		}
	}
	return count;
}

START_TEST(as_many_tasks_as_fit_are_local_to_their_mapped_gpu)
{
	uint64_t seed = (uint64_t)_i;

	load_random_topology(&seed);
	for (int i = 0; i < STEPS_PER_SEED; i++) {
		struct fw_gpu_rule rule = create_random_gpus(&seed, FW_GPUS_LISTED);
		FW_SCOPED_SETS hwloc_bitmap_t *listed = nullptr;

		create_random_step(&seed);
		rule.listed = listed = fw_create_sets(test_step.request.task_count);
		for (uint32_t task = 0; task < test_step.request.task_count; task++)
			hwloc_bitmap_set(listed[task], draw_random(&seed, rule.gpu_count));
		(void)plan_step(&rule);
		(void)assert_disjoint_and_sufficient();
		if (test_step.request.task_count > 1)
			ck_assert_uint_eq(count_local_tasks(), count_tasks_that_can_be_local());
		if (test_step.request.cpus_per_task > 1)
			(void)assert_equal_shares();
	}
}

START_TEST(masks_stay_disjoint_where_gpus_are_selected_by_cpus)
{
	uint64_t seed = (uint64_t)_i;

	load_random_topology(&seed);
	for (int i = 0; i < STEPS_PER_SEED / 5; i++) {
		struct fw_gpu_rule rule =
			create_random_gpus(&seed, draw_random(&seed, FW_GPUS_LISTED));

		create_random_step(&seed);
		rule.count = 1 + draw_random(&seed, 3);
		rule.selects_by_rank = draw_random(&seed, 2);
		(void)plan_step(&rule);
		(void)assert_disjoint_and_sufficient();
	}
}

static void add_random_options(uint64_t *seed)
{
	test_step.request.cpus_per_task = 1 + draw_random(seed, 2);
	test_step.request.unit = draw_random(seed, FW_BIND_SOCKETS);
	test_step.request.has_order = draw_random(seed, 2);
	test_step.request.order = test_step.request.has_order ? draw_random(seed, 3) : 0;
	test_step.request.threads_per_core = test_step.request.unit ? draw_random(seed, 2) : 0;
	test_step.request.tasks_per_core = draw_random(seed, 2);
	test_step.request.memory_mode = draw_random(seed, 2);
}

START_TEST(on_a_whole_node_each_task_is_local_under_any_unit_or_order)
{
	uint64_t seed = (uint64_t)_i;

	load_topology("pack:2 numa:4 l3:2 core:16 pu:2");
	set_step_cpus(nullptr);
	for (int i = 0; i < STEPS_PER_SEED; i++) {
		struct fw_gpu_rule rule =
			create_random_gpus(&seed, FW_GPUS_PER_TASK + draw_random(&seed, 2));
		FW_SCOPED_SETS hwloc_bitmap_t *without_gpus = nullptr;

		rule.count = rule.kind == FW_GPUS_SINGLE ? 1 + draw_random(&seed, 2) : 1;
		test_step.request =
			(struct fw_bind_request){ .task_count = rule.gpu_count * rule.count };
		if (i % 2)
			add_random_options(&seed);
		if (test_step.request.task_count == 1)
			continue;
		(void)plan_step(nullptr);
		without_gpus = test_step.masks;
		test_step.masks = nullptr;
		(void)plan_step(&rule);
		ck_assert_uint_eq(count_local_tasks(), test_step.request.task_count);
		ck_assert(test_step.request.tasks_per_core != 1 || !has_shared_core());
		for (uint32_t task = 0; test_step.request.unit == FW_BIND_THREADS &&
					task < test_step.request.task_count;
		     task++)
			ck_assert_uint_eq(fw_count_members(test_step.masks[task]),
					  fw_count_members(without_gpus[task]));
	}
}

START_TEST(a_task_whose_gpu_is_remote_gets_as_much_as_one_whose_gpu_is_local)
{
	struct fw_gpu_rule rule;
	FW_SCOPED_BUFFER struct fw_string_buffer actual = {};

	load_topology("pack:2 numa:1 core:16 pu:1");
	set_step_cpus("0-17");
	test_step.request = (struct fw_bind_request){ 3 };
	rule = create_gpus(FW_GPUS_ALL, 3, (uint32_t[]){ 1, 2, 0 });
	ck_assert(plan_step(&rule));
	append_mask_ranges(&actual, test_step.masks, test_step.request.task_count);
	ck_assert_str_eq(fw_get_string(&actual), "16-17 8-15 0-7");
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("gpu_affinity");

	tcase_add_loop_test(tests, as_many_tasks_as_fit_are_local_to_their_mapped_gpu, 0,
			    SEED_COUNT);
	tcase_add_loop_test(tests, masks_stay_disjoint_where_gpus_are_selected_by_cpus, 0,
			    SEED_COUNT);
	tcase_add_loop_test(tests, on_a_whole_node_each_task_is_local_under_any_unit_or_order, 0,
			    SEED_COUNT);
	tcase_add_test(tests, a_task_whose_gpu_is_remote_gets_as_much_as_one_whose_gpu_is_local);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
