#include "common/util/string_buffer.h"

#include "tests/unit/support.h"

START_TEST(control_characters_are_replaced)
{
	FW_SCOPED_BUFFER struct fw_string_buffer buffer = {};

	fw_append_format(&buffer, "%s", "a\nb\033");
	ck_assert_str_eq(fw_get_string(&buffer), "a?b?");
}

/* The lengths lie around the first capacity. */
START_TEST(no_append_is_truncated)
{
	FW_SCOPED_BUFFER struct fw_string_buffer buffer = {};

	fw_append_format(&buffer, "%*s", _i, "x");
	fw_append_format(&buffer, "%5000s", "y");
	fw_append_format(&buffer, "end");
	ck_assert_uint_eq(strlen(fw_get_string(&buffer)), (size_t)_i + 5003);
	ck_assert_int_eq(buffer.data[_i - 1], 'x');
	ck_assert_str_eq(&buffer.data[_i + 4999], "yend");
}

START_TEST(sentences_are_separated_by_one_space)
{
	struct fw_string_buffer buffer = {};

	fw_append_sentence(&buffer, "One.");
	fw_append_sentence(&buffer, "Two.");
	ck_assert_str_eq(fw_get_string(&buffer), "One. Two.");
	fw_free_buffer(&buffer);
	ck_assert_str_eq(fw_get_string(&buffer), "");
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("string_buffer");

	tcase_add_test(tests, control_characters_are_replaced);
	tcase_add_loop_test(tests, no_append_is_truncated, 253, 259);
	tcase_add_test(tests, sentences_are_separated_by_one_space);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
