/*
 * The policy's rules from a loaded fairway.conf; common/config/rules.h has their contracts. They
 * borrow from the configuration, and no function here writes to it.
 */
#ifndef FAIRWAY_CONFIG_CONFIG_RULES_H
#define FAIRWAY_CONFIG_CONFIG_RULES_H

#include "common/config/rules.h"
#include "plugins/config/config.h"

struct fw_reservation_rule get_configured_reservation_rule(const struct config *config,
							   const char *name);

/* Whether a job's accounts or QOS can affect its memory rule. */
bool has_account_or_qos_rules(const struct config *config);

/* If is_partition_explicit, only lines that name partition contribute routes. */
struct fw_memory_rule get_configured_memory_rule(const struct config *config,
						 const struct fw_job *job, const char *partition,
						 bool is_partition_explicit);

struct fw_ge_settings get_grid_engine_settings(const struct config *config);

/* False if sbatch must ignore #$ lines. */
bool is_sbatch_translation_enabled(const struct config *config);

/*
 * Logs the first CONFIG_MAX_LOGGED_ERRORS partitions that config names and cluster lacks. Returns
 * whether there was one.
 */
bool log_unknown_partitions(const struct config *config, const struct fw_cluster *cluster);

#endif
