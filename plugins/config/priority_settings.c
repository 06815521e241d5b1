#include "plugins/config/priority_settings.h"

#include <math.h>
#include <string.h>

#include "common/priority/parameters.h"

static bool has_flag(const slurm_conf_t *conf, uint64_t flag)
{
	return conf->priority_flags & flag;
}

static enum fw_fairshare_algorithm read_algorithm(const slurm_conf_t *conf)
{
	if (has_flag(conf, PRIORITY_FLAGS_FAIR_TREE))
		return FW_FAIR_TREE;
	return has_flag(conf, PRIORITY_FLAGS_DEPTH_OBLIVIOUS) ? FW_DEPTH_OBLIVIOUS : FW_CLASSIC;
}

static enum fw_reset_period read_reset_period(const slurm_conf_t *conf)
{
	switch (conf->priority_reset_period) {
	case PRIORITY_RESET_DAILY:
		return FW_RESET_DAILY;
	case PRIORITY_RESET_WEEKLY:
		return FW_RESET_WEEKLY;
	case PRIORITY_RESET_MONTHLY:
		return FW_RESET_MONTHLY;
	case PRIORITY_RESET_QUARTERLY:
		return FW_RESET_QUARTERLY;
	case PRIORITY_RESET_YEARLY:
		return FW_RESET_YEARLY;
	default:
		return FW_RESET_NEVER;
	}
}

static void read_parameters(struct priority_settings *settings, const slurm_conf_t *conf,
			    struct settings_error_handler handler)
{
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	struct fw_priority_parameters parameters;

	if (!fw_parse_priority_parameters(conf->priority_params, &parameters, &message))
		handler.handle("PriorityParameters", fw_get_string(&message), handler.context);
	settings->cycle_seconds = parameters.calc_seconds ?: conf->priority_calc_period;
	settings->policy = parameters.policy;
}

/* Returns weight, or 0 after reporting key if the cluster has no slurmdbd. */
static uint32_t require_slurmdbd(const char *key, uint32_t weight,
				 struct settings_error_handler handler)
{
	if (!weight || slurm_with_slurmdbd())
		return weight;
	handler.handle(key, "it needs AccountingStorageType=accounting_storage/slurmdbd",
		       handler.context);
	return 0;
}

static void read_policy(struct fw_priority_policy *policy, const slurm_conf_t *conf,
			struct settings_error_handler handler)
{
	policy->weights[FW_FACTOR_AGE] =
		require_slurmdbd("PriorityWeightAge", conf->priority_weight_age, handler);
	policy->weights[FW_FACTOR_ASSOC] = conf->priority_weight_assoc;
	policy->weights[FW_FACTOR_FAIRSHARE] =
		require_slurmdbd("PriorityWeightFairshare", conf->priority_weight_fs, handler);
	policy->weights[FW_FACTOR_JOB_SIZE] = conf->priority_weight_js;
	policy->weights[FW_FACTOR_PARTITION] = conf->priority_weight_part;
	policy->weights[FW_FACTOR_QOS] = conf->priority_weight_qos;
	policy->is_raw[FW_FACTOR_ASSOC] = has_flag(conf, PRIORITY_FLAGS_NO_NORMAL_ASSOC);
	policy->is_raw[FW_FACTOR_PARTITION] = has_flag(conf, PRIORITY_FLAGS_NO_NORMAL_PART);
	policy->is_raw[FW_FACTOR_QOS] = has_flag(conf, PRIORITY_FLAGS_NO_NORMAL_QOS);
	policy->is_raw[FW_FACTOR_TRES] = has_flag(conf, PRIORITY_FLAGS_NO_NORMAL_TRES);
	policy->max_age = conf->priority_max_age;
	policy->accrue_always = has_flag(conf, PRIORITY_FLAGS_ACCRUE_ALWAYS);
	policy->favor_small = conf->priority_favor_small;
	policy->size_relative_to_time = has_flag(conf, PRIORITY_FLAGS_SIZE_RELATIVE);
}

