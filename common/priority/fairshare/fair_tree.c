#include "common/priority/fairshare/fair_tree.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "common/util/saturating_math.h"

struct candidate {
	double level_fs;
	uint32_t node;
};

struct ranking {
	struct fw_share_node *nodes;
	const struct fw_share_link *links;
	struct candidate *candidates; /* each node is appended once, next to its siblings */
	uint32_t candidate_count;
	uint32_t user_count;
	uint32_t unranked_count;
	uint32_t tied_rank; /* if not 0, the next users are tied with ones of this rank */
};

/*
 * One division of two products, which are exact for integers of ordinary size. Equal ratios then
 * compare equal, which they would not if shares and usage were rounded separately.
 */
static double compute_level_fs(const struct fw_share_node *node, long double level_usage,
			       uint64_t level_shares)
{
	long double ratio;

	if (node->uses_parent)
		return node->is_user ? INFINITY : 0;
	if (!node->shares)
		return 0;
	if (node->usage <= 0 || level_usage <= 0)
		return INFINITY;
	ratio = (node->shares * level_usage) / ((long double)level_shares * node->usage);
	return ratio < DBL_MAX ? (double)ratio : DBL_MAX;
}

static void evaluate_node(struct fw_share_tree *tree, const struct fw_share_levels *levels,
			  uint32_t index)
{
	struct fw_share_node *node = &tree->nodes[index];
	uint32_t parent_index = levels->links[index].parent;
	const struct fw_share_node *parent = &tree->nodes[parent_index];

	node->result.norm_shares = node->uses_parent ? parent->result.norm_shares
						     : fw_get_share_fraction(levels, tree, index);
	if (node->usage > 0 && parent->usage > 0)
		node->result.effective_usage = (double)(node->usage / parent->usage);
	node->result.level_fs =
		compute_level_fs(node, parent->usage, levels->links[parent_index].child_shares);
}

static int compare_level_fs_descending(const void *left, const void *right)
{
	double a = ((const struct candidate *)left)->level_fs;
	double b = ((const struct candidate *)right)->level_fs;

	return FW_COMPARE(b, a);
}

static void append_children(struct ranking *ranking, uint32_t account)
{
	for (uint32_t child = ranking->links[account].first_child; child != FW_NO_NODE;
	     child = ranking->links[child].next_sibling)
		ranking->candidates[ranking->candidate_count++] =
			(struct candidate){ ranking->nodes[child].result.level_fs, child };
}

static void rank_user(struct ranking *ranking, uint32_t user)
{
	if (!ranking->tied_rank)
		ranking->tied_rank = ranking->unranked_count;
	ranking->nodes[user].result.factor = ranking->tied_rank / (double)ranking->user_count;
	ranking->unranked_count--;
}

/*
 * Ranks the tied users at the start of the sorted range [next, end), and appends the children of
 * the tied accounts. Returns the index after the tie.
 */
static uint32_t rank_tied_candidates(struct ranking *ranking, uint32_t next, uint32_t end)
{
	double best_level_fs = ranking->candidates[next].level_fs;

	do {
		uint32_t node = ranking->candidates[next++].node;

		if (ranking->nodes[node].is_user)
			rank_user(ranking, node);
		append_children(ranking, node);
	} while (next < end && ranking->candidates[next].level_fs >= best_level_fs);
	return next;
}

/* Ranks the users in and below the candidates from index next on. Recurses as deep as the tree. */
static void rank_candidates(struct ranking *ranking, uint32_t next) // NOLINT(misc-no-recursion)
{
	uint32_t end = ranking->candidate_count;

	qsort(&ranking->candidates[next], end - next, sizeof(*ranking->candidates),
	      compare_level_fs_descending);
	while (next < end) {
		uint32_t unranked_count = ranking->unranked_count;
		uint32_t first_child_index = ranking->candidate_count;

		next = rank_tied_candidates(ranking, next, end);
		if (ranking->candidate_count > first_child_index)
			rank_candidates(ranking, first_child_index);
		if (ranking->unranked_count < unranked_count)
			ranking->tied_rank = 0;
	}
}

bool fw_evaluate_fair_tree(struct fw_share_tree *tree, const struct fw_share_levels *levels)
{
	struct ranking ranking = {
		.nodes = tree->nodes,
		.links = levels->links,
		.candidates = calloc(levels->reachable_count, sizeof(*ranking.candidates)),
	};

	if (!ranking.candidates)
		return false;
	for (uint32_t i = 1; i < levels->reachable_count; i++) {
		evaluate_node(tree, levels, levels->top_down[i]);
		ranking.user_count += tree->nodes[levels->top_down[i]].is_user;
	}
	ranking.unranked_count = ranking.user_count;
	append_children(&ranking, tree->root);
	rank_candidates(&ranking, 0);
	free(ranking.candidates);
	return true;
}
