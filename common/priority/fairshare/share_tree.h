/*
 * The association tree as the fair-share algorithms read it: one array of nodes in any order, each
 * with its inputs and its result. The caller owns the array.
 */
#ifndef FAIRWAY_PRIORITY_FAIRSHARE_SHARE_TREE_H
#define FAIRWAY_PRIORITY_FAIRSHARE_SHARE_TREE_H

#include <stdint.h>

constexpr uint32_t FW_NO_NODE = UINT32_MAX;

/* The columns of sshare. */
struct fw_share_result {
	double norm_shares;	/* Fair Tree: among siblings; otherwise of the cluster */
	double norm_usage;	/* of the cluster */
	double effective_usage; /* Fair Tree: among siblings */
	double level_fs;	/* Fair Tree only; none for root or a uses_parent account */
	double factor;		/* the fair-share factor, 0..1; Fair Tree ranks users only */
};

struct fw_share_node {
	long double usage; /* an account's includes that of its descendants */
	uint32_t parent;   /* an index, or FW_NO_NODE */
	uint32_t shares;
	bool is_user;
	bool uses_parent; /* FairShare=parent */
	struct fw_share_result result;
};

struct fw_share_tree {
	struct fw_share_node *nodes;
	uint32_t count;
	uint32_t root;
};

#endif
