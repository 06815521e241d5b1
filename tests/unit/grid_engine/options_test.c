#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/grid_engine/options.h"
#include "tests/unit/support.h"

/* Each script is prefix, repeat_count copies of repeated, and suffix. */
static const struct oversized_script {
	const char *prefix;
	const char *repeated;
	size_t repeat_count;
	const char *suffix;
	const char *expected_error;
} oversized_scripts[] = {
	{ "", "#$ -cwd\n", FW_GE_MAX_DIRECTIVES + 1, "", "there are more than 256 #$ lines" },
	{ "#$ -l ", "a,", FW_GE_MAX_LINE_BYTES, "", "a #$ line is longer than 4096 bytes" },
	{ "#$", " -V", FW_GE_MAX_LINE_TOKENS + 1, "", "a #$ line has more than 64 words" },
	{ "", "\n", FW_GE_MAX_SCRIPT_BYTES, "#$ -l h_vmem=1G", "" },
	{ "", "\n", FW_GE_MAX_SCRIPT_BYTES - 14, "#$ -l h_vmem=10G",
	  "a #$ line reaches past the script's first 256 KiB" },
};

START_TEST(parsing_is_bounded)
{
	const struct oversized_script *row = &oversized_scripts[_i];
	char *script = malloc(strlen(row->prefix) + (strlen(row->repeated) * row->repeat_count) +
			      strlen(row->suffix) + 1);
	char *end = stpcpy(script, row->prefix);
	struct fw_ge_options options = {};

	for (size_t i = 0; i < row->repeat_count; i++)
		end = stpcpy(end, row->repeated);
	(void)stpcpy(end, row->suffix);
	(void)fw_ge_parse_script(&options, fw_make_span(script));
	ck_assert_str_eq(fw_get_string(&options.error), row->expected_error);
	ck_assert_uint_eq(options.h_vmem, 0);
	fw_ge_free_options(&options);
	free(script);
}

START_TEST(messages_are_bounded_for_long_unique_names)
{
	struct fw_ge_options options = {};
	size_t length;
	char *script;
	FILE *stream = open_memstream(&script, &length);

	for (int i = 0; i < FW_GE_MAX_DIRECTIVES; i++)
		(void)fprintf(stream, "#$ -l x%d_%0300d=1 -j %0300d\n", i, i, i);
	ck_assert_int_eq(fclose(stream), 0);
	ck_assert(fw_ge_parse_header(&options, (struct fw_span){ script, length }));
	ck_assert_uint_gt(options.untranslated_names.length, FW_GE_MAX_MESSAGE_LENGTH / 2);
	ck_assert_uint_le(options.untranslated_names.length, FW_GE_MAX_MESSAGE_LENGTH);
	ck_assert_uint_gt(options.error.length, 0);
	ck_assert_uint_le(options.error.length, FW_GE_MAX_MESSAGE_LENGTH);
	ck_assert_str_eq(fw_get_string(&options.qsub_only_names), "-j");
	fw_ge_free_options(&options);
	free(script);
}

START_TEST(a_script_without_directives_allocates_nothing)
{
	struct fw_ge_options options = {};

	ck_assert(
		!fw_ge_parse_header(&options, fw_make_span("#!/bin/sh\n#$HOME/run\nls\n#$ -x\n")));
	ck_assert(!options.qsub_only_names.data && !options.untranslated_names.data &&
		  !options.error.data);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("grid_engine_options");

	tcase_add_loop_test(tests, parsing_is_bounded, 0, ARRAY_LENGTH(oversized_scripts));
	tcase_add_test(tests, messages_are_bounded_for_long_unique_names);
	tcase_add_test(tests, a_script_without_directives_allocates_nothing);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
