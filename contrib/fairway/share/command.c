/*
 * fairway share: for each association of a user, its fair-share factor, its path through the
 * account tree, its TRESRunMins limits and a forecast.
 */
#include "contrib/fairway/share/command.h"

#include <inttypes.h>

#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/client/pending_queue.h"
#include "contrib/fairway/client/run_limits.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/notices.h"
#include "contrib/fairway/share/forecast.h"
#include "contrib/fairway/share/path.h"

static const char help[] =
	"Usage: fairway share [--json] [-A ACCOUNT] [USER]\n"
	"\n"
	"Shows the path from the root account to a user, by default you: the shares and\n"
	"usage at each level, the level that lowers the fair-share factor, each\n"
	"TRESRunMins limit with its headroom, and a forecast of the factor.\n";

/* The output for one association of the user. */
struct share_report {
	const struct assoc_info *assoc_info;
	const partition_info_msg_t *partitions; /* nullptr if PrivateData hides them */
	uint32_t user_node;
	struct notices notices;
};

/* Returns whether qos is that of a partition, or one that the association may request. */
static bool is_applicable_qos(const struct share_report *report, const slurmdb_qos_rec_t *qos)
{
	bitstr_t *valid_qos = report->assoc_info->records[report->user_node]->usage->valid_qos;

	for (uint32_t i = 0; report->partitions && i < report->partitions->record_count; i++)
		if (!xstrcmp(report->partitions->partition_array[i].qos_char, qos->name))
			return true;
	return valid_qos && qos->id < bit_size(valid_qos) && bit_test(valid_qos, qos->id);
}

static json_t *explain_limits(const struct share_report *report)
{
	struct run_limits limits = { .assoc_info = report->assoc_info,
				     .user_node = report->user_node };
	list_itr_t *iterator = list_iterator_create(report->assoc_info->qos);
	json_t *list = json_array();

	add_assoc_run_limits(&limits);
	for (const slurmdb_qos_rec_t *qos; (qos = list_next(iterator));)
		if (is_applicable_qos(report, qos))
			add_qos_run_limits(&limits, qos);
	list_iterator_destroy(iterator);
	for (size_t i = 0; i < limits.count; i++) {
		const struct run_limit *limit = &limits.items[i];

		add_notice(report->notices, "%s: %" PRIu64 " in use, %" PRIu64 " free.",
			   format_run_limit(&limits, limit).data, limit->used_minutes,
			   get_run_limit_headroom(limit));
		(void)json_array_append_new(list, create_run_limit_json(&limits, limit));
	}
	return list;
}

static void add_factor_notice(const struct share_report *report)
{
	const struct assoc_info *assoc_info = report->assoc_info;
	const slurmdb_assoc_rec_t *record = assoc_info->records[report->user_node];
	uint32_t weight = assoc_info->settings.policy.weights[FW_FACTOR_FAIRSHARE];
	double factor = assoc_info->tree.nodes[report->user_node].result.factor;
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	fw_append_format(&message, "%.64s in %.64s", record->user, record->acct);
	if (record->partition)
		fw_append_format(&message, ", partition %.64s,", record->partition);
	fw_append_format(&message, " has the fair-share factor %.3f of 1 (%s)", factor,
			 get_algorithm_name(assoc_info->settings.algorithm));
	if (weight)
		add_notice(report->notices, "%s, worth %.0f of %u points.", fw_get_string(&message),
			   factor * weight, weight);
	else
		add_notice(report->notices, "%s, but PriorityWeightFairshare is 0.",
			   fw_get_string(&message));
}

static json_t *explain_association(const struct share_report *report)
{
	const struct assoc_info *assoc_info = report->assoc_info;
	const slurmdb_assoc_rec_t *record = assoc_info->records[report->user_node];
	struct share_path path = create_share_path(assoc_info, report->user_node);
	json_t *levels = create_share_path_json(&path);
	json_t *forecast = json_null();
	json_t *limits;
	uint32_t cause;

	add_factor_notice(report);
	if (!report->notices.json)
		print_share_path(&path);
	cause = explain_over_served_node(&path, report->notices);
	xfree(path.nodes);
	limits = explain_limits(report);
	if (assoc_info->is_complete)
		forecast = explain_forecast(assoc_info, report->user_node, cause, report->notices);
	return json_pack(
		"{so so so so so so so so}", "account", create_json_string(record->acct),
		"partition", create_json_string(record->partition), "factor",
		create_json_number(assoc_info->tree.nodes[report->user_node].result.factor), "path",
		levels, "cause",
		cause == FW_NO_NODE ? json_null()
				    : create_json_string(format_assoc_name(assoc_info, cause).data),
		"limits", limits, "forecast", forecast, "remarks",
		report->notices.json ?: json_null());
}

/* Returns an array with an item for each association of user; only with account, if not nullptr. */
static json_t *explain_user(const struct assoc_info *assoc_info, const char *user,
			    const char *account, bool is_json)
{
	const partition_info_msg_t *partitions = load_visible_partitions(assoc_info);
	json_t *list = json_array();

	for (uint32_t node = 0; node < assoc_info->tree.count; node++) {
		const slurmdb_assoc_rec_t *record = assoc_info->records[node];
		struct share_report report;

		if (!record->user || xstrcasecmp(record->user, user) ||
		    (account && xstrcasecmp(record->acct, account)))
			continue;
		if (!is_json && json_array_size(list))
			printf("\n");
		report = (struct share_report){ assoc_info, partitions, node,
						create_notices(is_json) };
		(void)json_array_append_new(list, explain_association(&report));
	}
	return list;
}

static enum exit_status run_share(struct invocation *invocation)
{
	static const struct option options[] = { { "account", required_argument, nullptr, 'A' },
						 COMMON_LONG_OPTIONS };
	const char *account = nullptr;
	struct assoc_info assoc_info;
	const char *user;
	json_t *list;

	while (parse_next_option(invocation, "A:" COMMON_SHORT_OPTIONS, options))
		account = optarg;
	if (invocation->argument_count > 1)
		exit_with_error(STATUS_BAD_USAGE,
				"name one user at most; see fairway share --help");
	connect_to_slurm();
	user = invocation->argument_count ? invocation->arguments[0] : uid_to_string(getuid());
	if (!slurm_with_slurmdbd())
		exit_with_error(STATUS_ERRORS, "this cluster has no slurmdbd, and so no shares");
	load_assoc_info(&assoc_info, nullptr);
	list = explain_user(&assoc_info, user, account, invocation->is_json);
	if (!json_array_size(list))
		exit_with_error(STATUS_ERRORS, "user \"%.60s\" has no association%s%.60s%s", user,
				account ? " with account " : "", account ?: "",
				assoc_info.is_complete ? "" : ", or PrivateData hides it");
	if (invocation->is_json)
		print_json(json_pack("{so ss sb so}", "user", create_json_string(user), "algorithm",
				     get_algorithm_name(assoc_info.settings.algorithm),
				     "whole_tree", assoc_info.is_complete, "associations", list));
	return STATUS_OK;
}

const struct subcommand share_subcommand = {
	.name = "share",
	.summary = "show a user's fair-share, limits and forecast",
	.help = help,
	.run = run_share,
};
