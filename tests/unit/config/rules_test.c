#include <stdio.h>

#include "common/config/rules.h"
#include "tests/unit/config/config_host.h"
#include "tests/unit/support.h"

static struct test_config config;

static void free_fixture(void)
{
	free_test_config(&config);
}

static void load_valid_config(const char *text)
{
	free_fixture();
	load_test_config(&config, text);
	ck_assert_msg(!config.error_count, "%s", fw_get_string(&config.errors[0]));
}

static struct fw_memory_rule get_rule(const char *partition, const char *accounts, const char *qos)
{
	struct fw_job job = { .owner = { 1, accounts }, .qos = qos };

	return fw_get_memory_rule(&config.index, &job, partition, false);
}

static uint64_t get_max_per_node(const char *partition, const char *accounts, const char *qos)
{
	return get_rule(partition, accounts, qos).max_memory[FW_PER_NODE];
}

static const char *const selectors_by_precedence[] = {
	"Partition=DEFAULT",
	"Partition=main",
	"Account=DEFAULT",
	"Account=physics",
	"Account=lab",
	"QOS=DEFAULT",
	"QOS=high",
	"Partition=main Account=physics",
	"Account=lab Partition=main",
	"QOS=high Partition=main",
	"Account=physics QOS=high",
	"QOS=high Account=lab",
	"QOS=high Account=physics Partition=main",
	"Partition=main QOS=high Account=lab",
};

START_TEST(the_most_specific_line_takes_precedence_in_any_order)
{
	char text[1000];
	size_t length = 0;

	for (int i = _i; i >= 0; i--)
		length += (size_t)snprintf(text + length, sizeof(text) - length,
					   "%s MaxMemPerNode=%d\n", selectors_by_precedence[i],
					   i + 1);
	load_valid_config(text);
	ck_assert_uint_eq(get_max_per_node("main", "lab,physics,root", "high"), (uint64_t)_i + 1);
}

START_TEST(a_combined_line_needs_a_match_in_each_list)
{
	load_valid_config("Partition=main,big Account=lab,physics QOS=high,low MaxMemPerNode=4G");
	ck_assert_uint_eq(get_max_per_node("main", "lab,root", "high"), 4096);
	ck_assert_uint_eq(get_max_per_node("BIG", "optics,Physics,root", "LOW"), 4096);
	ck_assert_uint_eq(get_max_per_node("gpu", "lab,root", "high"), 0);
	ck_assert_uint_eq(get_max_per_node("main", "biology,root", "high"), 0);
	ck_assert_uint_eq(get_max_per_node("main", "lab,root", "normal"), 0);
	ck_assert_uint_eq(get_max_per_node("main", nullptr, nullptr), 0);
	ck_assert_uint_eq(get_max_per_node("lab", "main", "high"), 0);
}

START_TEST(keys_are_inherited_and_overridden_individually)
{
	struct fw_memory_rule rule;

	load_valid_config("Partition=DEFAULT DefMemPerCPU=1G MaxMemPerGPU=2G Action=log \\\n"
			  "  Message=\"See  the \\\n\twiki\\#memory\"\n"
			  "Partition=big DefMemPerNode=3G MinMemPerNode=none Message=None\n"
			  "Account=lab MaxMemPerGPU=none Action=warn");
	rule = get_rule("main", "lab", nullptr);
	ck_assert(rule.default_memory.amount == 1024 && rule.default_memory.per == FW_PER_CPU);
	ck_assert(rule.has_builtin_minimum &&
		  rule.min_memory[FW_PER_NODE] == FW_BUILTIN_MIN_MEMORY);
	ck_assert(!rule.max_memory[FW_PER_GPU] && rule.enforcement.action == FW_ACTION_WARN);
	ck_assert_str_eq(rule.enforcement.message, "See the wiki#memory");
	rule = get_rule("big", nullptr, nullptr);
	ck_assert(rule.default_memory.amount == 3072 && rule.default_memory.per == FW_PER_NODE);
	ck_assert(!rule.has_builtin_minimum && !rule.min_memory[FW_PER_NODE]);
	ck_assert(rule.max_memory[FW_PER_GPU] == 2048 && rule.enforcement.action == FW_ACTION_LOG);
	ck_assert_ptr_null(rule.enforcement.message);
}

