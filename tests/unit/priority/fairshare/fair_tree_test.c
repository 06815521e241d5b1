#include <math.h>

#include "tests/unit/priority/fairshare/trees.h"
#include "tests/unit/support.h"

/* Ranks the tree, compares its users' ranks in the order they were added, and frees it. */
static void assert_ranks(struct fw_share_tree *tree, const int *ranks, int user_count)
{
	int checked_count = 0;

	evaluate_tree(tree, FW_FAIR_TREE);
	for (uint32_t i = 0; i < tree->count && checked_count < user_count; i++)
		if (tree->nodes[i].is_user)
			ck_assert_double_eq(tree->nodes[i].result.factor,
					    ranks[checked_count++] / (double)user_count);
	ck_assert_int_eq(checked_count, user_count);
	free_tree(tree);
}

START_TEST(tied_accounts_merge_their_children)
{
	struct fw_share_tree tree = create_tree(7);
	uint32_t a = add_account(&tree, ROOT, 1);
	uint32_t b = add_account(&tree, ROOT, 1);

	add_user(&tree, a, 1, 100);
	add_user(&tree, a, 1, 900);
	add_user(&tree, b, 1, 300);
	add_user(&tree, b, 1, 700);
	assert_ranks(&tree, (int[]){ 4, 1, 3, 2 }, 4);
}
END_TEST

START_TEST(equal_ratios_tie_whatever_the_shares)
{
	struct fw_share_tree tree = create_tree(6);

	add_user(&tree, ROOT, 1, 11);
	add_user(&tree, ROOT, 3, 33);
	add_user(&tree, ROOT, 7, 77);
	add_user(&tree, ROOT, 13, 143);
	add_user(&tree, ROOT, 5, 56);
	assert_ranks(&tree, (int[]){ 5, 5, 5, 5, 1 }, 5);
}
END_TEST

START_TEST(a_user_tied_with_an_account_shares_its_best_rank)
{
	struct fw_share_tree tree = create_tree(6);
	uint32_t account = add_account(&tree, ROOT, 1);

	add_account(&tree, account, 1); /* empty, and so first in its level */
	add_user(&tree, ROOT, 1, 10);
	add_user(&tree, account, 1, 3);
	add_user(&tree, account, 1, 7);
	assert_ranks(&tree, (int[]){ 3, 3, 1 }, 3);
}
END_TEST

START_TEST(a_tie_with_an_empty_account_does_not_propagate)
{
	struct fw_share_tree tree = create_tree(4);

	add_account(&tree, ROOT, 1);
	add_user(&tree, ROOT, 1, 0);
	add_user(&tree, ROOT, 1, 5);
	assert_ranks(&tree, (int[]){ 2, 1 }, 2);
}
END_TEST

START_TEST(parent_comes_first_and_no_shares_last)
{
	struct fw_share_tree tree = create_tree(5);
	uint32_t transparent_account = add_account(&tree, ROOT, INHERITED_SHARES);

	add_user(&tree, transparent_account, INHERITED_SHARES, 1000);
	add_user(&tree, transparent_account, 1, 10);
	add_user(&tree, ROOT, 0, 0);
	assert_ranks(&tree, (int[]){ 3, 2, 1 }, 3);
}
END_TEST

START_TEST(minimal_usage_ranks_below_zero_usage)
{
	struct fw_share_tree tree = create_tree(4);

	add_user(&tree, ROOT, 1, 0);
	add_user(&tree, ROOT, 1, 1e-305L);
	add_user(&tree, ROOT, 1, 1e12L);
	assert_ranks(&tree, (int[]){ 3, 2, 1 }, 3);
}
END_TEST

static uint32_t get_effective_parent(const struct fw_share_tree *tree, uint32_t node)
{
	do
		node = tree->nodes[node].parent;
	while (tree->nodes[node].uses_parent);
	return node;
}

/* The LevelFS values from below the root down to a node. Returns how many there are. */
static int get_level_fs_path(const struct fw_share_tree *tree, uint32_t node, double *path)
{
	int depth = 0;

	for (uint32_t ancestor = node; ancestor != ROOT;
	     ancestor = get_effective_parent(tree, ancestor))
		depth++;
	for (int level = depth - 1; level >= 0; level--, node = get_effective_parent(tree, node))
		path[level] = tree->nodes[node].result.level_fs;
	return depth;
}

/* The guide's rule for users: the first level at which two paths differ decides. */
static void assert_ordered_by_path(const struct fw_share_tree *tree, uint32_t a, uint32_t b)
{
	double path_a[64];
	double path_b[64];
	int depth_a = get_level_fs_path(tree, a, path_a);
	int depth_b = get_level_fs_path(tree, b, path_b);
	double difference = tree->nodes[a].result.factor - tree->nodes[b].result.factor;

	for (int level = 0; level < depth_a && level < depth_b; level++)
		if (path_a[level] != path_b[level]) {
			ck_assert(path_a[level] > path_b[level] ? difference > 0 : difference < 0);
			return;
		}
	ck_assert(depth_a == depth_b ? difference == 0 : (depth_b - depth_a) * difference >= 0);
}

START_TEST(users_are_ordered_by_their_paths)
{
	struct fw_share_tree tree = create_random_tree((uint64_t)_i);
	double max_factor = 0;

	evaluate_tree(&tree, FW_FAIR_TREE);
	for (uint32_t a = 0; a < tree.count; a++) {
		max_factor = fmax(max_factor, tree.nodes[a].result.factor);
		for (uint32_t b = 0; b < a; b++)
			if (tree.nodes[a].is_user && tree.nodes[b].is_user)
				assert_ordered_by_path(&tree, a, b);
	}
	ck_assert_double_eq(max_factor, 1);
	free_tree(&tree);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("fair_tree");

	tcase_add_test(tests, tied_accounts_merge_their_children);
	tcase_add_test(tests, equal_ratios_tie_whatever_the_shares);
	tcase_add_test(tests, a_user_tied_with_an_account_shares_its_best_rank);
	tcase_add_test(tests, a_tie_with_an_empty_account_does_not_propagate);
	tcase_add_test(tests, parent_comes_first_and_no_shares_last);
	tcase_add_test(tests, minimal_usage_ranks_below_zero_usage);
	tcase_add_loop_test(tests, users_are_ordered_by_their_paths, 0, SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
