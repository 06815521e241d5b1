#include "common/config/node_list.h"
#include "common/util/span.h"
#include "common/util/string_buffer.h"
#include "tests/unit/support.h"

static const struct {
	const char *list;
	uint64_t count;
	const char *members;
	const char *non_members;
} node_lists[] = {
	{ "n1", 1, "n1,N1", "n,n10,n01" },
	{ "gpu[08-10,3],big1 x", 6, "gpu08,gpu10,gpu3,big1,x", "gpu8,gpu03,gpu010,gpu11,gpu" },
	{ "n[9-100]", 92, "n9,n10,n100", "n09,n8,n101,n1000,n9x" },
	{ "r[1-2]n[0-3]-ib", 8, "r2n0-ib,r1n3-IB", "r2n0,r3n0-ib" },
	{ "n1[1-12][5-6]", 24, "n115,n1126", "n1136,n11" },
};

START_TEST(a_node_list_is_counted_and_matched)
{
	const char *lists[] = { node_lists[_i].non_members, node_lists[_i].members };

	ck_assert_uint_eq(fw_count_node_names(node_lists[_i].list), node_lists[_i].count);
	for (int is_member = 0; is_member < 2; is_member++) {
		for (struct fw_span name; fw_read_list_item(&lists[is_member], &name);) {
			FW_SCOPED_BUFFER struct fw_string_buffer text = {};

			fw_append_format(&text, "%.*s", FW_QUOTE(name));
			ck_assert_msg(fw_node_list_contains(node_lists[_i].list,
							    fw_get_string(&text)) == is_member,
				      "%s", fw_get_string(&text));
		}
	}
}

static const char *const malformed_node_lists[] = { "",	     ",",    "n[]",    "n[2-1]", "n1]",
						    "n[1,]", "n[a]", "n[[1]]", "a,n[1" };

START_TEST(a_malformed_node_list_has_no_names)
{
	ck_assert_uint_eq(fw_count_node_names(malformed_node_lists[_i]), 0);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("config_node_list");

	tcase_add_loop_test(tests, a_node_list_is_counted_and_matched, 0, ARRAY_LENGTH(node_lists));
	tcase_add_loop_test(tests, a_malformed_node_list_has_no_names, 0,
			    ARRAY_LENGTH(malformed_node_lists));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
