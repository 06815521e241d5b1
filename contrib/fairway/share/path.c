#include "contrib/fairway/share/path.h"

#include <math.h>

#include "common/priority/fairshare/fairshare_analysis.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/notices.h"
#include "contrib/fairway/output/text.h"

/* A ratio of shares to usage within this distance of 1 counts as equal to 1. */
static constexpr double RATIO_TOLERANCE = 0.005;
static constexpr int NAME_WIDTH = 26;

struct share_path create_share_path(const struct assoc_info *assoc_info, uint32_t user_node)
{
	struct share_path path = { .assoc_info = assoc_info,
				   .nodes = xcalloc(assoc_info->tree.count + 1, sizeof(uint32_t)) };

	if (assoc_info->is_complete)
		path.length = fw_get_share_path(&assoc_info->tree, user_node, path.nodes);
	if (!path.length)
		path.nodes[path.length++] = user_node;
	return path;
}

static bool is_fair_tree(const struct share_path *path)
{
	return path->assoc_info->settings.algorithm == FW_FAIR_TREE;
}

static const struct fw_share_node *get_node(const struct share_path *path, uint32_t level)
{
	return &path->assoc_info->tree.nodes[path->nodes[level]];
}

static double get_ratio(const struct share_path *path, uint32_t level)
{
	return fw_get_service_ratio(get_node(path, level), path->assoc_info->settings.algorithm);
}

/* These strings are also the values of the JSON field "verdict". */
static const char *classify_level(const struct share_path *path, uint32_t level)
{
	double ratio = get_ratio(path, level);

	if (get_node(path, level)->uses_parent)
		return "as its account";
	if (!get_node(path, level)->shares)
		return "no shares";
	if (isnan(ratio))
		return "not known yet";
	if (isinf(ratio))
		return "no usage";
	if (fabs(ratio - 1) < RATIO_TOLERANCE)
		return "at its share";
	return ratio > 1 ? "under-served" : "over-served";
}

static void print_level(const struct share_path *path, uint32_t level)
{
	const struct fw_share_node *node = get_node(path, level);

	printf("  %-*s ", NAME_WIDTH,
	       truncate_name(format_assoc_name(path->assoc_info, path->nodes[level]).data,
			     NAME_WIDTH)
		       .data);
	if (node->uses_parent)
		printf("%10s", "parent");
	else
		printf("%10u", node->shares);
	printf(" %6.1f%% %6.1f%% ", 100 * node->result.norm_shares,
	       100 * node->result.effective_usage);
	if (is_fair_tree(path))
		printf("%8.3g", node->result.level_fs);
	else
		printf("%8s", "n/a");
	printf("  %s\n", classify_level(path, level));
}

void print_share_path(const struct share_path *path)
{
	printf("  %-*s %10s %7s %7s %8s\n", NAME_WIDTH, "LEVEL", "SHARES", "SHARE", "USAGE",
	       "LEVELFS");
	for (uint32_t level = 0; level < path->length; level++)
		print_level(path, level);
	if (is_fair_tree(path))
		print_wrapped(
			"SHARE and USAGE are fractions of the total among siblings. LevelFS is "
			"SHARE divided by USAGE: above 1 is under-served, which raises the factor. "
			"A parent's LevelFS takes precedence over its children's.",
			"  ");
	else
		print_wrapped("SHARE and USAGE are fractions of the cluster's total. USAGE is the "
			      "effective usage, which includes part of the parent's. A USAGE below "
			      "SHARE raises the factor.",
			      "  ");
}

static json_t *create_level_json(const struct share_path *path, uint32_t level)
{
	const slurmdb_assoc_rec_t *record = path->assoc_info->records[path->nodes[level]];
	const struct fw_share_node *node = get_node(path, level);

	return json_pack("{so sb so so so so so ss}", "name",
			 create_json_string(record->user ?: record->acct), "is_user", node->is_user,
			 "shares", node->uses_parent ? json_null() : json_integer(node->shares),
			 "raw_usage", create_json_number((double)node->usage), "share",
			 create_json_number(node->result.norm_shares), "usage",
			 create_json_number(node->result.effective_usage), "level_fs",
			 create_json_number(is_fair_tree(path) ? node->result.level_fs : NAN),
			 "verdict", classify_level(path, level));
}

json_t *create_share_path_json(const struct share_path *path)
{
	json_t *levels = json_array();

	for (uint32_t level = 0; level < path->length; level++)
		(void)json_array_append_new(levels, create_level_json(path, level));
	return levels;
}

/* Returns path->length if no level is over-served. */
static uint32_t find_over_served_level(const struct share_path *path)
{
	for (uint32_t level = 0; level < path->length; level++)
		if (get_ratio(path, level) < 1 - RATIO_TOLERANCE)
			return level;
	return path->length;
}

static void format_cause(struct fw_string_buffer *message, const struct share_path *path,
			 uint32_t level)
{
	uint32_t user_level = path->length - 1;

	fw_append_format(message, "The cause is %s, which has ",
			 format_assoc_name(path->assoc_info, path->nodes[level]).data);
	if (get_ratio(path, level) > 0)
		fw_append_format(message, "used %.3g times its share.", 1 / get_ratio(path, level));
	else
		fw_append_format(message, "no shares.");
	if (level < user_level && get_node(path, user_level)->usage < 1)
		fw_append_sentence(
			message,
			"%.64s has used nothing, but the factor also depends on that account.",
			path->assoc_info->records[path->nodes[user_level]]->user);
}

uint32_t explain_over_served_node(const struct share_path *path, struct notices notices)
{
	bool is_complete = path->assoc_info->is_complete;
	uint32_t level = find_over_served_level(path);
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (level < path->length)
		format_cause(&message, path, level);
	else
		fw_append_format(&message, "No level%s is over-served.",
				 is_complete ? "" : " shown");
	if (!is_complete)
		fw_append_sentence(&message,
				   "PrivateData hides the parent accounts, which may be the cause, "
				   "and their limits. There can be no forecast without them.");
	add_notice(notices, "%s", fw_get_string(&message));
	return level < path->length ? path->nodes[level] : FW_NO_NODE;
}
