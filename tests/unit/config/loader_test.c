#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/config/rules.h"
#include "tests/unit/config/config_host.h"
#include "tests/unit/support.h"

static struct test_config config;

static void free_fixture(void)
{
	free_test_config(&config);
}

static uint64_t get_max_per_node(uid_t uid)
{
	struct fw_job job = { .owner = { uid, "lab,root" } };

	return fw_get_memory_rule(&config.index, &job, "main", true).max_memory[FW_PER_NODE];
}

static void assert_one_error(const char *expected)
{
	ck_assert_uint_eq(config.error_count, 1);
	ck_assert_uint_eq(config.reported_count, 1);
	ck_assert_msg(strstr(fw_get_string(&config.errors[0]), expected), "%s",
		      fw_get_string(&config.errors[0]));
}

/* Returns head, then count copies of item in which a '@' is the copy's number, then tail. */
static char *generate_text(const char *head, const char *item, size_t count, const char *tail)
{
	const char *placeholder = strchr(item, '@');
	char *text;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	(void)fputs(head, stream);
	for (size_t i = 0; i < count; i++) {
		if (placeholder)
			(void)fprintf(stream, "%.*s%zu", (int)(placeholder - item), item, i);
		(void)fputs(placeholder ? placeholder + 1 : item, stream);
	}
	(void)fputs(tail, stream);
	ck_assert(!fclose(stream));
	return text;
}

static void load_generated(const char *head, const char *item, size_t count, const char *tail)
{
	char *text = generate_text(head, item, count, tail);

	free_fixture();
	load_test_config(&config, text);
	free(text);
}

static const char *const equivalent_files[] = {
	"Partition=main MaxMemPerNode=2G",
	"PartitionName=main MaxMemPerNode=2048\n",
	"# Rules\r\n\r\n  partition = MAIN  maxmempernode = 2gb \\\r\n\tzeromem=Refuse # no\r\n",
	"\xEF\xBB\xBFPartition=main\xC2\xA0MaxMemPerNode=2G\xC2\xA0",
	"# Rules\rACCOUNT=\"Lab\" MaxMemPerNode=\"2 G\"\r",
	"Partition=main \\  # comment\n MaxMem\\\nPerNode=2G \\",
	"Partition=ma\\in MaxMemPerNode=2G# comment \\\nQOS=other MaxMemPerNode=1G",
	"Partition=main MaxMemPerNode=1G MaxMemPerNode=2G",
	"Partition=main MaxMemPerNode=1G\nPartition=Main MaxMemPerNode=2G\nPartition=main",
	"Partition=\"big, main,\" MaxMemPerNode=2G ExemptUsers=\"\"",
	"Account=lab MaxMemPerNode=2G Partition=main QOS=default",
	"Partition=main MaxMemPerNode=2G Message=a\\\\\nQOS=other MaxMemPerNode=1G",
};

START_TEST(each_spelling_gives_the_same_limit)
{
	load_test_config(&config, equivalent_files[_i]);
	ck_assert_msg(!config.error_count, "%s", fw_get_string(&config.errors[0]));
	ck_assert_uint_eq(get_max_per_node(1), 2048);
}

#define VALID_RULE "Partition=main MaxMemPerNode=1G "

