#include <stdlib.h>

#include "common/priority/fairshare/fairshare_analysis.h"
#include "tests/unit/priority/fairshare/trees.h"
#include "tests/unit/support.h"

static bool is_ranked_user(const struct fw_share_tree *tree, uint32_t node)
{
	return tree->nodes[node].is_user && tree->nodes[node].result.factor > 0;
}

START_TEST(fair_tree_orders_two_users_at_the_diverging_level)
{
	struct fw_share_tree tree = create_random_tree((uint64_t)_i);
	uint32_t *paths[] = { calloc(tree.count, sizeof(uint32_t)),
			      calloc(tree.count, sizeof(uint32_t)) };

	ck_assert(fw_evaluate_fairshare(&tree, (struct fw_fairshare_policy){ FW_FAIR_TREE, 1 }));
	for (uint32_t a = 0, b = tree.count - 1; a < b; a++, b--) {
		uint32_t lengths[] = { fw_get_share_path(&tree, a, paths[0]),
				       fw_get_share_path(&tree, b, paths[1]) };
		uint32_t level = fw_find_diverging_level(&tree, FW_FAIR_TREE,
							 (const uint32_t **)paths, lengths);

		if (is_ranked_user(&tree, a) && is_ranked_user(&tree, b) && level < lengths[0] &&
		    level < lengths[1])
			ck_assert((tree.nodes[a].result.factor > tree.nodes[b].result.factor) ==
				  (tree.nodes[paths[0][level]].result.level_fs >
				   tree.nodes[paths[1][level]].result.level_fs));
	}
	free(paths[0]);
	free(paths[1]);
	free_tree(&tree);
}

START_TEST(break_even_gives_a_classic_factor_of_one_half)
{
	struct fw_share_node nodes[] = {
		{ 1000, FW_NO_NODE, 1 }, { 900, 0, 1 }, { 900, 1, 1, true }, { 100, 0, 3, true }
	};
	struct fw_share_tree tree = { nodes, ARRAY_LENGTH(nodes), 0 };
	struct fw_idle_subtree idle = { 1, fw_get_break_even_decay_factor(&tree, 1) };

	ck_assert_double_eq_tol(idle.decay_factor, 1.0 / 27, 1e-12);
	ck_assert_double_eq_tol(
		fw_forecast_fairshare_factor(&tree, (struct fw_fairshare_policy){ FW_CLASSIC, 1 },
					     idle, 2),
		0.5, 1e-9);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("fairshare_analysis");

	tcase_add_loop_test(tests, fair_tree_orders_two_users_at_the_diverging_level, 0,
			    SEED_COUNT);
	tcase_add_test(tests, break_even_gives_a_classic_factor_of_one_half);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
