#include "common/util/saturating_math.h"
#include "tests/unit/bind/steps.h"
#include "tests/unit/support.h"

#define BLOCK .order = FW_BIND_BLOCK, .has_order = true
static constexpr int NO_GPUS = -1;

/* GPUs 0 to 3 are on the NUMA nodes 3, 1, 0 and 2, and a step has one for each task. */
static const struct {
	const char *cpus;
	struct fw_bind_request request;
	int rule;
	const char *expected;
} small_node_examples[] = {
	{ "0-15", { 2 }, NO_GPUS, "0-3,8-11 4-7,12-15" },
	{ "0-15", { 3 }, NO_GPUS, "0-1,8-9 2-3,10-11 4-5,12-13" },
	{ "0-15", { 2, 4 }, NO_GPUS, "0-1,8-9 2-3,10-11" },
	{ "0-15", { 2, 6 }, NO_GPUS, "0-3,8-11 4-7,12-15" },
	{ "0-15", { 5, 3 }, NO_GPUS, "0-1,8 9,11,13 2-3,10 4-5,12 6-7,14" },
	{ "0-15", { 6 }, NO_GPUS, "0,8 1,9 2,10 3,11 4-5,12-13 6-7,14-15" },
	{ "1-4,9-12", { 2, 4 }, NO_GPUS, "1,4,9,12 2-3,10-11" },
	{ "0,8", { 3 }, NO_GPUS, "0,8 0,8 0,8" },
	{ "0-15", { 2, .is_interactive = true }, FW_GPUS_PER_TASK, "0-15 0-15" },
	{ "0-15", { 4 }, FW_GPUS_ALL, "6-7,14-15 2-3,10-11 0-1,8-9 4-5,12-13" },
	{ "0-15", { 2, BLOCK }, FW_GPUS_ALL, "6-7,14-15 2-3,10-11" },
	/* The cyclic order alternates the sockets, and the block order does not. */
	{ "0-15", { 4, .unit = FW_BIND_CORES }, FW_GPUS_PER_TASK, "2,10 6,14 0,8 4,12" },
	{ "0-15", { 4, 4, BLOCK }, FW_GPUS_PER_TASK, "2-3,10-11 0-1,8-9 6-7,14-15 4-5,12-13" },
	{ "0-15",
	  { 4, 2, .unit = FW_BIND_THREADS, .threads_per_core = 1 },
	  FW_GPUS_ALL,
	  "6-7 2-3 0-1 4-5" },
	{ "0-15", { 1, .unit = FW_BIND_THREADS }, FW_GPUS_ALL, "6" },
	{ "0-15", { 2, .unit = FW_BIND_SOCKETS }, FW_GPUS_ALL, "4-7,12-15 0-3,8-11" },
	{ "0-15", { 2, .unit = FW_BIND_LDOMS }, FW_GPUS_ALL, "6-7,14-15 2-3,10-11" },
	{ "0-15", { 2, .mode = FW_BIND_MAP_CPU, .list = "0,1" }, FW_GPUS_ALL, "0 1" },
	{ "0-15",
	  { 2, .unit = FW_BIND_THREADS, .memory_mode = FW_MEMORY_RANK },
	  FW_GPUS_ALL,
	  "0 4" },
};

START_TEST(masks_on_the_small_node_equal_the_examples)
{
	struct fw_gpu_rule rule;
	FW_SCOPED_BUFFER struct fw_string_buffer actual = {};

	load_topology(SMALL_NODE);
	set_step_cpus(small_node_examples[_i].cpus);
	test_step.request = small_node_examples[_i].request;
	rule = create_gpus(small_node_examples[_i].rule,
			   (uint32_t)fw_min(4, test_step.request.task_count),
			   (uint32_t[]){ 3, 1, 0, 2 });
	(void)plan_step(small_node_examples[_i].rule == NO_GPUS ? nullptr : &rule);
	append_mask_ranges(&actual, test_step.masks, test_step.request.task_count);
	ck_assert_str_eq(fw_get_string(&actual), small_node_examples[_i].expected);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("default_binding");

	tcase_add_loop_test(tests, masks_on_the_small_node_equal_the_examples, 0,
			    ARRAY_LENGTH(small_node_examples));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
