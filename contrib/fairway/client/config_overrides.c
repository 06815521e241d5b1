#include "contrib/fairway/client/config_overrides.h"

#include "common/util/nearest_name.h"
#include "common/util/span.h"
#include "contrib/fairway/output/notices.h"
#include "contrib/fairway/output/status.h"
#include "plugins/config/priority_flags.h"

struct override_parser {
	struct config_overrides *overrides;
	const struct assoc_info *assoc_info;
	struct notices notices;
	slurm_conf_t conf;	 /* a shallow copy of slurm_conf */
	uint64_t specified_keys; /* one bit for each index of keys */
	const char *key;	 /* in its canonical spelling */
	char *value;
	const char *user; /* user and account select the associations of the next Fairshare */
	const char *account;
};

[[noreturn]] static void reject_value(const struct override_parser *parser,
				      const char *valid_values)
{
	exit_with_error(STATUS_BAD_USAGE, "%s is \"%.60s\"; it must be %s", parser->key,
			parser->value, valid_values);
}

static uint32_t parse_number(const struct override_parser *parser, uint32_t min, uint32_t max)
{
	FW_SCOPED_BUFFER struct fw_string_buffer valid_values = {};
	uint64_t number;

	if (fw_parse_unsigned(fw_make_span(parser->value), max, &number) && number >= min)
		return (uint32_t)number;
	fw_append_format(&valid_values, "a whole number from %u to %u", min, max);
	reject_value(parser, fw_get_string(&valid_values));
}

static bool is_value_in_list(const struct override_parser *parser, const char *valid_values)
{
	return fw_list_contains_ignore_case(valid_values, fw_make_span(parser->value));
}

static void set_weight(struct override_parser *parser, void *weight)
{
	*(uint32_t *)weight = parse_number(parser, 0, UINT32_MAX);
}

static void set_string(struct override_parser *parser, void *string)
{
	*(char **)string = parser->value;
}

static void set_time(struct override_parser *parser, void *seconds)
{
	int minutes = time_str2mins(parser->value);

	if (minutes < 0 && minutes != (int)INFINITE)
		reject_value(parser, "a time such as 90, 12:00:00 or 7-0");
	*(uint32_t *)seconds = (uint32_t)minutes * 60;
}

static void report_delayed_effect(const struct override_parser *parser)
{
	add_notice(parser->notices, "%s changes no priority immediately, only over time.",
		   parser->key);
}

static void set_delayed_time(struct override_parser *parser, void *seconds)
{
	set_time(parser, seconds);
	report_delayed_effect(parser);
}

static void set_favor_small(struct override_parser *parser, void *flag)
{
	if (!is_value_in_list(parser, "yes,true,1,no,false,0"))
		reject_value(parser, "yes or no");
	*(uint16_t *)flag = is_value_in_list(parser, "yes,true,1");
}

static void reject_diagnostic(const struct fw_diagnostic *diagnostic,
			      [[maybe_unused]] void *context)
{
	exit_with_error(STATUS_BAD_USAGE, "%s", fw_get_string(&diagnostic->message));
}

static void set_flags(struct override_parser *parser, void *flags)
{
	uint16_t old_flags = *(uint16_t *)flags;
	uint16_t new_flags = parse_priority_flags(
		parser->value, (struct fw_reporter){ reject_diagnostic, nullptr });

	*(uint16_t *)flags = new_flags;
	if ((old_flags ^ new_flags) & PRIORITY_FLAGS_MAX_TRES)
		add_notice(parser->notices,
			   "MAX_TRES changes what jobs are billed; that is not shown.");
	if (new_flags & PRIORITY_FLAGS_INCR_ONLY)
		add_notice(parser->notices,
			   "Under INCR_ONLY, sprio shows a fall but the job keeps its priority.");
}

static void set_dampening(struct override_parser *parser, void *factor)
{
	*(uint16_t *)factor = (uint16_t)parse_number(parser, 1, UINT16_MAX - 2);
	parser->overrides->changes_fairshare |=
		!(parser->conf.priority_flags & PRIORITY_FLAGS_FAIR_TREE);
}

