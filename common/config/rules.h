/*
 * The policy's rules, computed from the index of fairway.conf. They borrow from it. No function
 * allocates or writes to the index, and only fw_get_gpu_numa depends on the size of the file.
 */
#ifndef FAIRWAY_CONFIG_RULES_H
#define FAIRWAY_CONFIG_RULES_H

#include "common/config/index.h"
#include "common/grid_engine/translation.h"
#include "common/reservation/reservation.h"

/* Of a job's accounts that the file names, only this many count, from its own upwards. */
constexpr size_t FW_MAX_RULE_ACCOUNTS = 32;
/* Of a job's distinct QOS, only the first this many count. */
constexpr size_t FW_MAX_RULE_QOS = 32;

/*
 * Applies the lines that match the job, each over the previous ones:
 *
 *   1. Partition=DEFAULT, Partition, Account=DEFAULT, Account, QOS=DEFAULT, QOS
 *   2. Partition with Account, Partition with QOS, Account with QOS
 *   3. all three
 *
 * Accounts apply from the root down. With several QOS, the limits and the action are the strictest
 * among them, and the rest is the first one's. If is_partition_explicit, only lines that name
 * partition contribute routes.
 */
struct fw_memory_rule fw_get_memory_rule(const struct fw_config_index *index,
					 const struct fw_job *job, const char *partition,
					 bool is_partition_explicit);

struct fw_reservation_rule fw_get_reservation_rule(const struct fw_config_index *index,
						   const char *name);

struct fw_ge_settings fw_get_grid_engine_settings(const struct fw_config_index *index);

/* Whether sbatch translates #$ lines. */
bool fw_is_sbatch_translated(const struct fw_config_index *index);

/* Returns the list of the last line that names the node, else DEFAULT's; nullptr for auto. */
const char *fw_get_gpu_numa(const struct fw_config_index *index, const char *node_name);

#endif
