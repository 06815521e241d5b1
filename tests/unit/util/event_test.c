#include <string.h>

#include "common/util/event.h"
#include "tests/unit/support.h"

START_TEST(a_log_field_is_one_token_whatever_its_value)
{
	char quotes[2000];
	FW_SCOPED_BUFFER struct fw_string_buffer line = {};

	fw_format_log_field(&line, "name", fw_make_span("a user=root \"\\\n%n"));
	ck_assert_str_eq(fw_get_string(&line), " name=\"a user=root \\\"\\\\?%n\"");
	fw_format_log_field(
		&line, "long",
		(struct fw_span){ memset(quotes, '"', sizeof(quotes)), sizeof(quotes) });
	ck_assert_str_eq(&fw_get_string(&line)[line.length - 3], "\\\"\"");
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("event");

	tcase_add_test(tests, a_log_field_is_one_token_whatever_its_value);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
