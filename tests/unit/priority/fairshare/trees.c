#include "tests/unit/priority/fairshare/trees.h"

#include <stdlib.h>

#include "tests/unit/support.h"

static constexpr int RANDOM_ACCOUNT_COUNT = 15;
static constexpr int RANDOM_USER_COUNT = 40;

struct fw_share_tree create_tree(uint32_t capacity)
{
	struct fw_share_tree tree = { .nodes = calloc(capacity, sizeof(*tree.nodes)),
				      .root = ROOT };

	add_account(&tree, FW_NO_NODE, 1);
	return tree;
}

void free_tree(struct fw_share_tree *tree)
{
	free(tree->nodes);
}

uint32_t add_account(struct fw_share_tree *tree, uint32_t parent, uint32_t shares)
{
	tree->nodes[tree->count] = (struct fw_share_node){
		.parent = parent, .shares = shares, .uses_parent = shares == INHERITED_SHARES
	};
	return tree->count++;
}

uint32_t add_user(struct fw_share_tree *tree, uint32_t parent, uint32_t shares, long double usage)
{
	uint32_t user = add_account(tree, parent, shares);

	tree->nodes[user].is_user = true;
	for (uint32_t node = user; node != FW_NO_NODE; node = tree->nodes[node].parent)
		tree->nodes[node].usage += usage;
	return user;
}

static uint32_t get_random_shares(uint64_t *seed)
{
	return draw_random(seed, 8) ? draw_random(seed, 4) : INHERITED_SHARES;
}

struct fw_share_tree create_random_tree(uint64_t seed)
{
	struct fw_share_tree tree = create_tree(1 + RANDOM_ACCOUNT_COUNT + RANDOM_USER_COUNT);

	for (int i = 0; i < RANDOM_ACCOUNT_COUNT + RANDOM_USER_COUNT; i++) {
		uint32_t parent = draw_random(
			&seed, i < RANDOM_ACCOUNT_COUNT ? tree.count : 1 + RANDOM_ACCOUNT_COUNT);
		uint32_t shares = get_random_shares(&seed);

		if (i < RANDOM_ACCOUNT_COUNT)
			add_account(&tree, parent, shares);
		else
			add_user(&tree, parent, shares, draw_random(&seed, 4));
	}
	return tree;
}

void evaluate_tree(struct fw_share_tree *tree, enum fw_fairshare_algorithm algorithm)
{
	ck_assert(fw_evaluate_fairshare(tree, (struct fw_fairshare_policy){ algorithm, 1 }));
}
