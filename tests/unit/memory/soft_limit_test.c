#include "common/memory/soft_limit.h"
#include "tests/unit/support.h"

static const char *const invalid_limits[] = { "",
					      "G",
					      ".",
					      "-1",
					      "1e3",
					      "4X",
					      "4GG",
					      "1,5G",
					      "99999999999T",
					      "99999999999999999999999",
					      "000000000000000000000000000000001",
					      "100%",
					      "0%",
					      "1.5%" };

START_TEST(invalid_soft_limits_are_rejected)
{
	ck_assert(!fw_parse_node_soft_limit(fw_make_span(invalid_limits[_i]),
					    &(struct fw_node_soft_limit){}));
}

START_TEST(percentage_is_relative_to_the_hard_limit)
{
	struct fw_node_soft_limit soft;

	ck_assert(fw_parse_node_soft_limit(fw_make_span("90%"), &soft));
	ck_assert_uint_eq(fw_resolve_node_soft_limit(soft, 1000), 900);
	ck_assert(fw_parse_node_soft_limit(fw_make_span("None"), &soft));
	ck_assert_uint_eq(fw_resolve_node_soft_limit(soft, 1000), 0);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("soft_limit");

	tcase_add_loop_test(tests, invalid_soft_limits_are_rejected, 0,
			    ARRAY_LENGTH(invalid_limits));
	tcase_add_test(tests, percentage_is_relative_to_the_hard_limit);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
