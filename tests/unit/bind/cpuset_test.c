#include "common/bind/cpuset.h"
#include "common/util/index_list.h"
#include "tests/unit/bind/topologies.h"
#include "tests/unit/support.h"

static const struct {
	struct fw_set_list list;
	const char *expected; /* for four tasks, or nullptr */
} lists[] = {
	{ { "1,0x10*2", false }, "1 16 16 1" },
	{ { "0x3, F0*3,0,1", true }, "0-1 4-7 4-7 4-7" },
	{ { "0*4000000000", true }, "none none none none" },
	{ { "1024,65535", false }, "1024 65535 1024 65535" },
	{ { "65536", false }, nullptr },
	{ { "1*0", false }, nullptr },
	{ { "a", false }, nullptr },
	{ { "0x", true }, nullptr },
	{ { "-1", true }, nullptr },
	{ { ",", true }, nullptr },
	{ { nullptr, false }, nullptr },
};

START_TEST(a_list_expands_repeat_counts_and_wraps_around)
{
	FW_SCOPED_SETS hwloc_bitmap_t *masks = fw_create_sets(4);
	FW_SCOPED_SET hwloc_bitmap_t listed = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	bool is_valid = fw_parse_set_list(lists[_i].list, 4, masks, listed, &error);
	FW_SCOPED_BUFFER struct fw_string_buffer actual = {};

	append_mask_ranges(&actual, masks, 4);
	ck_assert_pstr_eq(is_valid ? fw_get_string(&actual) : nullptr, lists[_i].expected);
	ck_assert(is_valid == !error.length);
	ck_assert(lists[_i].list.has_masks || fw_is_index_list(lists[_i].list.text) == is_valid);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("cpuset");

	tcase_add_loop_test(tests, a_list_expands_repeat_counts_and_wraps_around, 0,
			    ARRAY_LENGTH(lists));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
