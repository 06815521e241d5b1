#include <string.h>

#include "common/feasibility/fit.h"
#include "common/feasibility/messages.h"
#include "tests/unit/cluster/clusters.h"
#include "tests/unit/support.h"

static constexpr int NODE_COUNT = 5;

/* Returns how many tasks of request fit on node, with task_gpus GPUs each. */
static uint32_t count_task_slots(const struct fw_node *node, const struct fw_request *request,
				 uint32_t task_gpus)
{
	uint32_t gpus = node->gres ? (uint32_t)(node->gres[4] - '0') : 0;
	uint32_t tasks = 0;

	while ((tasks + 1) * request->cpus_per_task <= node->cpus &&
	       (tasks + 1) * task_gpus <= gpus && request->memory_per_node <= node->memory &&
	       request->memory_per_cpu * request->cpus_per_task * (tasks + 1) <= node->memory)
		tasks++;
	return tasks;
}

/* The reference: tests every subset of nodes. */
static bool has_allocation(const struct fw_node *nodes, const struct fw_request *request,
			   uint32_t task_gpus)
{
	uint64_t required = request->required_nodes.words[0];

	for (uint64_t selection = 1; selection < 1 << NODE_COUNT; selection++) {
		uint32_t count = (uint32_t)__builtin_popcountll(selection);
		bool uses_each_node = true;
		uint32_t tasks = 0;

		for (int i = 0; i < NODE_COUNT; i++) {
			if (selection >> i & 1) {
				tasks += count_task_slots(&nodes[i], request, task_gpus);
				uses_each_node &=
					count_task_slots(&nodes[i], request, task_gpus) > 0;
			}
		}
		if (uses_each_node && tasks >= request->tasks && count >= request->min_nodes &&
		    count <= request->max_nodes && (selection & required) == required &&
		    !(selection & request->excluded_nodes.words[0]))
			return true;
	}
	return false;
}

static void generate_nodes(struct fw_node *nodes, uint64_t *state)
{
	struct fw_node node_types[2];

	for (int i = 0; i < 2; i++) {
		uint32_t cpus = 2 + draw_random(state, 15);

		node_types[i] = (struct fw_node){
			.name = "n",
			.cpus = cpus,
			.cores = cpus,
			.threads_per_core = 1,
			.memory = 1000 + draw_random(state, 20000),
			.gres = (const char *[]){ nullptr, "gpu:2", "gpu:4" }[draw_random(state, 3)]
		};
	}
	for (int i = 0; i < NODE_COUNT; i++)
		nodes[i] = node_types[draw_random(state, 2)];
}

static void generate_request(struct fw_request *request, uint64_t *state)
{
	request->min_nodes = 1 + draw_random(state, 4);
	request->max_nodes = request->min_nodes + draw_random(state, 3);
	request->tasks = request->min_nodes + draw_random(state, 12);
	request->cpus_per_task = 1 + draw_random(state, 4);
	*(draw_random(state, 2) ? &request->memory_per_cpu : &request->memory_per_node) =
		draw_random(state, 4000);
	request->gres_per_task = draw_random(state, 4) ? nullptr : "cpu=2,gres/gpu:1";
	request->required_nodes.words[0] = draw_random(state, 3) ? 0 : 1U << draw_random(state, 2);
	request->excluded_nodes.words[0] = draw_random(state, 3) ? 0 : draw_random(state, 8) << 2;
}

START_TEST(matches_exhaustive_search_on_two_node_types)
{
	uint64_t state = (uint64_t)_i;

	for (int iteration = 0; iteration < 200; iteration++) {
		struct fw_node nodes[NODE_COUNT];
		struct fw_node_table table = create_node_table(nodes, NODE_COUNT);
		struct fw_available_resources resources = { .node_table = &table,
							    .nodes = NODES(31),
							    .is_memory_consumable = true };
		struct fw_request request = { .required_nodes = NODES(0),
					      .excluded_nodes = NODES(0) };
		FW_SCOPED_BUFFER struct fw_string_buffer message = {};
		struct fw_fit_result fit;

		generate_nodes(nodes, &state);
		generate_request(&request, &state);
		fit = fw_check_fit(&request, &resources);
		ck_assert_int_eq(!fit.failure,
				 has_allocation(nodes, &request, request.gres_per_task != nullptr));
		if (!fit.failure)
			continue;
		fw_format_fit_failure(&message, &fit, &request, &resources, "", false);
		ck_assert_msg(strstr(fw_get_string(&message), "has ") ||
				      strstr(fw_get_string(&message), "have "),
			      "%s", fw_get_string(&message));
	}
}
END_TEST

START_TEST(counts_threads_of_reserved_cores)
{
	const struct fw_node node = { .name = "n", .cpus = 16, .cores = 8, .threads_per_core = 2 };
	struct fw_node_table table = create_node_table(&node, 1);
	struct fw_available_resources resources = { .node_table = &table,
						    .nodes = NODES(1),
						    .reserved_cores = &(uint32_t){ 3 } };

	ck_assert(!fw_check_fit(&(struct fw_request){ .tasks = 6 }, &resources).failure);
	ck_assert(fw_check_fit(&(struct fw_request){ .tasks = 7 }, &resources).failure);
	ck_assert(
		fw_check_fit(&(struct fw_request){ .tasks = 4, .threads_per_core = 1 }, &resources)
			.failure);
}
END_TEST

START_TEST(rejects_maximum_values_without_overflow)
{
	const struct fw_node node = { .name = "n",
				      .cpus = 8,
				      .cores = 8,
				      .threads_per_core = 1,
				      .memory = 100,
				      .gres = "gpu:2" };
	struct fw_node_table table = create_node_table(&node, 1);
	struct fw_available_resources resources = { .node_table = &table,
						    .nodes = NODES(1),
						    .is_memory_consumable = true };
	const struct fw_request requests[] = {
		{ .tasks = 1U << 31, .cpus_per_task = 2 },
		{ .cpus_per_task = 2, .memory_per_cpu = UINT64_C(1) << 63 },
		{ .tasks = 2, .gres_per_task = "gres/gpu:9223372036854775808" },
		{ .min_nodes = UINT32_MAX },
	};

	for (int i = 0; i < ARRAY_LENGTH(requests); i++)
		ck_assert(fw_check_fit(&requests[i], &resources).failure);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("fit");

	tcase_add_loop_test(tests, matches_exhaustive_search_on_two_node_types, 0, SEED_COUNT);
	tcase_add_test(tests, counts_threads_of_reserved_cores);
	tcase_add_test(tests, rejects_maximum_values_without_overflow);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
