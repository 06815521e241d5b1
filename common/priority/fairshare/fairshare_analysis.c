#include "common/priority/fairshare/fairshare_analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/priority/fairshare/share_levels.h"

uint32_t fw_get_share_path(const struct fw_share_tree *tree, uint32_t node, uint32_t *path)
{
	uint32_t length = 0;

	for (uint32_t steps = 0; node != tree->root; node = tree->nodes[node].parent) {
		if (node >= tree->count || steps++ == tree->count)
			return 0;
		if (tree->nodes[node].is_user || !tree->nodes[node].uses_parent)
			path[length++] = node;
	}
	for (uint32_t i = 0; i < length / 2; i++) {
		node = path[i];
		path[i] = path[length - 1 - i];
		path[length - 1 - i] = node;
	}
	return length;
}

double fw_get_service_ratio(const struct fw_share_node *node, enum fw_fairshare_algorithm algorithm)
{
	const struct fw_share_result *result = &node->result;

	if (algorithm == FW_FAIR_TREE)
		return result->level_fs;
	if (result->norm_shares <= 0)
		return 0;
	return result->effective_usage > 0 ? result->norm_shares / result->effective_usage
					   : INFINITY;
}

uint32_t fw_find_diverging_level(const struct fw_share_tree *tree,
				 enum fw_fairshare_algorithm algorithm,
				 const uint32_t *const paths[2], const uint32_t lengths[2])
{
	uint32_t level = 0;

	for (; level < lengths[0] && level < lengths[1]; level++) {
		const struct fw_share_node *a = &tree->nodes[paths[0][level]];
		const struct fw_share_node *b = &tree->nodes[paths[1][level]];

		if (a != b &&
		    (algorithm != FW_FAIR_TREE || a->result.level_fs != b->result.level_fs))
			break;
	}
	return level;
}

/* top_down has each node after its parent, so one pass finds all descendants of idle.node. */
static void decay_subtree(struct fw_share_tree *tree, const struct fw_share_levels *levels,
			  struct fw_idle_subtree idle, bool *is_idle)
{
	long double removed_usage = tree->nodes[idle.node].usage * (1 - idle.decay_factor);

	for (uint32_t i = 1; i < levels->reachable_count; i++) {
		uint32_t index = levels->top_down[i];

		is_idle[index] = index == idle.node || is_idle[tree->nodes[index].parent];
		if (is_idle[index])
			tree->nodes[index].usage *= idle.decay_factor;
	}
	for (uint32_t ancestor = idle.node; is_idle[idle.node] && ancestor != tree->root;) {
		ancestor = tree->nodes[ancestor].parent;
		tree->nodes[ancestor].usage -= removed_usage;
	}
}

double fw_forecast_fairshare_factor(const struct fw_share_tree *tree,
				    struct fw_fairshare_policy policy, struct fw_idle_subtree idle,
				    uint32_t user)
{
	struct fw_share_tree forecast = { calloc(tree->count, sizeof(*tree->nodes)), tree->count,
					  tree->root };
	bool *is_idle = calloc(tree->count, sizeof(*is_idle));
	struct fw_share_levels levels;
	double factor = -1;

	if (fw_build_share_levels(&levels, tree) && forecast.nodes && is_idle) {
		memcpy(forecast.nodes, tree->nodes, tree->count * sizeof(*tree->nodes));
		decay_subtree(&forecast, &levels, idle, is_idle);
		if (fw_evaluate_fairshare(&forecast, policy))
			factor = forecast.nodes[user].result.factor;
	}
	fw_free_share_levels(&levels);
	free(is_idle);
	free(forecast.nodes);
	return factor;
}

double fw_get_break_even_decay_factor(const struct fw_share_tree *tree, uint32_t node)
{
	long double usage = tree->nodes[node].usage;
	struct fw_share_levels levels;
	double decay_factor = 0;

	if (fw_build_share_levels(&levels, tree) && levels.links[node].parent != FW_NO_NODE) {
		long double sibling_usage = tree->nodes[levels.links[node].parent].usage - usage;
		double share_fraction = fw_get_share_fraction(&levels, tree, node);

		decay_factor = share_fraction < 1 && usage > 0
				       ? (double)(share_fraction * sibling_usage /
						  ((1 - share_fraction) * usage))
				       : 1;
	}
	fw_free_share_levels(&levels);
	return fmax(0, decay_factor);
}