START_TEST(an_exempt_user_keeps_only_the_defaults)
{
	struct fw_memory_rule rule;

	load_valid_config("Partition=DEFAULT ExemptUsers=u1 DefMemPerGPU=1G\n"
			  "Account=lab ExemptUsers=u2 MaxMemPerNode=1G RouteAbove=1G RouteTo=big");
	rule = get_rule("main", "lab", nullptr);
	ck_assert(!rule.max_memory[FW_PER_NODE] && !rule.min_memory[FW_PER_NODE] &&
		  !rule.route_count);
	ck_assert(rule.default_memory_per_gpu == 1024 && rule.zero_policy == FW_ZERO_IS_ALLOWED);
}

START_TEST(several_qos_give_the_strictest_limits_and_action)
{
	char repeated[1024] = "";
	struct fw_memory_rule rule;

	load_valid_config("QOS=a Action=log Message=A MaxMemPerNode=1G\n"
			  "QOS=b Action=warn Message=B MaxMemPerNode=2G MinMemPerNode=100");
	rule = get_rule("main", nullptr, "a,b");
	ck_assert(rule.max_memory[FW_PER_NODE] == 1024 &&
		  rule.enforcement.action == FW_ACTION_WARN);
	ck_assert(rule.min_memory[FW_PER_NODE] == 100 && !rule.has_builtin_minimum);
	ck_assert_str_eq(rule.enforcement.message, "B");
	ck_assert_str_eq(get_rule("main", nullptr, "b,a").enforcement.message, "B");
	ck_assert_int_eq(get_rule("main", nullptr, "a,c").enforcement.action, FW_ACTION_REFUSE);
	for (size_t i = 0; i < 1000; i++)
		repeated[i] = "b,"[i % 2];
	repeated[1000] = 'a';
	ck_assert_uint_eq(get_max_per_node("main", nullptr, repeated), 1024);
}

#define TIERS                                                                                      \
	"Partition=DEFAULT RouteAbove=64G RouteTo=huge\nPartition=DEFAULT RouteAbove=8G "          \
	"RouteTo=big\n"

static const struct {
	const char *text;
	bool is_partition_explicit;
	const char *expected;
} routes[] = {
	{ TIERS, false, "8G:big 64G:huge" },
	{ TIERS "Account=lab RouteAbove=16G RouteTo=mid", false, "8G:big 16G:mid 64G:huge" },
	{ TIERS "Account=lab RouteAbove=8G RouteTo=mid", false, "8G:mid 64G:huge" },
	{ TIERS "QOS=high RouteAbove=99G RouteTo=BIG", false, "64G:huge 99G:big" },
	{ TIERS "Partition=DEFAULT RouteAbove=64G RouteTo=big", false, "64G:big" },
	{ TIERS "Partition=main RouteAbove=none", false, "" },
	{ TIERS "QOS=high RouteAbove=none\nQOS=high RouteAbove=1G RouteTo=a", false, "1G:a" },
	{ TIERS "QOS=high RouteAbove=1G RouteTo=a\nQOS=high RouteAbove=none", false, "" },
	{ TIERS "Account=lab RouteAbove=1G RouteTo=a", true, "" },
	{ TIERS "Partition=x,main RouteAbove=2G RouteTo=b\nAccount=lab RouteAbove=none\n"
		"Partition=main QOS=high RouteAbove=1G RouteTo=a",
	  true, "1G:a 2G:b" },
	{ TIERS "QOS=high RouteAbove=1 RouteTo=a\nQOS=high RouteAbove=2 RouteTo=b\n"
		"QOS=high RouteAbove=3 RouteTo=c\nQOS=high RouteAbove=4 RouteTo=d\n"
		"QOS=high RouteAbove=5 RouteTo=e\nQOS=high RouteAbove=6 RouteTo=f\n"
		"QOS=high RouteAbove=7 RouteTo=g",
	  false, "1M:a 2M:b 3M:c 4M:d 5M:e 6M:f 7M:g 8G:big" },
};

START_TEST(routes_accumulate_by_threshold)
{
	struct fw_job job = { .owner.accounts = "lab,root", .qos = "high" };
	FW_SCOPED_BUFFER struct fw_string_buffer actual = {};
	struct fw_memory_rule rule;

	load_valid_config(routes[_i].text);
	rule = fw_get_memory_rule(&config.index, &job, "main", routes[_i].is_partition_explicit);
	for (size_t i = 0; i < rule.route_count; i++)
		fw_append_sentence(&actual, "%s:%s", fw_format_mib(rule.routes[i].threshold).chars,
				   rule.routes[i].partition);
	ck_assert_str_eq(fw_get_string(&actual), routes[_i].expected);
}

