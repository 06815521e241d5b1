#include "common/bind/cpu_bind.h"
#include "tests/unit/bind/topologies.h"
#include "tests/unit/support.h"

START_TEST(a_numa_node_without_cpus_gets_no_task)
{
	struct fw_bind_request request = { .task_count = 2, .mode = FW_BIND_RANK_LDOM };
	FW_SCOPED_SETS hwloc_bitmap_t *masks = fw_create_sets(2);
	struct fw_binding binding = { .masks = masks };
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	load_topology("pack:2 [numa] [numa] core:2 pu:1");
	fw_resolve_binding(&(struct fw_step){ &topology, &grid, topology.all_cpus, &request },
			   &binding, &error);
	ck_assert_int_eq(binding.kind, FW_BINDING_REFUSED);
	ck_assert_ptr_nonnull(
		strstr(fw_get_string(&error), "gives task 1 no NUMA node that has CPUs"));
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("cpu_bind");

	tcase_add_test(tests, a_numa_node_without_cpus_gets_no_task);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
