#include <string.h>

#include "common/priority/parameters.h"
#include "tests/unit/support.h"

static const struct {
	const char *list;
	uint32_t seconds;
	const char *expected_error;
} cases[] = {
	{ nullptr, 0, nullptr },
	{ " , ,", 0, nullptr },
	{ "calc_seconds=86400", 86400, nullptr },
	{ " CALC_Seconds = 05 \r", 5, nullptr },
	{ "calc_seconds=1,calc_seconds=2,", 2, nullptr },
	{ "calc_seconds", 0, "calc_seconds is \"\"; it must be a whole number from 1 to 86400" },
	{ "calc_seconds=0", 0, "is \"0\"" },
	{ "calc_seconds=-5", 0, "is \"-5\"" },
	{ "calc_seconds=1.5", 0, "is \"1.5\"" },
	{ "calc_seconds=86401", 0, "is \"86401\"" },
	{ "calc_seconds=18446744073709551621", 0, "is \"18446744073709551621\"" },
	{ "calc=1,calc_seconds=7,other", 7, "unknown key \"calc\"; the valid key is calc_seconds" },
};

START_TEST(valid_items_apply_and_the_first_invalid_one_is_reported)
{
	struct fw_priority_parameters parameters;
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	bool is_valid = fw_parse_priority_parameters(cases[_i].list, &parameters, &error);

	ck_assert_uint_eq(parameters.calc_seconds, cases[_i].seconds);
	ck_assert(is_valid == !cases[_i].expected_error);
	ck_assert_msg(is_valid || strstr(fw_get_string(&error), cases[_i].expected_error), "%s",
		      fw_get_string(&error));
}
END_TEST

START_TEST(error_for_a_long_key_names_the_valid_key)
{
	char list[5000] = "";
	struct fw_priority_parameters parameters;
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	memset(list, 'x', sizeof(list) - 1);
	ck_assert(!fw_parse_priority_parameters(list, &parameters, &error));
	ck_assert_ptr_nonnull(strstr(fw_get_string(&error), "the valid key is calc_seconds"));
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("parameters");

	tcase_add_loop_test(tests, valid_items_apply_and_the_first_invalid_one_is_reported, 0,
			    ARRAY_LENGTH(cases));
	tcase_add_test(tests, error_for_a_long_key_names_the_valid_key);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