START_TEST(a_reservation_inherits_from_default)
{
	struct fw_reservation_rule rule;

	load_valid_config("ReservationName=a,B MaxNodes=UNLIMITED Action=log AllowQOS=High,low\n"
			  "Reservation=default MaxNodes=2 MaxTime=30 Message=\"Ask us\"");
	rule = fw_get_reservation_rule(&config.index, "B");
	ck_assert(!rule.max_nodes && rule.max_minutes == 30);
	ck_assert_int_eq(rule.enforcement.action, FW_ACTION_LOG);
	ck_assert_str_eq(rule.enforcement.message, "Ask us");
	ck_assert_str_eq(rule.qos, "high,low");
	rule = fw_get_reservation_rule(&config.index, "b");
	ck_assert(rule.max_nodes == 2 && !rule.qos && rule.enforcement.action == FW_ACTION_REFUSE);
}

static const struct {
	const char *text;
	uint32_t minutes;
} times[] = { { "90", 90 },    { "5:01", 6 },	  { "1:30:00", 90 },   { "2-", 2880 },
	      { "1-2", 1560 }, { "1-2:3", 1563 }, { "1-2:3:4", 1564 }, { "infinite", 0 } };

START_TEST(max_time_has_the_formats_of_sbatch)
{
	FW_SCOPED_BUFFER struct fw_string_buffer text = {};

	fw_append_format(&text, "Reservation=r MaxTime=%s", times[_i].text);
	load_valid_config(fw_get_string(&text));
	ck_assert_uint_eq(fw_get_reservation_rule(&config.index, "r").max_minutes,
			  times[_i].minutes);
}

START_TEST(grid_engine_keys_have_defaults)
{
	load_valid_config("");
	ck_assert(fw_is_sbatch_translated(&config.index));
	ck_assert_uint_eq(fw_get_grid_engine_settings(&config.index).headroom,
			  FW_GE_DEFAULT_HEADROOM);
	load_valid_config("GridEngine=DEFAULT Sbatch=no Headroom=0% MPI=Impi");
	ck_assert(!fw_is_sbatch_translated(&config.index));
	ck_assert_uint_eq(fw_get_grid_engine_settings(&config.index).headroom, 0);
	ck_assert_str_eq(fw_get_grid_engine_settings(&config.index).mpi, "impi");
}

START_TEST(the_last_line_that_names_a_node_takes_precedence)
{
	load_valid_config("NodeName=N[1-3] GpuNuma=1\nNode=n2 GpuNuma=2\nNode=n3 GpuNuma=auto\n"
			  "Node=n1\nNode=DEFAULT GpuNuma=0*4");
	ck_assert_str_eq(fw_get_gpu_numa(&config.index, "n1"), "1");
	ck_assert_str_eq(fw_get_gpu_numa(&config.index, "n2"), "2");
	ck_assert_ptr_null(fw_get_gpu_numa(&config.index, "n3"));
	ck_assert_str_eq(fw_get_gpu_numa(&config.index, "n4"), "0*4");
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("config_rules");

	tcase_add_checked_fixture(tests, nullptr, free_fixture);
	tcase_add_loop_test(tests, the_most_specific_line_takes_precedence_in_any_order, 0,
			    ARRAY_LENGTH(selectors_by_precedence));
	tcase_add_test(tests, a_combined_line_needs_a_match_in_each_list);
	tcase_add_test(tests, keys_are_inherited_and_overridden_individually);
	tcase_add_test(tests, an_exempt_user_keeps_only_the_defaults);
	tcase_add_test(tests, several_qos_give_the_strictest_limits_and_action);
	tcase_add_loop_test(tests, routes_accumulate_by_threshold, 0, ARRAY_LENGTH(routes));
	tcase_add_test(tests, a_reservation_inherits_from_default);
	tcase_add_loop_test(tests, max_time_has_the_formats_of_sbatch, 0, ARRAY_LENGTH(times));
	tcase_add_test(tests, grid_engine_keys_have_defaults);
	tcase_add_test(tests, the_last_line_that_names_a_node_takes_precedence);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