static void report_invalid_tres_weight(const char *item, struct settings_error_handler handler)
{
	assoc_mgr_lock_t locks = { .tres = READ_LOCK };
	char *message = xstrdup_printf("\"%s\" is not TRES=NUMBER; the TRES are", item);

	assoc_mgr_lock(&locks);
	for (uint32_t i = 0; i < g_tres_count; i++)
		xstrfmtcat(message, "%s %s", i ? "," : "", assoc_mgr_tres_name_array[i]);
	assoc_mgr_unlock(&locks);
	handler.handle("PriorityWeightTRES", message, handler.context);
	xfree(message);
}

static bool is_valid_tres_weight(char *item)
{
	double *weights = slurm_get_tres_weight_array(item, (int)g_tres_count, false);
	bool is_valid = weights != nullptr;

	for (uint32_t i = 0; is_valid && i < g_tres_count; i++)
		is_valid = isfinite(weights[i]);
	xfree(weights);
	return is_valid;
}

/* Slurm's parser discards a whole list for one invalid item. Free the result with xfree. */
[[nodiscard]] static char *filter_tres_weights(const char *list,
					       struct settings_error_handler handler)
{
	char *items = xstrdup(list ?: "");
	char *valid_items = nullptr;
	char *rest = nullptr;

	for (char *item = strtok_r(items, ",", &rest); item; item = strtok_r(nullptr, ",", &rest))
		if (is_valid_tres_weight(item))
			xstrfmtcat(valid_items, "%s,", item);
		else
			report_invalid_tres_weight(item, handler);
	xfree(items);
	return valid_items;
}

/* Keeps only the weights that are not 0, so that the other TRES add no cost per job. */
static void read_tres_weights(struct priority_settings *settings, const slurm_conf_t *conf,
			      struct settings_error_handler handler)
{
	char *items = filter_tres_weights(conf->priority_weight_tres, handler);
	double *weights = slurm_get_tres_weight_array(items, (int)g_tres_count, false);
	size_t count = 0;

	settings->tres_indexes = xcalloc((size_t)settings->slurm_tres_count, sizeof(uint32_t));
	for (int i = 0; weights && i < settings->slurm_tres_count; i++) {
		if (weights[i] == 0)
			continue;
		settings->tres_indexes[count] = (uint32_t)i;
		weights[count++] = weights[i];
	}
	settings->tres_weights = weights;
	settings->policy.tres_weights = weights;
	settings->policy.tres_weight_count = count;
	xfree(items);
}

void read_priority_settings_from(struct priority_settings *settings, const slurm_conf_t *conf,
				 int tres_count, struct settings_error_handler handler)
{
	struct priority_settings updated = {
		.slurm_tres_count = tres_count,
		.algorithm = read_algorithm(conf),
		.reset_period = read_reset_period(conf),
		.half_life = conf->priority_decay_hl,
		.reset_now = conf->priority_reset_period == PRIORITY_RESET_NOW,
		.calculate_running = has_flag(conf, PRIORITY_FLAGS_CALCULATE_RUNNING),
		.increase_only = has_flag(conf, PRIORITY_FLAGS_INCR_ONLY),
	};

	read_parameters(&updated, conf, handler);
	read_policy(&updated.policy, conf, handler);
	read_tres_weights(&updated, conf, handler);
	free_priority_settings(settings);
	*settings = updated;
}

static void forward_error(const char *key, const char *message, void *log_error)
{
	(*(void (**)(const char *, const char *))log_error)(key, message);
}

void read_priority_settings(struct priority_settings *settings, int tres_count,
			    void (*log_error)(const char *key, const char *message))
{
	read_priority_settings_from(settings, &slurm_conf, tres_count,
				    (struct settings_error_handler){ forward_error, &log_error });
}

void free_priority_settings(struct priority_settings *settings)
{
	xfree(settings->tres_weights);
	xfree(settings->tres_indexes);
	*settings = (struct priority_settings){};
}

struct fw_fairshare_policy get_fairshare_policy(const struct priority_settings *settings)
{
	return (struct fw_fairshare_policy){ settings->algorithm, slurm_conf.fs_dampening_factor };
}