static const struct {
	const char *line;
	const char *error;
} invalid_lines[] = {
	{ "Partition=main MaxMemPerNode=4 G", "\"G\" is not KEY=VALUE" },
	{ "Partition=main, big MaxMemPerNode=1G", "\"big\" is not KEY=VALUE" },
	{ "MaxMemPerNode=1G", "starts with \"MaxMemPerNode\"; it must start with Partition=" },
	{ "=1G", "\"=1G\" is not KEY=VALUE" },
	{ "Partition= MaxMemPerNode=1G", "Partition has no value" },
	{ "Partition=main,MaxMemPerNode=1G", "a list of names, followed by a space" },
	{ "Partition=, MaxMemPerNode=1G", "Partition is \",\"" },
	{ "Partition=main,DEFAULT MaxMemPerNode=1G", "DEFAULT alone" },
	{ "Partition=\"main\"MaxMemPerNode=1G", "a space must follow the closing quote" },
	{ VALID_RULE "MinMemPerCPU=lots ZeroMem=never",
	  "MinMemPerCPU is \"lots\"; it must be none or a" },
	{ VALID_RULE "ZeroMem=never", "it must be exclusive, allow, refuse or default" },
	{ VALID_RULE "Action=maybe", "it must be refuse, warn or log" },
	{ VALID_RULE "Action=", "Action has no value" },
	{ VALID_RULE "Message= Action=warn", "Message has no value" },
	{ VALID_RULE "Message=\"see wiki#memory\"", "no closing quote (write a # in it as \\#)" },
	{ VALID_RULE "Message=\"\x1b[2J\"", "Message is \"?[2J\"" },
	{ VALID_RULE "Colour=%n",
	  "unknown key \"Colour\"; the keys of Partition lines are Action, Mes" },
	{ VALID_RULE "MaxTime=5", "unknown key \"MaxTime\"" },
	{ VALID_RULE "MaxMemPerCPU-=1", "unknown key \"MaxMemPerCPU-\"" },
	{ VALID_RULE "RouteTo=big", "a route needs both" },
	{ VALID_RULE "RouteAbove=1G", "a route needs both" },
	{ VALID_RULE "RouteAbove=none RouteTo=big", "a route needs both" },
	{ VALID_RULE "RouteAbove=1G RouteTo=a,b", "it must be one partition" },
	{ VALID_RULE "DefMemPerNode=1G DefMemPerCPU=2G",
	  "=1G and DefMemPerCPU=2G are mutually exclusive" },
	{ VALID_RULE "PartitionName=big", "Partition is given twice" },
	{ VALID_RULE "Reservation=r", "Reservation cannot be combined with Partition" },
	{ VALID_RULE "ExemptUsers=u1,Action=warn", "it must be a list of users" },
	{ "Reservation=r QOS=high", "QOS cannot be combined with Reservation" },
	{ "Reservation=r MaxNode=3", "are Action, Message, AllowQOS, MaxNodes, MaxTime." },
	{ "Reservation=r MaxNodes=0", "MaxNodes is \"0\"" },
	{ "Reservation=r MaxTime=soon", "MaxTime is \"soon\"" },
	{ "Reservation=r MaxTime=0:0", "MaxTime is \"0:0\"" },
	{ "Reservation=r MaxTime=1:2:3:4", "MaxTime is" },
	{ "Reservation=r MaxTime=49711-0", "MaxTime is" },
	{ "Reservation=\"r MaxNodes=1\"", "followed by a space" },
	{ "GridEngine=main", "it must be DEFAULT." },
	{ "GridEngine=DEFAULT Sbatch=maybe", "it must be yes or no" },
	{ "Node=n[1-2 GpuNuma=0", "a list such as gpu[1-8]" },
	{ "Node=n1 GpuNuma=a", "GpuNuma is \"a\"" },
	{ "Node=r[1-9999]c[1-9999]n[1-9] GpuNuma=0", "more than 1000000 nodes" },
	{ "Node=a[1-99999999999]b[1-99999999999] GpuNuma=0", "more than 1000000 nodes" },
	{ "Include nothing.conf", "cannot include \"nothing.conf\": no such file" },
	{ "Include 0", "the file includes itself" },
	{ "Include", "one path" },
	{ "Include a b", "one path" },
};

START_TEST(an_invalid_line_is_reported_once_and_ignored_whole)
{
	load_generated("# 1\r\nPartition=main \\\n MaxMemPerNode=2G\r\r", invalid_lines[_i].line, 1,
		       "\nQOS=other\n");
	assert_one_error(invalid_lines[_i].error);
	assert_one_error("0:5: ");
	assert_one_error(". The line is ignored.");
	ck_assert_uint_eq(config.index.line_count, 2);
	ck_assert_uint_eq(get_max_per_node(1), 2048);
	ck_assert(!config.index.has_routes);
}

START_TEST(an_include_is_read_in_order_and_has_its_own_line_numbers)
{
	struct fw_span files[] = {
		fw_make_span(VALID_RULE "\nINCLUDE 1 # comment\nInclude 2"),
		fw_make_span(
			"\xEF\xBB\xBFinclude\t2\r\nPartition=main MaxMemPerNode=3G\r\nInclude 0"),
		fw_make_span("Partition=main MaxMemPerNode=2G"),
	};

	load_test_files(&config, files, ARRAY_LENGTH(files));
	assert_one_error("1:3: cannot include \"0\": the file includes itself");
	ck_assert_uint_eq(config.index.line_count, 4);
	ck_assert_uint_eq(get_max_per_node(1), 2048);
}

START_TEST(a_file_with_a_nul_byte_is_ignored)
{
	static const char text[] = VALID_RULE "\n\0";

	load_test_files(&config, &(struct fw_span){ text, sizeof(text) - 1 }, 1);
	assert_one_error("0: the file has a NUL byte");
	assert_one_error("None of its rules apply");
	ck_assert_uint_eq(config.index.line_count, 0);
}

/* Each file has one rule, and includes the next file fan_out times. */
static void load_include_tree(size_t file_count, size_t fan_out)
{
	char texts[FW_MAX_INCLUDE_DEPTH + 2][256] = {};
	struct fw_span files[ARRAY_LENGTH(texts)];

	for (size_t i = 0; i < file_count; i++) {
		size_t length = 0;

		for (size_t copy = 0; i + 1 < file_count && copy < fan_out; copy++)
			length += (size_t)sprintf(&texts[i][length], "Include %zu\n", i + 1);
		(void)sprintf(&texts[i][length], "QOS=q");
		files[i] = fw_make_span(texts[i]);
	}
	free_fixture();
	load_test_files(&config, files, file_count);
}

START_TEST(the_depth_and_the_number_of_includes_are_limited)
{
	load_include_tree(FW_MAX_INCLUDE_DEPTH + 2, 1);
	assert_one_error("16:1: cannot include \"17\": includes are nested more than 16 deep");
	ck_assert_uint_eq(config.index.line_count, FW_MAX_INCLUDE_DEPTH + 1);
	load_include_tree(FW_MAX_INCLUDE_DEPTH, 10);
	ck_assert(strstr(fw_get_string(&config.errors[0]), "more than 1024 Include lines"));
	ck_assert_uint_eq(config.index.line_count, FW_MAX_INCLUDES + 1);
}