static void set_reset_period(struct override_parser *parser, [[maybe_unused]] void *field)
{
	struct fw_share_tree *tree = &parser->overrides->tree;

	if (!is_value_in_list(parser, "none,now,daily,weekly,monthly,quarterly,yearly"))
		reject_value(parser, "NONE, NOW, DAILY, WEEKLY, MONTHLY, QUARTERLY or YEARLY");
	if (!is_value_in_list(parser, "now")) {
		report_delayed_effect(parser);
		return;
	}
	for (uint32_t node = 0; node < tree->count; node++)
		tree->nodes[node].usage = 0;
	parser->overrides->changes_fairshare = true;
}

static void set_type(struct override_parser *parser, [[maybe_unused]] void *field)
{
	if (!is_value_in_list(parser, "priority/multifactor_fairway,priority/multifactor"))
		reject_value(parser, "priority/multifactor_fairway or priority/multifactor");
	parser->overrides->changes_fairshare = true;
}

static void set_site_factor(struct override_parser *parser, [[maybe_unused]] void *field)
{
	add_notice(parser->notices, "%s cannot be previewed: jobs keep their site factors.",
		   parser->key);
}

static void select_user(struct override_parser *parser, [[maybe_unused]] void *field)
{
	parser->user = parser->value;
}

static void select_account(struct override_parser *parser, [[maybe_unused]] void *field)
{
	parser->account = parser->value;
}

static bool is_assoc_selected(const struct override_parser *parser,
			      const slurmdb_assoc_rec_t *record)
{
	return !xstrcasecmp(record->user, parser->user) &&
	       (!parser->account || !xstrcasecmp(record->acct, parser->account));
}

static void require_complete_tree(const struct assoc_info *assoc_info)
{
	if (!slurm_with_slurmdbd())
		exit_with_error(STATUS_ERRORS, "this cluster has no slurmdbd, and so no shares");
	if (!assoc_info->is_complete)
		exit_with_error(
			STATUS_ERRORS,
			"that change needs the account tree, which PrivateData hides from you");
}

static void set_shares(struct override_parser *parser, [[maybe_unused]] void *field)
{
	bool uses_parent = is_value_in_list(parser, "parent");
	uint32_t shares =
		uses_parent ? SLURMDB_FS_USE_PARENT : parse_number(parser, 0, INT32_MAX - 1);
	struct fw_share_tree *tree = &parser->overrides->tree;
	bool was_found = false;

	if (!parser->user && !parser->account)
		exit_with_error(STATUS_BAD_USAGE,
				"Fairshare must follow User=NAME, Account=NAME or both");
	require_complete_tree(parser->assoc_info);
	for (uint32_t node = 0; node < tree->count; node++) {
		if (is_assoc_selected(parser, parser->assoc_info->records[node])) {
			tree->nodes[node].shares = shares;
			tree->nodes[node].uses_parent = uses_parent;
			was_found = true;
		}
	}
	if (!was_found)
		exit_with_error(STATUS_ERRORS, "no association has%s%.60s%s%.60s",
				parser->user ? " User=" : "", parser->user ?: "",
				parser->account ? " Account=" : "", parser->account ?: "");
	parser->overrides->changes_fairshare = true;
	parser->user = parser->account = nullptr;
}

static const struct key {
	const char *name;
	void (*set)(struct override_parser *parser, void *field);
	size_t offset; /* of field in slurm_conf_t, if set uses it */
} keys[] = {
	{ "Account", select_account, 0 },
	{ "Fairshare", set_shares, 0 },
	{ "FairShareDampeningFactor", set_dampening, offsetof(slurm_conf_t, fs_dampening_factor) },
	{ "PriorityCalcPeriod", set_delayed_time, offsetof(slurm_conf_t, priority_calc_period) },
	{ "PriorityDecayHalfLife", set_delayed_time, offsetof(slurm_conf_t, priority_decay_hl) },
	{ "PriorityFavorSmall", set_favor_small, offsetof(slurm_conf_t, priority_favor_small) },
	{ "PriorityFlags", set_flags, offsetof(slurm_conf_t, priority_flags) },
	{ "PriorityMaxAge", set_time, offsetof(slurm_conf_t, priority_max_age) },
	{ "PriorityParameters", set_string, offsetof(slurm_conf_t, priority_params) },
	{ "PrioritySiteFactorParameters", set_site_factor, 0 },
	{ "PrioritySiteFactorPlugin", set_site_factor, 0 },
	{ "PriorityType", set_type, 0 },
	{ "PriorityUsageResetPeriod", set_reset_period, 0 },
	{ "PriorityWeightAge", set_weight, offsetof(slurm_conf_t, priority_weight_age) },
	{ "PriorityWeightAssoc", set_weight, offsetof(slurm_conf_t, priority_weight_assoc) },
	{ "PriorityWeightFairshare", set_weight, offsetof(slurm_conf_t, priority_weight_fs) },
	{ "PriorityWeightJobSize", set_weight, offsetof(slurm_conf_t, priority_weight_js) },
	{ "PriorityWeightPartition", set_weight, offsetof(slurm_conf_t, priority_weight_part) },
	{ "PriorityWeightQOS", set_weight, offsetof(slurm_conf_t, priority_weight_qos) },
	{ "PriorityWeightTRES", set_string, offsetof(slurm_conf_t, priority_weight_tres) },
	{ "Shares", set_shares, 0 },
	{ "User", select_user, 0 },
};

