/*
 * A host for the loader of fairway.conf that has its files in memory, for the unit tests and the
 * fuzzer. The user "uN" has uid N, the look-up of "slow" times out, and all others are unknown.
 */
#ifndef FAIRWAY_TESTS_UNIT_CONFIG_CONFIG_HOST_H
#define FAIRWAY_TESTS_UNIT_CONFIG_CONFIG_HOST_H

#include "common/config/loader.h"

constexpr size_t MAX_TEST_ERRORS = 20;

struct test_config {
	struct fw_config_index index;
	size_t error_count;
	struct fw_string_buffer errors[MAX_TEST_ERRORS + 1];
	size_t reported_count;
	size_t lookup_count;
	size_t allocated_bytes;
	const struct fw_span *files;
	size_t file_count;
	struct test_block *blocks;
};

/* The name of each file is its index, and "0" is the main file. */
void load_test_files(struct test_config *config, const struct fw_span *files, size_t file_count);
void load_test_config(struct test_config *config, const char *text);
void free_test_config(struct test_config *config);

#endif
