#include "tests/unit/priority/fairshare/trees.h"
#include "tests/unit/support.h"

static const enum fw_fairshare_algorithm algorithms[] = { FW_FAIR_TREE, FW_DEPTH_OBLIVIOUS,
							  FW_CLASSIC };

/* The example in Slurm's classic fair-share guide; its users 1 to 5 are the last five nodes. */
static void assert_worked_example(enum fw_fairshare_algorithm algorithm, const double expected[5])
{
	struct fw_share_tree tree = create_tree(12);
	uint32_t a = add_account(&tree, ROOT, 40);
	uint32_t b = add_account(&tree, a, 30);
	uint32_t c = add_account(&tree, a, 10);
	uint32_t d = add_account(&tree, ROOT, 60);
	uint32_t e = add_account(&tree, d, 25);
	uint32_t f = add_account(&tree, d, 35);
	uint32_t first = add_user(&tree, b, 1, 20);

	add_user(&tree, c, 1, 25);
	add_user(&tree, c, 1, 0);
	add_user(&tree, e, 1, 25);
	add_user(&tree, f, 1, 0);
	tree.nodes[ROOT].usage = 100;
	evaluate_tree(&tree, algorithm);
	for (uint32_t i = 0; i < 5; i++)
		ck_assert_double_eq_tol(tree.nodes[first + i].result.factor, expected[i], 1e-6);
	free_tree(&tree);
}

START_TEST(classic_gives_the_worked_example)
{
	assert_worked_example(FW_CLASSIC, (double[]){ 0.408479, 0.022097, 0.125, 0.5, 0.749154 });
}
END_TEST

START_TEST(depth_oblivious_follows_its_formula)
{
	assert_worked_example(FW_DEPTH_OBLIVIOUS, (double[]){ 0.589340, 0.03125, 1, 0.739613, 1 });
}
END_TEST

START_TEST(dampening_takes_a_root_of_the_factor)
{
	ck_assert_double_eq(fw_compute_fairshare_factor(0.5, 0.25, 1), 0.25);
	ck_assert_double_eq(fw_compute_fairshare_factor(0.5, 0.25, 2), 0.5);
	ck_assert_double_eq(fw_compute_fairshare_factor(0.5, 0.25, 0), 0.25);
	ck_assert_double_eq(fw_compute_fairshare_factor(0, 0, 1), 0);
}
END_TEST

START_TEST(depth_does_not_matter_to_depth_oblivious)
{
	struct fw_share_tree tree = create_tree(1003);
	uint32_t account = ROOT;
	uint32_t user;

	for (int depth = 0; depth < 1000; depth++)
		account = add_account(&tree, account, 1);
	user = add_user(&tree, account, 1, 75);
	add_user(&tree, ROOT, 3, 25);
	evaluate_tree(&tree, FW_DEPTH_OBLIVIOUS);
	ck_assert_double_eq_tol(tree.nodes[user].result.factor, 0.125, 1e-9);
	evaluate_tree(&tree, FW_FAIR_TREE);
	ck_assert_double_eq(tree.nodes[user].result.factor, 0.5);
	free_tree(&tree);
}
END_TEST

/* Returns a shuffled copy of tree, and fills new_indexes with the index of each node in it. */
static struct fw_share_tree shuffle_tree(const struct fw_share_tree *tree, uint64_t seed,
					 uint32_t *new_indexes)
{
	struct fw_share_tree copy = create_tree(tree->count);

	for (uint32_t i = 0; i < tree->count; i++) {
		uint32_t other = draw_random(&seed, i + 1);

		new_indexes[i] = new_indexes[other];
		new_indexes[other] = i;
	}
	for (uint32_t i = 0; i < tree->count; i++) {
		copy.nodes[new_indexes[i]] = tree->nodes[i];
		if (i != ROOT)
			copy.nodes[new_indexes[i]].parent = new_indexes[tree->nodes[i].parent];
	}
	copy.count = tree->count;
	copy.root = new_indexes[ROOT];
	return copy;
}

START_TEST(factors_are_in_range_and_ignore_the_order)
{
	struct fw_share_tree tree = create_random_tree((uint64_t)_i);
	uint32_t new_indexes[64] = {};
	struct fw_share_tree copy = shuffle_tree(&tree, (uint64_t)_i, new_indexes);

	for (int a = 0; a < ARRAY_LENGTH(algorithms); a++) {
		evaluate_tree(&tree, algorithms[a]);
		evaluate_tree(&copy, algorithms[a]);
		for (uint32_t i = 0; i < tree.count; i++) {
			double factor = tree.nodes[i].result.factor;

			ck_assert(factor >= 0 && factor <= 1);
			ck_assert_double_eq(copy.nodes[new_indexes[i]].result.factor, factor);
		}
	}
	free_tree(&tree);
	free_tree(&copy);
}
END_TEST

START_TEST(orphans_and_cycles_get_zero_and_affect_no_other_node)
{
	struct fw_share_tree tree = create_tree(5);
	uint32_t user = add_user(&tree, ROOT, 1, 0);
	uint32_t orphan = add_user(&tree, FW_NO_NODE, 1, 0);
	uint32_t cyclic_account = add_account(&tree, 4, INHERITED_SHARES);

	add_account(&tree, cyclic_account, INHERITED_SHARES);
	evaluate_tree(&tree, algorithms[_i]);
	ck_assert_double_eq(tree.nodes[user].result.factor, 1);
	ck_assert_double_eq(tree.nodes[orphan].result.factor, 0);
	ck_assert_double_eq(tree.nodes[cyclic_account].result.factor, 0);
	free_tree(&tree);
	evaluate_tree(&(struct fw_share_tree){ .root = FW_NO_NODE }, algorithms[_i]);
}
END_TEST

START_TEST(shares_may_add_up_past_32_bits)
{
	struct fw_share_tree tree = create_tree(5);

	for (int i = 0; i < 4; i++)
		add_user(&tree, ROOT, 2000000000, 1);
	evaluate_tree(&tree, algorithms[_i]);
	ck_assert_double_eq(tree.nodes[1].result.norm_shares, 0.25);
	free_tree(&tree);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("fairshare");

	tcase_add_test(tests, classic_gives_the_worked_example);
	tcase_add_test(tests, depth_oblivious_follows_its_formula);
	tcase_add_test(tests, dampening_takes_a_root_of_the_factor);
	tcase_add_test(tests, depth_does_not_matter_to_depth_oblivious);
	tcase_add_loop_test(tests, factors_are_in_range_and_ignore_the_order, 0, SEED_COUNT);
	tcase_add_loop_test(tests, orphans_and_cycles_get_zero_and_affect_no_other_node, 0,
			    ARRAY_LENGTH(algorithms));
	tcase_add_loop_test(tests, shares_may_add_up_past_32_bits, 0, ARRAY_LENGTH(algorithms));
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
