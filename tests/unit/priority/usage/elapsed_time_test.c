#include "common/priority/usage/elapsed_time.h"
#include "tests/unit/priority/usage/fake_store.h"
#include "tests/unit/support.h"

START_TEST(each_second_is_consumed_once)
{
	struct fw_run run = { .start_time = 100 };
	struct fw_elapsed_counter counter = fw_create_elapsed_counter(&run, 0);

	ck_assert_int_eq(fw_consume_elapsed_seconds(&counter, &run, 130).current, 30);
	ck_assert_int_eq(fw_consume_elapsed_seconds(&counter, &run, 130).current, 0);
	ck_assert_int_eq(fw_consume_elapsed_seconds(&counter, &run, 110).current,
			 0); /* the clock went back */
	run.end_time = 140;
	ck_assert_int_eq(fw_consume_elapsed_seconds(&counter, &run, 500).current, 10);
}
END_TEST

START_TEST(a_counter_resumes_from_the_saved_charge_time)
{
	struct fw_run run = { .start_time = 100, .suspend_time = 150, .pre_suspend_seconds = 20 };
	struct fw_elapsed_counter before_suspension = fw_create_elapsed_counter(&run, 110);
	struct fw_elapsed_counter during_suspension = fw_create_elapsed_counter(&run, 140);
	struct fw_elapsed_counter after_suspension = fw_create_elapsed_counter(&run, 155);

	ck_assert_int_eq(fw_consume_elapsed_seconds(&before_suspension, &run, 160).current, 20);
	ck_assert_int_eq(fw_consume_elapsed_seconds(&during_suspension, &run, 160).current, 10);
	ck_assert_int_eq(fw_consume_elapsed_seconds(&after_suspension, &run, 160).current, 5);
}
END_TEST

/* A job as Slurm records it, and its true usage. */
struct simulated_job {
	struct fw_run run;
	int64_t size;
	int64_t expected_usage;
};

static void requeue_job(struct simulated_job *job, time_t now, bool is_completing)
{
	struct fw_run *run = &job->run;
	struct fw_run requeued = { .resize_time = run->resize_time };

	if (is_completing) {
		requeued.start_time = run->start_time;
		requeued.end_time = run->is_suspended ? run->suspend_time : now;
	}
	*run = requeued;
	run->last_active_time = now;
}

static void apply_random_event(struct simulated_job *job, time_t now, uint64_t *seed)
{
	uint32_t event = draw_random(seed, 12);

	if (!job->run.start_time || job->run.end_time) {
		job->run = (struct fw_run){ .start_time = now,
					    .resize_time = job->run.resize_time,
					    .last_active_time = job->run.last_active_time };
		job->size = 1 + draw_random(seed, 9);
	} else if (event < 3) {
		toggle_suspension(&job->run, now);
	} else if (event == 3) {
		job->run.resize_time = now;
		job->size = 1 + draw_random(seed, 9);
	} else if (event == 4) {
		requeue_job(job, now, draw_random(seed, 2));
	}
}

START_TEST(polling_each_second_counts_the_exact_usage)
{
	uint64_t seed = (uint64_t)_i;
	struct simulated_job job = {};
	struct fw_elapsed_counter counter = fw_create_elapsed_counter(&job.run, 0);
	int64_t previous_size = 0;
	int64_t charged_usage = 0;

	for (time_t now = 1001; now <= 3000; now++) {
		struct fw_elapsed_seconds seconds;

		apply_random_event(&job, now - 1, &seed);
		if (job.run.start_time && !job.run.end_time && !job.run.is_suspended)
			job.expected_usage += job.size;
		seconds = fw_consume_elapsed_seconds(&counter, &job.run,
						     job.run.end_time || now % 50 == 0 ? now : 0);
		charged_usage += (seconds.previous * previous_size) + (seconds.current * job.size);
		previous_size = job.size;
	}
	ck_assert_int_gt(job.expected_usage, 0);
	ck_assert_int_eq(charged_usage, job.expected_usage);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("elapsed_time");

	tcase_add_test(tests, each_second_is_consumed_once);
	tcase_add_test(tests, a_counter_resumes_from_the_saved_charge_time);
	tcase_add_loop_test(tests, polling_each_second_counts_the_exact_usage, 0, SEED_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
