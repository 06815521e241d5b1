#include "common/bind/cpu_bind.h"
#include "tests/unit/bind/topologies.h"
#include "tests/unit/support.h"

static struct fw_bind_request create_random_request(uint64_t *seed)
{
	return (struct fw_bind_request){
		.task_count = 1 + draw_random(seed, draw_random(seed, 2) ? 8 : topology.cpu_count),
		.cpus_per_task = draw_random(seed, 6),
		.unit = draw_random(seed, FW_BIND_LDOMS),
		.order = draw_random(seed, 3),
		.has_order = true,
		.threads_per_core = draw_random(seed, 4),
		.tasks_per_core = draw_random(seed, 3),
		.tasks_per_socket = draw_random(seed, 3),
		.overcommits = draw_random(seed, 2),
		.spec_thread_count = draw_random(seed, 4) ? 0 : draw_random(seed, 5),
	};
}

static hwloc_bitmap_t create_random_cpus(uint64_t *seed, uint32_t spec_thread_count)
{
	FW_SCOPED_SET hwloc_bitmap_t cores = fw_create_set();
	FW_SCOPED_SET hwloc_bitmap_t slots = nullptr;

	for (uint32_t count = 1 + draw_random(seed, grid.slot_count); count; count--)
		hwloc_bitmap_set(cores,
				 draw_random(seed, grid.socket_count * grid.cores_per_socket));
	slots = fw_get_core_slots(&grid, cores, spec_thread_count);
	return fw_get_slot_cpus(&grid, slots);
}

/* That they are also the masks of task/affinity is tested on real daemons. */
START_TEST(any_distribution_terminates_and_stays_within_the_step)
{
	uint64_t seed = (uint64_t)_i;

	load_random_topology(&seed);
	for (int i = 0; i < 50; i++) {
		struct fw_bind_request request = create_random_request(&seed);
		FW_SCOPED_SET hwloc_bitmap_t cpus =
			create_random_cpus(&seed, request.spec_thread_count);
		FW_SCOPED_SETS hwloc_bitmap_t *masks = fw_create_sets(request.task_count);
		struct fw_binding binding = { .masks = masks };
		FW_SCOPED_BUFFER struct fw_string_buffer error = {};

		if (hwloc_bitmap_iszero(cpus))
			continue;
		fw_resolve_binding(&(struct fw_step){ &topology, &grid, cpus, &request }, &binding,
				   &error);
		if (binding.kind == FW_BINDING_REFUSED) {
			ck_assert(error.length && !request.overcommits);
			continue;
		}
		for (uint32_t task = 0; task < request.task_count; task++)
			if (hwloc_bitmap_iszero(masks[task]) ||
			    !hwloc_bitmap_isincluded(masks[task], cpus))
				ck_abort_msg("task %u has %s", task,
					     fw_format_ranges(masks[task]).chars);
	}
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("distribution");

	tcase_add_loop_test(tests, any_distribution_terminates_and_stays_within_the_step, 0,
			    SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
