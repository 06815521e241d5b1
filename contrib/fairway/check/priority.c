/*
 * Checks the priority settings of slurm.conf: flags, parameters, TRES weights and overflow.
 */
#include "contrib/fairway/check/checks.h"

#include <math.h>

#include "common/util/span.h"
#include "contrib/fairway/client/assoc_info.h"
#include "plugins/config/priority_flags.h"

/* slurm_conf has only the flags that Slurm found. The argument 1 makes the parser skip other keys.
 */
static char *read_raw_flags(void)
{
	s_p_options_t options[] = { { .key = "PriorityFlags", .type = S_P_STRING }, {} };
	s_p_hashtbl_t *table = s_p_hashtbl_create(options);
	char *flags = nullptr;

	(void)s_p_parse_file(table, nullptr, slurm_conf.slurm_conf, 1, nullptr);
	(void)s_p_get_string(&flags, "PriorityFlags", table);
	return flags;
}

static void declare_configured_tres(void)
{
	const char *list = slurm_conf.accounting_storage_tres;
	char **names = xcalloc(strlen(list ?: "") + 1, sizeof(*names));
	uint32_t count = 0;

	for (struct fw_span name; fw_read_list_item(&list, &name);)
		names[count++] = xstrndup(name.start, name.length);
	register_tres(names, count);
}

static void report_invalid_setting(const char *key, const char *message, void *reporter)
{
	bool uses_fairway = xstrstr(slurm_conf.priority_type, "fairway");

	if (!uses_fairway && !strcmp(key, "PriorityParameters"))
		return;
	report_diagnostic(*(struct fw_reporter *)reporter, FW_ERROR, "priority", "%s: %s. %s", key,
			  message,
			  strcmp(key, "PriorityWeightTRES")
				  ? "Correct that, or remove the item"
				  : "Use one of those, or add it to AccountingStorageTRES");
}

static double find_max_job_factor(void)
{
	slurm_conf_partition_t **partitions;
	double max_factor = 0;

	for (int i = slurm_conf_partition_array(&partitions); i--;)
		max_factor = fmax(max_factor, partitions[i]->priority_job_factor);
	return max_factor;
}

/* Returns the amount of tres on all nodes, or 1 if slurm.conf does not determine it. */
static double sum_node_tres(const char *tres)
{
	slurm_conf_node_t **node_lines;
	double total = 0;

	for (int i = slurm_conf_nodename_array(&node_lines); i--;) {
		host_list names = hostlist_create(node_lines[i]->nodenames);
		double nodes = names ? hostlist_count(names) : 0;

		if (!strcmp(tres, "mem"))
			total += nodes * (double)node_lines[i]->real_memory;
		else if (!strcmp(tres, "cpu") || !strcmp(tres, "billing"))
			total += nodes * node_lines[i]->cpus;
		else if (!strcmp(tres, "node"))
			total += nodes;
	}
	return fmax(1, total);
}

static double compute_max_tres_points(const struct priority_settings *settings)
{
	const struct fw_priority_policy *policy = &settings->policy;
	double points = 0;

	for (size_t i = 0; i < policy->tres_weight_count; i++)
		points += fmax(0, policy->tres_weights[i]) *
			  (policy->is_raw[FW_FACTOR_TRES]
				   ? sum_node_tres(
					     assoc_mgr_tres_name_array[settings->tres_indexes[i]])
				   : 1);
	return points;
}

/* Of the priorities that a NO_NORMAL_ flag leaves raw, slurm.conf has only those of partitions. */
static bool has_unknown_maximum(const struct fw_priority_policy *policy, enum fw_factor_id id)
{
	return policy->is_raw[id] && fw_get_factor(id)->inputs & (FW_INPUT_ASSOC | FW_INPUT_QOS);
}

/* A value whose maximum is unknown counts as 1, and a factor without a weight as 0. */
static double compute_max_priority(const struct priority_settings *settings)
{
	const struct fw_priority_policy *policy = &settings->policy;
	double sum = 0;

	for (enum fw_factor_id id = 0; id < FW_FACTOR_COUNT; id++) {
		const struct fw_factor *factor = fw_get_factor(id);

		if (factor->weight_kind == FW_WEIGHT_PER_TRES)
			sum += compute_max_tres_points(settings);
		else if (policy->is_raw[id] && factor->inputs & FW_INPUT_PARTITION)
			sum += policy->weights[id] * find_max_job_factor();
		else
			sum += policy->weights[id];
	}
	return sum;
}

static void report_raw_priority_limit(struct fw_reporter reporter, const char *factor_name,
				      uint32_t weight, double headroom)
{
	report_diagnostic(
		reporter, FW_NOTE, "overflow",
		"the priority of %s %s is not normalised, and overflows above %.0f. Keep it below "
		"that, or lower its weight",
		strchr("aeiou", factor_name[0]) ? "an" : "a", factor_name,
		floor(headroom / weight) + 1);
}

static void check_overflow(struct fw_reporter reporter, const struct priority_settings *settings)
{
	const struct fw_priority_policy *policy = &settings->policy;
	double max_priority = compute_max_priority(settings);

	if (max_priority > UINT32_MAX) {
		report_diagnostic(
			reporter, FW_WARNING, "overflow",
			"the weights allow a priority of %.0f, but all jobs above %u tie. Divide "
			"the weights by %.0f or more",
			max_priority, UINT32_MAX, ceil(max_priority / UINT32_MAX));
		return;
	}
	for (size_t i = 0; i < FW_FACTOR_COUNT; i++) {
		enum fw_factor_id id = fw_get_displayed_factor(i);

		if (policy->weights[id] && has_unknown_maximum(policy, id))
			report_raw_priority_limit(reporter, fw_get_factor(id)->name,
						  policy->weights[id], UINT32_MAX - max_priority);
	}
}

void check_priority(struct fw_reporter reporter)
{
	struct priority_settings settings = {};

	(void)parse_priority_flags(read_raw_flags(), reporter);
	if (!xstrstr(slurm_conf.priority_type, "fairway") &&
	    xstrcasestr(slurm_conf.priority_params, "calc_seconds"))
		report_diagnostic(reporter, FW_WARNING, "priority",
				  "%s ignores calc_seconds. Set "
				  "PriorityType=priority/multifactor_fairway, or "
				  "remove it",
				  slurm_conf.priority_type);
	if (!xstrstr(slurm_conf.priority_type, "multifactor"))
		return;
	declare_configured_tres();
	read_priority_settings_from(
		&settings, &slurm_conf, (int)g_tres_count,
		(struct settings_error_handler){ report_invalid_setting, &reporter });
	check_overflow(reporter, &settings);
	free_priority_settings(&settings);
}
