#include "plugins/config/config_rules.h"

#include "common/config/loader.h"

struct fw_reservation_rule get_configured_reservation_rule(const struct config *config,
							   const char *name)
{
	return fw_get_reservation_rule(&config->index, name);
}

bool has_account_or_qos_rules(const struct config *config)
{
	return config->index.has_selector[FW_SELECTOR_ACCOUNT] ||
	       config->index.has_selector[FW_SELECTOR_QOS];
}

struct fw_memory_rule get_configured_memory_rule(const struct config *config,
						 const struct fw_job *job, const char *partition,
						 bool is_partition_explicit)
{
	return fw_get_memory_rule(&config->index, job, partition, is_partition_explicit);
}

struct fw_ge_settings get_grid_engine_settings(const struct config *config)
{
	return fw_get_grid_engine_settings(&config->index);
}

bool is_sbatch_translation_enabled(const struct config *config)
{
	return fw_is_sbatch_translated(&config->index);
}

bool log_unknown_partitions(const struct config *config, const struct fw_cluster *cluster)
{
	size_t unknown_count = 0;

	for (const struct fw_partition_reference *reference = config->index.first_partition;
	     reference && unknown_count < CONFIG_MAX_LOGGED_ERRORS; reference = reference->next) {
		FW_SCOPED_BUFFER struct fw_string_buffer message = {};

		if (fw_find_partition_any_case(cluster, reference->name))
			continue;
		fw_format_location(&message, reference->location);
		fw_append_format(&message,
				 "there is no partition \"%.60s\", so the name has no effect.",
				 reference->name);
		(void)error("%s", fw_get_string(&message));
		unknown_count++;
	}
	return unknown_count;
}
