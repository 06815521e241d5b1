/*
 * The Fair Tree algorithm; private to fairshare.c.
 *
 * Each level is ordered by shares over usage, and users are ranked in depth-first order. Tied users
 * share a rank, the children of tied accounts are merged into one level, and a user tied with an
 * account shares the rank of that account's highest-ranked user.
 */
#ifndef FAIRWAY_PRIORITY_FAIRSHARE_FAIR_TREE_H
#define FAIRWAY_PRIORITY_FAIRSHARE_FAIR_TREE_H

#include "common/priority/fairshare/share_levels.h"

/* Fills in each result except norm_usage. Returns false if memory is exhausted. */
[[nodiscard]] bool fw_evaluate_fair_tree(struct fw_share_tree *tree,
					 const struct fw_share_levels *levels);

#endif
