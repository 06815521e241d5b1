#include "common/priority/usage/job_charge.h"
#include "tests/unit/priority/usage/fake_store.h"
#include "tests/unit/support.h"

/* A job as Slurm records it, and the policy's state for it. */
static struct {
	struct fake_job record;
	struct fw_job_view view;
	struct fw_run run;
	struct fw_job_usage usage;
} job;

static struct fake_store fake;

/* Starts a job of alice's with a billing of 2, in a new store. */
static void start_job(time_t start_time)
{
	init_fake_store(&fake);
	job.record = (struct fake_job){ .billing = 2 };
	job.view = (struct fw_job_view){ &job.record, &fake.assocs[ALICE], &fake.qos[NORMAL_QOS] };
	job.run = (struct fw_run){ .start_time = start_time };
	fw_init_job_usage(&job.usage, &fake.store, &job.view, &job.run, 0);
}

static struct fw_job_charges charge_job(time_t until)
{
	return fw_charge_job(&job.usage, &fake.store, &(struct fw_decay_settings){}, &job.view,
			     &job.run, until);
}

START_TEST(an_ended_run_is_charged_in_full_and_a_current_one_up_to_until)
{
	start_job(100);
	ck_assert_int_eq(charge_job(0).current.seconds, 0);
	ck_assert_int_eq(charge_job(110).current.seconds, 10);
	job.run.end_time = 150;
	ck_assert_int_eq(charge_job(0).current.seconds, 40);
	ck_assert_int_eq(charge_job(200).current.seconds, 0);
	ck_assert_ldouble_eq(fake.assocs[ALICE].usage.raw_usage, 100);
}
END_TEST

START_TEST(a_requeued_run_is_charged_to_the_qos_that_it_had)
{
	start_job(100);
	job.view.partition_qos = &fake.qos[PARTITION_QOS];
	charge_job(0);
	job.run = (struct fw_run){ .start_time = 120, .last_active_time = 110 };
	job.record.billing = 7;
	job.view.qos = &fake.qos[HIGH_QOS];
	job.view.partition_qos = nullptr;
	charge_job(123);
	ck_assert_ldouble_eq(fake.qos[NORMAL_QOS].usage.raw_usage, 20);
	ck_assert_ldouble_eq(fake.qos[PARTITION_QOS].usage.raw_usage, 20);
	ck_assert_ldouble_eq(fake.qos[HIGH_QOS].usage.raw_usage, 21);
}
END_TEST

/* _i is the number of ancestors that are deleted together with the association. */
START_TEST(a_deleted_association_is_replaced_by_one_of_two_ancestors)
{
	start_job(100);
	charge_job(110);
	job.view.assoc = nullptr;
	fake.assocs[LAB].is_deleted = _i >= 1;
	fake.assocs[DIVISION].is_deleted = _i >= 2;
	charge_job(115);
	ck_assert_ldouble_eq(fake.assocs[ALICE].usage.raw_usage, 20);
	ck_assert_ldouble_eq(fake.assocs[LAB].leaf_usage.raw_usage, _i == 0 ? 10 : 0);
	ck_assert_ldouble_eq(fake.assocs[DIVISION].leaf_usage.raw_usage, _i == 1 ? 10 : 0);
	ck_assert_ldouble_eq(fake.assocs[ROOT_ACCOUNT].usage.raw_usage, _i < 2 ? 30 : 20);
}
END_TEST

START_TEST(the_fallback_moves_up_as_accounts_are_deleted_one_by_one)
{
	start_job(100);
	charge_job(100);
	job.view.assoc = nullptr;
	fake.assocs[LAB].is_deleted = true;
	charge_job(101);
	fake.assocs[DIVISION].is_deleted = true;
	charge_job(105);
	ck_assert_ldouble_eq(fake.assocs[ROOT_ACCOUNT].leaf_usage.raw_usage, 8);
}
END_TEST

START_TEST(saved_usage_includes_a_resize_only_if_it_was_saved_afterwards)
{
	struct fw_saved_usage saved = { .charged_until = 100, .saved_at = 120 };

	ck_assert_int_eq(fw_get_saved_charge_time(saved, &(struct fw_run){ .resize_time = 90 }),
			 100);
	ck_assert_int_eq(fw_get_saved_charge_time(saved, &(struct fw_run){ .resize_time = 120 }),
			 120);
	ck_assert_int_eq(fw_get_saved_charge_time(saved, &(struct fw_run){ .resize_time = 121 }),
			 100);
}
END_TEST

static void reallocate_job(uint64_t *seed)
{
	job.record.billing = 1 + draw_random(seed, 9);
	job.record.tres[0] = 1 + draw_random(seed, 64);
	job.view.qos = &fake.qos[draw_random(seed, 2) ? NORMAL_QOS : HIGH_QOS];
}

static void apply_random_event(time_t now, uint64_t *seed)
{
	uint32_t event = draw_random(seed, 12);

	if (!job.run.start_time) {
		job.run.start_time = now;
		reallocate_job(seed);
	} else if (event < 3) {
		toggle_suspension(&job.run, now);
	} else if (event == 3) {
		job.run.resize_time = now;
		reallocate_job(seed);
	} else if (event == 4) {
		job.run = (struct fw_run){ .resize_time = job.run.resize_time,
					   .last_active_time = now };
	}
}

START_TEST(each_second_is_charged_once_on_the_allocation_and_qos_of_that_second)
{
	uint64_t seed = (uint64_t)_i;
	long double qos_usage[QOS_COUNT] = {};
	long double tres_seconds = 0;

	start_job(0);
	fake.qos[HIGH_QOS].usage_factor = 3;
	for (time_t now = 1001; now <= 3000; now++) {
		apply_random_event(now - 1, &seed);
		if (job.run.start_time && !job.run.is_suspended) {
			const struct fake_qos *qos = job.view.qos;

			qos_usage[qos - fake.qos] += job.record.billing * qos->usage_factor;
			tres_seconds += (double)job.record.tres[0] * qos->usage_factor;
		}
		charge_job(now % 50 ? 0 : now);
		/* A restart of slurmctld, which keeps only the time of the last cycle. */
		if (now % 250 == 0)
			fw_init_job_usage(&job.usage, &fake.store, &job.view, &job.run, now);
	}
	for (int i = NORMAL_QOS; i <= HIGH_QOS; i++) {
		ck_assert_ldouble_gt(qos_usage[i], 0);
		ck_assert_ldouble_eq(fake.qos[i].usage.raw_usage, qos_usage[i]);
	}
	ck_assert_ldouble_eq(fake.assocs[ALICE].usage.raw_usage,
			     qos_usage[NORMAL_QOS] + qos_usage[HIGH_QOS]);
	ck_assert_ldouble_eq(fake.assocs[ROOT_ACCOUNT].usage.tres_seconds[0], tres_seconds);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("job_charge");

	tcase_add_test(tests, an_ended_run_is_charged_in_full_and_a_current_one_up_to_until);
	tcase_add_test(tests, a_requeued_run_is_charged_to_the_qos_that_it_had);
	tcase_add_loop_test(tests, a_deleted_association_is_replaced_by_one_of_two_ancestors, 0, 3);
	tcase_add_test(tests, the_fallback_moves_up_as_accounts_are_deleted_one_by_one);
	tcase_add_test(tests, saved_usage_includes_a_resize_only_if_it_was_saved_afterwards);
	tcase_add_loop_test(tests,
			    each_second_is_charged_once_on_the_allocation_and_qos_of_that_second, 0,
			    SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
