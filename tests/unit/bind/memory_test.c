#include "common/bind/memory.h"
#include "tests/unit/bind/topologies.h"
#include "tests/unit/support.h"

/* expected is nullptr for an error. */
static void assert_memory_nodes(struct fw_memory_request request, const char *expected)
{
	FW_SCOPED_SET hwloc_bitmap_t nodes = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	bool is_valid =
		fw_get_memory_nodes(&topology, &request, 0, topology.all_cpus, nodes, &error);
	struct fw_range_list actual = fw_format_ranges(nodes);

	ck_assert_pstr_eq(is_valid ? actual.chars : nullptr, expected);
}

START_TEST(a_numa_node_without_cpus_can_be_listed_but_is_not_local)
{
	load_topology("pack:2 [numa] [numa] core:2 pu:1");
	assert_memory_nodes((struct fw_memory_request){ FW_MEMORY_MAP, "1" }, "1");
	assert_memory_nodes((struct fw_memory_request){ FW_MEMORY_LOCAL }, "0,2");
}

START_TEST(a_numa_node_without_memory_or_in_a_gap_is_excluded_from_a_policy)
{
	load_topology("pack:3 [numa(indexes=0,1,8)] core:2 pu:1");
	hwloc_bitmap_clr(topology.memory_nodes, 0);
	assert_memory_nodes((struct fw_memory_request){ FW_MEMORY_LOCAL }, "1,8");
	assert_memory_nodes((struct fw_memory_request){ FW_MEMORY_LOCAL, .is_preference = true },
			    "1");
	assert_memory_nodes((struct fw_memory_request){ FW_MEMORY_MAP, "0" }, "none");
	assert_memory_nodes((struct fw_memory_request){ FW_MEMORY_MAP, "5" }, "none");
	assert_memory_nodes((struct fw_memory_request){ FW_MEMORY_MAP, "9" }, nullptr);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("memory_binding");

	tcase_add_test(tests, a_numa_node_without_cpus_can_be_listed_but_is_not_local);
	tcase_add_test(tests, a_numa_node_without_memory_or_in_a_gap_is_excluded_from_a_policy);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
