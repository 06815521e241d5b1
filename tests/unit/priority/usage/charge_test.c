#include "common/priority/usage/charge.h"
#include "tests/unit/priority/usage/fake_store.h"
#include "tests/unit/support.h"

static const struct fw_decay_settings no_decay = {};
static const struct fw_job_allocation allocation = { 2.5, (uint64_t[]){ 4, 100 }, TRES_COUNT };

static struct fake_store fake;

static struct fw_charge charge_alice(const struct fw_decay_settings *settings,
				     enum qos_index partition_qos, int64_t seconds)
{
	struct fw_charge_targets targets = fw_get_charge_targets(
		&(struct fw_job_view){ .assoc = &fake.assocs[ALICE],
				       .qos = &fake.qos[NORMAL_QOS],
				       .partition_qos = &fake.qos[partition_qos] });

	return fw_apply_charge(&fake.store, settings, &targets, &allocation, seconds);
}

static void assert_charged_seconds(const struct fake_usage *usage, double seconds)
{
	ck_assert_double_eq_tol((double)usage->raw_usage, 2.5 * seconds, 1e-9);
	ck_assert_double_eq_tol(usage->wall_seconds, seconds, 1e-9);
	ck_assert_double_eq_tol((double)usage->tres_seconds[0], 4 * seconds, 1e-9);
	ck_assert_double_eq_tol((double)usage->tres_seconds[1], 100 * seconds, 1e-9);
}

START_TEST(a_charge_reaches_the_association_its_ancestors_and_both_qos)
{
	init_fake_store(&fake);
	charge_alice(&no_decay, PARTITION_QOS, 10);
	for (int i = 0; i < ASSOC_COUNT; i++) {
		assert_charged_seconds(&fake.assocs[i].usage, i == BOB || i == CAROL ? 0 : 10);
		assert_charged_seconds(&fake.assocs[i].leaf_usage, 0);
	}
	for (int i = 0; i < QOS_COUNT; i++)
		assert_charged_seconds(&fake.qos[i].usage, i == HIGH_QOS ? 0 : 10);
}
END_TEST

START_TEST(each_record_decays_a_charge_by_its_own_tres_half_life)
{
	double factor = fw_get_decay_factor(100, 10);

	init_fake_store(&fake);
	fake.assocs[LAB].usage.tres_half_lives = (uint64_t[]){ 0, FW_DEFAULT_HALF_LIFE };
	fake.qos[NORMAL_QOS].usage.tres_half_lives = (uint64_t[]){ 5, 5 };
	fake.qos[NORMAL_QOS].no_decay = true;
	charge_alice(&(struct fw_decay_settings){ .half_life_seconds = 100 }, PARTITION_QOS, 10);
	assert_charged_seconds(&fake.assocs[ALICE].usage, 10 * factor);
	assert_charged_seconds(&fake.qos[NORMAL_QOS].usage, 10);
	ck_assert_double_eq((double)fake.assocs[LAB].usage.tres_seconds[0], 40);
	ck_assert_double_eq_tol((double)fake.assocs[LAB].usage.tres_seconds[1], 1000 * factor,
				1e-9);
}
END_TEST

START_TEST(a_qos_of_both_the_job_and_its_partition_is_charged_once)
{
	init_fake_store(&fake);
	charge_alice(&no_decay, NORMAL_QOS, 10);
	assert_charged_seconds(&fake.qos[NORMAL_QOS].usage, 10);
}
END_TEST

START_TEST(only_the_usage_factor_of_the_job_qos_applies)
{
	init_fake_store(&fake);
	fake.qos[NORMAL_QOS].usage_factor = 3;
	fake.qos[PARTITION_QOS].usage_factor = 100;
	charge_alice(&no_decay, PARTITION_QOS, 4);

	struct fw_charge charge = charge_alice(&no_decay, PARTITION_QOS, 6);

	assert_charged_seconds(&fake.assocs[ALICE].usage, 30);
	assert_charged_seconds(&fake.qos[PARTITION_QOS].usage, 30);
	ck_assert_double_eq(charge.usage_factor, 3);
	ck_assert_double_eq(charge.added_usage, 45);
	ck_assert_ldouble_eq(charge.total_usage, 75);
}
END_TEST