static_assert(ARRAY_SIZE(keys) <= 64);

static const struct key *find_key(struct fw_span name)
{
	struct fw_name_search search = { .target = name };
	const struct key *nearest = keys;

	for (const struct key *key = keys; key < &keys[ARRAY_SIZE(keys)]; key++) {
		if (fw_span_equals_string_ignore_case(name, key->name))
			return key;
		if (fw_update_nearest_name(&search, key->name))
			nearest = key;
	}
	exit_with_error(STATUS_BAD_USAGE, "there is no setting \"%.*s\"; the nearest is %s",
			FW_QUOTE(name), nearest->name);
}

static void apply_argument(struct override_parser *parser, const char *argument)
{
	const char *equals = strchr(argument, '=');
	const struct key *key;
	struct fw_span value;

	if (!equals)
		exit_with_error(STATUS_BAD_USAGE,
				"\"%.60s\" is not KEY=VALUE; see fairway preview --help", argument);
	key = find_key(fw_make_trimmed_span(argument, equals));
	value = fw_make_trimmed_span(equals + 1, equals + strlen(equals));
	parser->key = key->name;
	parser->value = xstrdup_printf("%.*s", (int)value.length, value.start);
	parser->specified_keys |= 1ULL << (key - keys);
	key->set(parser, (char *)&parser->conf + key->offset);
}

/* An error that the live configuration already has is not the caller's, and is ignored. */
static void reject_specified_setting(const char *key, const char *message, void *context)
{
	const struct override_parser *parser = context;

	if (parser->specified_keys & 1ULL << (find_key(fw_make_span(key)) - keys))
		exit_with_error(STATUS_BAD_USAGE, "%s: %s", key, message);
}

void apply_config_overrides(struct config_overrides *overrides, const struct assoc_info *assoc_info,
			    char **arguments, int argument_count, struct notices notices)
{
	struct override_parser parser = { .overrides = overrides,
					  .assoc_info = assoc_info,
					  .notices = notices,
					  .conf = slurm_conf };
	struct fw_share_tree *tree = &overrides->tree;

	*overrides = (struct config_overrides){ .tree = assoc_info->tree };
	tree->nodes = xcalloc(tree->count + 1, sizeof(*tree->nodes));
	memcpy(tree->nodes, assoc_info->tree.nodes, tree->count * sizeof(*tree->nodes));
	for (int i = 0; i < argument_count; i++)
		apply_argument(&parser, arguments[i]);
	if (parser.user || parser.account)
		exit_with_error(STATUS_BAD_USAGE,
				"User and Account must be followed by Fairshare=SHARES");
	read_priority_settings_from(
		&overrides->settings, &parser.conf, (int)g_tres_count,
		(struct settings_error_handler){ reject_specified_setting, &parser });
	overrides->changes_fairshare |=
		overrides->settings.algorithm != assoc_info->settings.algorithm;
	overrides->changes_fairshare &= slurm_with_slurmdbd();
	if (!overrides->changes_fairshare)
		return;
	require_complete_tree(assoc_info);
	if (!fw_evaluate_fairshare(tree,
				   (struct fw_fairshare_policy){ overrides->settings.algorithm,
								 parser.conf.fs_dampening_factor }))
		exit_with_error(STATUS_UNAVAILABLE, "out of memory");
}
