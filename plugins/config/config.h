/*
 * Loads fairway.conf from the directory of slurm.conf. The file is optional. Loading never fails
 * and never waits for a file; common/config/loader.h has the limits. Only loading and freeing write
 * to a struct config, so threads can share a loaded one.
 */
#ifndef FAIRWAY_CONFIG_CONFIG_H
#define FAIRWAY_CONFIG_CONFIG_H

#include "common/config/index.h"
#include "plugins/compat/slurm.h"

#define CONFIG_FILE "fairway.conf"

constexpr size_t CONFIG_MAX_LOGGED_ERRORS = 20;

/* All zeros is a configuration without rules. */
struct config {
	char *path;
	bool exists;	   /* even if it cannot be read */
	size_t rule_count; /* valid lines other than Include, in all files */
	bool has_routes;
	bool has_errors;
	struct fw_config_index index;
	struct config_block *blocks; /* the memory of index */
};

struct config_options {
	/* Receives "PATH:LINE: cause. Consequence." If it is nullptr, errors are discarded. */
	void (*report_error)(void *context, const struct fw_string_buffer *error);
	void *context;
	size_t max_reported_errors;
	bool skips_users; /* ExemptUsers is not looked up, and exempts nobody */
};

/* Each of these overwrites config without freeing it. */
void load_config_with_logging(struct config *config);
void load_config_without_logging(struct config *config);
/* For compute nodes, which need not know the users. */
void load_config_without_users(struct config *config);
void load_config_with_options(struct config *config, struct config_options options);

void free_config(struct config *config);

#endif