START_TEST(a_charge_is_decayed_except_in_a_no_decay_qos)
{
	double decayed_seconds = 60 * fw_get_decay_factor(60, 60);

	init_fake_store(&fake);
	fake.qos[PARTITION_QOS].no_decay = true;
	charge_alice(&(struct fw_decay_settings){ .half_life_seconds = 60 }, PARTITION_QOS, 60);
	ck_assert_double_eq_tol(decayed_seconds, 30, 0.2);
	assert_charged_seconds(&fake.assocs[ROOT_ACCOUNT].usage, decayed_seconds);
	assert_charged_seconds(&fake.qos[NORMAL_QOS].usage, decayed_seconds);
	assert_charged_seconds(&fake.qos[PARTITION_QOS].usage, 60);
}
END_TEST

START_TEST(nothing_is_charged_without_an_association)
{
	init_fake_store(&fake);

	struct fw_charge_targets targets = { .qos = &fake.qos[NORMAL_QOS] };

	ck_assert_int_eq(fw_apply_charge(&fake.store, &no_decay, &targets, &allocation, 10).seconds,
			 0);
	assert_charged_seconds(&fake.qos[NORMAL_QOS].usage, 0);
}
END_TEST

START_TEST(a_fallback_account_is_charged_once_wherever_its_leaf_usage_is)
{
	init_fake_store(&fake);
	fake.assocs[LAB].is_leaf_usage_shared = _i;

	struct fw_charge_targets targets = { .assoc = &fake.assocs[LAB], .is_fallback = true };

	fw_apply_charge(&fake.store, &no_decay, &targets, &allocation, 10);
	assert_charged_seconds(&fake.assocs[LAB].usage, 10);
	assert_charged_seconds(&fake.assocs[LAB].leaf_usage, _i ? 0 : 10);
}
END_TEST

static void assert_accounts_sum_their_children(void)
{
	for (int account = 0; account < ALICE; account++) {
		long double sum = fake.assocs[account].leaf_usage.raw_usage;

		for (int i = 0; i < ASSOC_COUNT; i++)
			if (fake.assocs[i].parent == &fake.assocs[account])
				sum += fake.assocs[i].usage.raw_usage;
		ck_assert_ldouble_eq_tol(fake.assocs[account].usage.raw_usage, sum, 1e-6L);
	}
}

static void decay_assocs(double factor)
{
	for (int i = 0; i < ASSOC_COUNT; i++) {
		struct fw_usage_counters usage = view_fake_usage(&fake.assocs[i].usage);
		struct fw_usage_counters leaf_usage = fake.store.view_leaf_usage(&fake.assocs[i]);

		fw_decay_assoc_usage(&usage, &leaf_usage,
				     (struct fw_decay_step){ .factor = factor });
	}
}

START_TEST(the_usage_of_a_parent_is_the_sum_of_its_children_and_its_leaf_usage)
{
	uint64_t seed = (uint64_t)_i;
	struct fw_decay_settings settings = { .half_life_seconds = 600 + draw_random(&seed, 6000) };

	init_fake_store(&fake);
	fake.qos[HIGH_QOS].usage_factor = 2.5;
	for (int step = 0; step < 100; step++) {
		uint32_t assoc = draw_random(&seed, ASSOC_COUNT);
		struct fw_charge_targets targets = {
			.assoc = &fake.assocs[assoc],
			.qos = &fake.qos[draw_random(&seed, QOS_COUNT)],
			.is_fallback = assoc < ALICE
		};

		decay_assocs(
			fw_get_decay_factor(settings.half_life_seconds, draw_random(&seed, 300)));
		fw_apply_charge(&fake.store, &settings, &targets, &allocation,
				1 + draw_random(&seed, 300));
		assert_accounts_sum_their_children();
	}
	ck_assert_ldouble_gt(fake.assocs[ROOT_ACCOUNT].usage.raw_usage, 0);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("charge");

	tcase_add_test(tests, a_charge_reaches_the_association_its_ancestors_and_both_qos);
	tcase_add_test(tests, each_record_decays_a_charge_by_its_own_tres_half_life);
	tcase_add_test(tests, a_qos_of_both_the_job_and_its_partition_is_charged_once);
	tcase_add_test(tests, only_the_usage_factor_of_the_job_qos_applies);
	tcase_add_test(tests, a_charge_is_decayed_except_in_a_no_decay_qos);
	tcase_add_test(tests, nothing_is_charged_without_an_association);
	tcase_add_loop_test(tests, a_fallback_account_is_charged_once_wherever_its_leaf_usage_is, 0,
			    2);
	tcase_add_loop_test(tests,
			    the_usage_of_a_parent_is_the_sum_of_its_children_and_its_leaf_usage, 0,
			    SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
