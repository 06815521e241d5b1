/*
 * Fair-share factors for a tree of accounts and users, by any of Slurm's three algorithms.
 *
 * The results do not depend on the order of the nodes. Time is O(n log n) and memory O(n), whatever
 * the tree's shape. A node that does not descend from the root gets zeros.
 */
#ifndef FAIRWAY_PRIORITY_FAIRSHARE_FAIRSHARE_H
#define FAIRWAY_PRIORITY_FAIRSHARE_FAIRSHARE_H

#include "common/priority/fairshare/share_tree.h"

enum fw_fairshare_algorithm : uint8_t {
	FW_FAIR_TREE,
	FW_DEPTH_OBLIVIOUS,
	FW_CLASSIC,
};

struct fw_fairshare_policy {
	enum fw_fairshare_algorithm algorithm;
	uint16_t dampening; /* Fair Tree ignores it */
};

/* Fills in every node's result. Returns false only if memory is exhausted. */
[[nodiscard]] bool fw_evaluate_fairshare(struct fw_share_tree *tree,
					 struct fw_fairshare_policy policy);

/* The factor of the classic and depth-oblivious algorithms: 2^(-usage / shares / dampening). */
double fw_compute_fairshare_factor(double effective_usage, double norm_shares, uint16_t dampening);

#endif
