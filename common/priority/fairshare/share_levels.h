/*
 * The levels of a share tree: which nodes are siblings for fair-share.
 *
 * A node's effective parent is its nearest ancestor that has shares of its own. An account with
 * FairShare=parent therefore has no effective children: they join the level above.
 */
#ifndef FAIRWAY_PRIORITY_FAIRSHARE_SHARE_LEVELS_H
#define FAIRWAY_PRIORITY_FAIRSHARE_SHARE_LEVELS_H

#include "common/priority/fairshare/share_tree.h"

/* A node's effective parent, children and siblings, as indexes into the tree or FW_NO_NODE. */
struct fw_share_link {
	uint32_t parent;
	uint32_t first_child;
	uint32_t next_sibling;
	/* Totals over the children without FairShare=parent. */
	uint64_t child_shares;
	long double child_usage;
};

struct fw_share_levels {
	struct fw_share_link *links; /* one for each node */
	uint32_t *top_down;	     /* the root, then each descendant after its parent */
	uint32_t reachable_count;    /* the length of top_down */
};

/* Returns false if memory is exhausted. Free levels in either case. */
[[nodiscard]] bool fw_build_share_levels(struct fw_share_levels *levels,
					 const struct fw_share_tree *tree);

void fw_free_share_levels(struct fw_share_levels *levels);

/*
 * Returns the shares of the node at index as a fraction of its level's; 0 if the level has none.
 */
double fw_get_share_fraction(const struct fw_share_levels *levels, const struct fw_share_tree *tree,
			     uint32_t index);

#endif
