#include "common/cluster/node_set.h"
#include "tests/unit/support.h"

START_TEST(ignores_bits_beyond_size)
{
	struct fw_node_set borrowed = { (uint64_t[]){ 1, UINT64_MAX }, 66 };
	struct fw_node_set larger = fw_create_node_set(200);
	uint32_t node = 1;

	fw_copy_node_set(&larger, borrowed);
	ck_assert_uint_eq(fw_count_node_set(larger), 3);
	ck_assert(fw_find_next_node(larger, &node) && node == 64);
	ck_assert(!fw_has_node(borrowed, 66) && !fw_has_node(borrowed, 5000));
	fw_free_node_set(&larger);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("node_set");

	tcase_add_test(tests, ignores_bits_beyond_size);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
