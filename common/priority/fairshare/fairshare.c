#include "common/priority/fairshare/fairshare.h"

#include <math.h>

#include "common/priority/fairshare/fair_tree.h"
#include "common/priority/fairshare/share_levels.h"

/* How fast an account's imbalance overrides its children's, from Slurm's depth-oblivious guide. */
static constexpr double IMBALANCE_STEEPNESS = 5;

double fw_compute_fairshare_factor(double effective_usage, double norm_shares, uint16_t dampening)
{
	if (norm_shares <= 0)
		return 0;
	return pow(2, -(effective_usage / norm_shares / (dampening ? dampening : 1)));
}

static double normalize_usage(const struct fw_share_tree *tree, long double usage)
{
	long double total = tree->nodes[tree->root].usage;

	if (usage <= 0 || total <= 0)
		return 0;
	return usage < total ? (double)(usage / total) : 1;
}

/* Interpolates between a node's usage and its parent's by the node's fraction of the shares. */
static double compute_classic_usage(double usage, double parent_usage, double share_fraction)
{
	return usage + ((parent_usage - usage) * share_fraction);
}

/*
 * The parent's usage ratio times the node's ratio within its level. If the two deviate from 1 in
 * opposite directions, the node's ratio is attenuated by the size of the parent's deviation.
 */
static double compute_depth_oblivious_usage(const struct fw_share_result *result,
					    const struct fw_share_result *parent,
					    double level_usage)
{
	double parent_ratio;
	double local_ratio;
	double imbalance;

	if (result->norm_shares <= 0 || result->norm_usage <= 0 || parent->effective_usage <= 0)
		return result->norm_usage;
	parent_ratio = parent->effective_usage / parent->norm_shares;
	local_ratio =
		(result->norm_usage / result->norm_shares) / (level_usage / parent->norm_shares);
	if ((parent_ratio > 1) != (local_ratio > 1)) {
		imbalance = IMBALANCE_STEEPNESS * log(parent_ratio);
		local_ratio = pow(local_ratio, 1 / (1 + (imbalance * imbalance)));
	}
	return parent_ratio * local_ratio * result->norm_shares;
}

static double compute_effective_usage(const struct fw_share_tree *tree,
				      const struct fw_share_levels *levels, uint32_t index,
				      enum fw_fairshare_algorithm algorithm)
{
	const struct fw_share_node *node = &tree->nodes[index];
	uint32_t parent_index = levels->links[index].parent;
	const struct fw_share_link *level = &levels->links[parent_index];
	const struct fw_share_result *parent = &tree->nodes[parent_index].result;

	if (parent_index == tree->root)
		return node->result.norm_usage;
	if (node->uses_parent)
		return parent->effective_usage;
	if (algorithm == FW_DEPTH_OBLIVIOUS)
		return compute_depth_oblivious_usage(&node->result, parent,
						     normalize_usage(tree, level->child_usage));
	if (!level->child_shares)
		return parent->effective_usage;
	return compute_classic_usage(node->result.norm_usage, parent->effective_usage,
				     fw_get_share_fraction(levels, tree, index));
}

static void evaluate_by_formula(struct fw_share_tree *tree, const struct fw_share_levels *levels,
				struct fw_fairshare_policy policy)
{
	tree->nodes[tree->root].result.norm_shares = 1;
	tree->nodes[tree->root].result.factor = fw_compute_fairshare_factor(1, 1, policy.dampening);

	for (uint32_t i = 1; i < levels->reachable_count; i++) {
		uint32_t index = levels->top_down[i];
		struct fw_share_node *node = &tree->nodes[index];
		struct fw_share_result *result = &node->result;
		const struct fw_share_result *parent =
			&tree->nodes[levels->links[index].parent].result;

		result->norm_shares = parent->norm_shares;
		if (!node->uses_parent)
			result->norm_shares *= fw_get_share_fraction(levels, tree, index);
		result->effective_usage =
			compute_effective_usage(tree, levels, index, policy.algorithm);
		result->factor = node->uses_parent
					 ? parent->factor
					 : fw_compute_fairshare_factor(result->effective_usage,
								       result->norm_shares,
								       policy.dampening);
	}
}

static bool evaluate_levels(struct fw_share_tree *tree, const struct fw_share_levels *levels,
			    struct fw_fairshare_policy policy)
{
	for (uint32_t i = 0; i < levels->reachable_count; i++) {
		struct fw_share_node *node = &tree->nodes[levels->top_down[i]];

		node->result.norm_usage = normalize_usage(tree, node->usage);
	}
	tree->nodes[tree->root].result.effective_usage = 1;
	if (policy.algorithm == FW_FAIR_TREE)
		return fw_evaluate_fair_tree(tree, levels);
	evaluate_by_formula(tree, levels, policy);
	return true;
}

bool fw_evaluate_fairshare(struct fw_share_tree *tree, struct fw_fairshare_policy policy)
{
	struct fw_share_levels levels;
	bool is_evaluated;

	for (uint32_t i = 0; i < tree->count; i++)
		tree->nodes[i].result = (struct fw_share_result){};
	if (tree->root >= tree->count)
		return true;
	is_evaluated =
		fw_build_share_levels(&levels, tree) && evaluate_levels(tree, &levels, policy);
	fw_free_share_levels(&levels);
	return is_evaluated;
}
