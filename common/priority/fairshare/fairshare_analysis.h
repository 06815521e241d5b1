/*
 * Analysis of an evaluated share tree: where the paths of two users diverge, and how a user's
 * factor changes while a subtree is idle.
 */
#ifndef FAIRWAY_PRIORITY_FAIRSHARE_FAIRSHARE_ANALYSIS_H
#define FAIRWAY_PRIORITY_FAIRSHARE_FAIRSHARE_ANALYSIS_H

#include "common/priority/fairshare/fairshare.h"

/*
 * Writes the nodes from below the root down to node into path, which has capacity for tree->count,
 * and returns their number. Accounts with FairShare=parent are omitted. Returns 0 if node does not
 * descend from the root.
 */
uint32_t fw_get_share_path(const struct fw_share_tree *tree, uint32_t node, uint32_t *path);

/* Returns shares over usage, as algorithm normalizes them. Above 1 means under-served. */
double fw_get_service_ratio(const struct fw_share_node *node,
			    enum fw_fairshare_algorithm algorithm);

/*
 * Returns the first level at which paths have different nodes; under Fair Tree, which merges ties,
 * nodes that are not tied. If there is none, returns the smaller of lengths.
 */
uint32_t fw_find_diverging_level(const struct fw_share_tree *tree,
				 enum fw_fairshare_algorithm algorithm,
				 const uint32_t *const paths[2], const uint32_t lengths[2]);

/* node and its descendants run no jobs, while the usage of all other users stays constant. */
struct fw_idle_subtree {
	uint32_t node;
	double decay_factor; /* the fraction of the subtree's usage that remains */
};

/* Returns the factor of user after idle; negative if memory is exhausted. */
double fw_forecast_fairshare_factor(const struct fw_share_tree *tree,
				    struct fw_fairshare_policy policy, struct fw_idle_subtree idle,
				    uint32_t user);

/*
 * Returns the decay factor at which an idle node's fraction of its level's usage equals its
 * fraction of the shares. It is 0 if that never happens, as when no sibling has usage, and at least
 * 1 if the node is already at or below its share.
 */
double fw_get_break_even_decay_factor(const struct fw_share_tree *tree, uint32_t node);

#endif
