/*
 * Share trees for tests. Node 0 is the root, and adding a user adds its usage to those above it.
 */
#ifndef FAIRWAY_TESTS_UNIT_PRIORITY_FAIRSHARE_TREES_H
#define FAIRWAY_TESTS_UNIT_PRIORITY_FAIRSHARE_TREES_H

#include "common/priority/fairshare/fairshare.h"

constexpr uint32_t ROOT = 0;
/* As the shares argument: FairShare=parent. */
constexpr uint32_t INHERITED_SHARES = UINT32_MAX;

struct fw_share_tree create_tree(uint32_t capacity);
void free_tree(struct fw_share_tree *tree);

/* These return the new node's index. */
uint32_t add_account(struct fw_share_tree *tree, uint32_t parent, uint32_t shares);
uint32_t add_user(struct fw_share_tree *tree, uint32_t parent, uint32_t shares, long double usage);

/* Small numbers, so that ties, idle users and zero shares are common. */
struct fw_share_tree create_random_tree(uint64_t seed);

void evaluate_tree(struct fw_share_tree *tree, enum fw_fairshare_algorithm algorithm);

#endif
