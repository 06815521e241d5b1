/*
 * The input is fairway.conf, then optionally a byte 0x01 and the file of "Include 1".
 */
#include <string.h>

#include "common/config/rules.h"
#include "tests/fuzz/targets.h"
#include "tests/unit/config/config_host.h"

static void check_enforcement(struct fw_enforcement enforcement)
{
	REQUIRE(enforcement.action <= FW_ACTION_LOG);
	REQUIRE(!enforcement.message ||
		(*enforcement.message && strlen(enforcement.message) <= FW_MAX_MESSAGE_BYTES &&
		 !strpbrk(enforcement.message, "\r\n\x1b")));
}

static void check_memory_rule(const struct fw_config_index *index, bool is_partition_explicit)
{
	struct fw_job job = { .owner = { 1, "a,b" }, .qos = "a,b" };
	struct fw_memory_rule rule = fw_get_memory_rule(index, &job, "a", is_partition_explicit);

	check_enforcement(rule.enforcement);
	REQUIRE(!rule.has_builtin_minimum || rule.min_memory[FW_PER_NODE] == FW_BUILTIN_MIN_MEMORY);
	REQUIRE(rule.route_count <= (index->has_routes ? FW_MAX_ROUTES : 0));
	for (size_t i = 0; i < rule.route_count; i++) {
		REQUIRE(rule.routes[i].threshold > (i ? rule.routes[i - 1].threshold : 0));
		for (size_t j = 0; j < i; j++)
			REQUIRE(strcmp(rule.routes[i].partition, rule.routes[j].partition) != 0);
	}
}

void fuzz_config(struct fw_span input)
{
	static struct test_config config;
	struct fw_span files[] = { {}, input };
	const char *gpu_numa;

	(void)fw_split_span(&files[1], '\x01', &files[0]);
	load_test_files(&config, files, 2);
	REQUIRE(config.reported_count ==
		(config.error_count > MAX_TEST_ERRORS ? MAX_TEST_ERRORS + 1 : config.error_count));
	REQUIRE(config.lookup_count <= FW_MAX_EXEMPT_USERS && config.allocated_bytes < 64 << 20);
	/* An ignored line leaves nothing behind. */
	REQUIRE(config.index.line_count || !config.index.buckets);
	check_memory_rule(&config.index, false);
	check_memory_rule(&config.index, true);
	check_enforcement(fw_get_reservation_rule(&config.index, "a").enforcement);
	REQUIRE(fw_get_grid_engine_settings(&config.index).headroom <= 100);
	gpu_numa = fw_get_gpu_numa(&config.index, "n12");
	REQUIRE(!gpu_numa || *gpu_numa);
	free_test_config(&config);
}