START_TEST(the_size_limit_is_on_all_files_together)
{
	char *text = generate_text("QOS=q #", "0123456789abcdef", FW_MAX_CONFIG_BYTES / 40, "");
	struct fw_span files[] = { fw_make_span("Include 1\nInclude 1\nInclude 1"),
				   fw_make_span(text) };

	load_test_files(&config, files, ARRAY_LENGTH(files));
	free(text);
	assert_one_error("0:3: cannot include \"1\": too large");
	ck_assert_uint_eq(config.index.line_count, 2);
}

START_TEST(lines_and_messages_have_a_maximum_length)
{
	load_generated(VALID_RULE, "x \\\n", 100'000, "\nQOS=q");
	assert_one_error("0:1: the line has 200031 bytes; the limit is 65536");
	ck_assert_uint_eq(config.index.line_count, 1);
	load_generated(VALID_RULE "Message=", "x", FW_MAX_MESSAGE_BYTES, "");
	ck_assert_uint_eq(config.error_count, 0);
	load_generated(VALID_RULE "Message=", "x", FW_MAX_MESSAGE_BYTES + 1, "");
	assert_one_error("at most 200 bytes");
}

START_TEST(errors_beyond_the_limit_are_only_counted)
{
	load_generated("", "x\n", 5000, VALID_RULE);
	ck_assert_uint_eq(config.reported_count, MAX_TEST_ERRORS + 1);
	ck_assert_str_eq(fw_get_string(&config.errors[MAX_TEST_ERRORS]),
			 "0: only the first 20 of 5000 errors are shown.");
	ck_assert_uint_eq(get_max_per_node(1), 1024);
}

START_TEST(combinations_and_nodes_are_limited_in_total)
{
	char *accounts = generate_text(" Account=", "a@,", 256, " Action=log\nQOS=x\n");

	load_generated("Partition=", "p@,", 256, accounts);
	free(accounts);
	assert_one_error("0:2: the lines select more than 65536 combinations");
	ck_assert_uint_lt(config.allocated_bytes, 32 << 20);
	load_generated("", "Node=r@c[1-500]n[1-500] GpuNuma=1\n", 5, "");
	assert_one_error("0:5: the Node lines name more than 1000000 nodes");
	ck_assert_str_eq(fw_get_gpu_numa(&config.index, "r3c500n500"), "1");
	ck_assert_ptr_null(fw_get_gpu_numa(&config.index, "r4c1n1"));
}

START_TEST(each_user_is_looked_up_once_within_a_limit)
{
	load_generated(VALID_RULE "ExemptUsers=", "u@,", FW_MAX_EXEMPT_USERS,
		       "\nQOS=a ExemptUsers=u5\nQOS=b ExemptUsers=u5000");
	assert_one_error("0:3: the ExemptUsers lists name more than 1024 users");
	ck_assert_uint_eq(config.lookup_count, FW_MAX_EXEMPT_USERS);
	ck_assert_uint_eq(get_max_per_node(1023), 0);
	ck_assert_uint_eq(get_max_per_node(1024), 1024);
}

START_TEST(an_unknown_user_does_not_remove_the_limit)
{
	load_test_config(&config, VALID_RULE "ExemptUsers=u9,U1,u2,slow");
	assert_one_error(
		"0:1: in ExemptUsers, \"U1\" is unknown on this host, \"slow\" was skipped "
		"after a timeout of the user database. The rest of the line applies.");
	ck_assert_uint_eq(get_max_per_node(0), 1024);
	ck_assert_uint_eq(get_max_per_node(1), 1024);
	ck_assert_uint_eq(get_max_per_node(2), 0);
	ck_assert_uint_eq(get_max_per_node(9), 0);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("config_loader");

	tcase_add_checked_fixture(tests, nullptr, free_fixture);
	tcase_add_loop_test(tests, each_spelling_gives_the_same_limit, 0,
			    ARRAY_LENGTH(equivalent_files));
	tcase_add_loop_test(tests, an_invalid_line_is_reported_once_and_ignored_whole, 0,
			    ARRAY_LENGTH(invalid_lines));
	tcase_add_test(tests, an_include_is_read_in_order_and_has_its_own_line_numbers);
	tcase_add_test(tests, a_file_with_a_nul_byte_is_ignored);
	tcase_add_test(tests, the_depth_and_the_number_of_includes_are_limited);
	tcase_add_test(tests, the_size_limit_is_on_all_files_together);
	tcase_add_test(tests, lines_and_messages_have_a_maximum_length);
	tcase_add_test(tests, errors_beyond_the_limit_are_only_counted);
	tcase_add_test(tests, combinations_and_nodes_are_limited_in_total);
	tcase_add_test(tests, each_user_is_looked_up_once_within_a_limit);
	tcase_add_test(tests, an_unknown_user_does_not_remove_the_limit);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
