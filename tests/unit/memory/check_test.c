#include <stdio.h>

#include "common/memory/messages.h"
#include "tests/unit/cluster/clusters.h"
#include "tests/unit/support.h"

static constexpr int NODE_COUNT = 4;

struct fixture {
	struct fw_node nodes[NODE_COUNT];
	uint64_t all_nodes;
	struct fw_partition partition;
	struct fw_memory_rule rule;
	struct fw_cluster cluster;
};

struct outcome {
	struct fw_memory_decision decision;
	struct fw_memory_advice advice;
	char message[1024];
};

static void complete_candidate(void *context, [[maybe_unused]] const struct fw_job *job,
			       struct fw_memory_candidate *candidate)
{
	fw_profile_nodes(&candidate->profile, &candidate->cluster->nodes,
			 candidate->partition->nodes);
	candidate->rule = ((const struct fixture *)context)->rule;
}

static void build_random_fixture(struct fixture *fixture, uint64_t *seed)
{
	*fixture = (struct fixture){ .all_nodes = (1 << NODE_COUNT) - 1,
				     .rule.min_memory = { FW_BUILTIN_MIN_MEMORY } };
	for (int i = 0; i < NODE_COUNT; i++) {
		uint32_t cores = 4 << draw_random(seed, 2);
		uint32_t threads = 1 + draw_random(seed, 2);

		fixture->nodes[i] = (struct fw_node){ "n", .cpus = cores * threads, .cores = cores,
						      .threads_per_core = threads,
						      .memory = 8000 << draw_random(seed, 3) };
	}
	fixture->partition = (struct fw_partition){ "main",
						    .nodes = { &fixture->all_nodes, 64 },
						    .max_minutes = FW_UNLIMITED,
						    .max_nodes = FW_UNLIMITED,
						    .is_memory_consumable = true,
						    .allocates_whole_cores = true,
						    .is_default = true };
	if (draw_random(seed, 2))
		*(draw_random(seed, 2) ? &fixture->partition.max_memory_per_node
				       : &fixture->rule.max_memory[FW_PER_NODE]) =
			2000 << draw_random(seed, 4);
	else if (draw_random(seed, 2))
		fixture->partition.max_memory_per_cpu = 1000 << draw_random(seed, 3);
	fixture->cluster =
		(struct fw_cluster){ .nodes = create_node_table(fixture->nodes, NODE_COUNT),
				     .partitions = &fixture->partition,
				     .partition_count = 1 };
}

static void build_uniform_fixture(struct fixture *fixture, struct fw_node node)
{
	build_random_fixture(fixture, &(uint64_t){});
	for (int i = 0; i < NODE_COUNT; i++)
		fixture->nodes[i] = node;
	fixture->partition.max_memory_per_cpu = fixture->partition.max_memory_per_node = 0;
	fixture->rule = (struct fw_memory_rule){};
}

static struct fw_memory_job generate_job(uint64_t *seed)
{
	struct fw_memory_job job = { .job.request = { .min_nodes = 1 + draw_random(seed, 2),
						      .cpus_per_task = 1 + draw_random(seed, 3),
						      .exclusive = !draw_random(seed, 5) } };

	job.job.request.tasks = job.job.request.min_nodes + draw_random(seed, 4);
	return job;
}

static struct outcome check_job(struct fixture *fixture, const struct fw_memory_job *job)
{
	struct fw_memory_policy policy = { &fixture->cluster, fixture, complete_candidate };
	struct fw_memory_event events[FW_MAX_MEMORY_EVENTS];
	struct fw_memory_result result;
	struct outcome outcome = {};
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	size_t count;

	fw_check_memory(&policy, job, &result);
	outcome.decision = result.applied;
	if (result.applied.best.reject_reason)
		outcome.advice = fw_find_memory_advice(&policy, job, &result.applied.best);
	count = fw_list_memory_events(job, &result, events);
	for (size_t i = 0; i < count; i++)
		fw_format_memory_event(
			&message, &(struct fw_memory_message_options){ &fixture->cluster, job },
			&events[i], &outcome.advice);
	(void)snprintf(outcome.message, sizeof(outcome.message), "%s", fw_get_string(&message));
	return outcome;
}

START_TEST(a_default_has_no_message_and_would_be_accepted_as_a_request)
{
	uint64_t seed = (uint64_t)_i;

	for (int iteration = 0; iteration < 200; iteration++) {
		struct fw_memory_job job = generate_job(&seed);
		struct outcome outcome;
		struct fixture fixture;

		build_random_fixture(&fixture, &seed);
		outcome = check_job(&fixture, &job);
		ck_assert_str_eq(outcome.message, "");
		job.memory = outcome.decision.default_memory.memory;
		ck_assert(job.memory.amount || outcome.decision.best.bounds.takes_all_cpus);
		job.has_request = true;
		outcome = check_job(&fixture, &job);
		ck_assert_str_eq(outcome.message, "");
	}
}

START_TEST(the_suggested_maximum_is_accepted_and_one_more_mib_is_not)
{
	uint64_t seed = (uint64_t)_i;
	int suggestion_count = 0;

	for (int iteration = 0; iteration < 200; iteration++) {
		struct fw_memory_job job = generate_job(&seed);
		struct outcome outcome;
		struct fixture fixture;

		build_random_fixture(&fixture, &seed);
		job.memory = (struct fw_memory){ 33000,
						 draw_random(&seed, 2) ? FW_PER_CPU : FW_PER_NODE };
		job.has_request = true;
		job.memory = check_job(&fixture, &job).advice.max_memory;
		if (!job.memory.amount)
			continue;
		suggestion_count++;
		ck_assert(!check_job(&fixture, &job).decision.reject_reason);
		/* Slurm divides the memory of each CPU, so on whole nodes more may fit again. */
		if (job.job.request.exclusive && fixture.partition.max_memory_per_cpu)
			continue;
		job.job.request.is_strict = true;
		job.memory.amount++;
		outcome = check_job(&fixture, &job);
		ck_assert(outcome.decision.reject_reason || outcome.decision.tasks_per_node);
	}
	ck_assert_int_gt(suggestion_count, 150);
}

START_TEST(a_default_is_within_any_minimum_and_maximum)
{
	uint64_t seed = (uint64_t)_i;

	for (int iteration = 0; iteration < 200; iteration++) {
		struct fw_memory_job job = generate_job(&seed);
		enum fw_memory_scope per = (enum fw_memory_scope)draw_random(&seed, FW_PER_COUNT);
		struct fixture fixture;

		build_uniform_fixture(&fixture, (struct fw_node){ "n", .gres = "gpu:4", .cpus = 16,
								  .cores = 8, .threads_per_core = 2,
								  .memory = 64000 });
		job.job.request.gres_per_node = draw_random(&seed, 2) ? "gres/gpu:1" : "gres/gpu:3";
		fixture.rule.min_memory[per] = 1001 + draw_random(&seed, 2000);
		fixture.rule.max_memory[per] = fixture.rule.min_memory[per] + draw_random(&seed, 3);
		ck_assert_int_eq(check_job(&fixture, &job).decision.reject_reason,
				 FW_MEMORY_IS_VALID);
	}
}

START_TEST(a_rule_that_only_warns_changes_no_decision)
{
	uint64_t seed = (uint64_t)_i;

	for (int iteration = 0; iteration < 200; iteration++) {
		struct fw_memory_job job = generate_job(&seed);
		struct fw_memory_decision expected;
		struct fw_memory_decision actual;
		struct fixture fixture;

		build_uniform_fixture(&fixture,
				      (struct fw_node){ "n", .cpus = 16, .cores = 8,
							.threads_per_core = 2, .memory = 64000 });
		job.has_request = draw_random(&seed, 2);
		job.memory = (struct fw_memory){ job.has_request ? 1 + draw_random(&seed, 3000) : 0,
						 FW_PER_CPU };
		expected = check_job(&fixture, &job).decision;
		fixture.rule =
			(struct fw_memory_rule){ .default_memory.amount =
							 draw_random(&seed, 2) ? 500 : 0,
						 .max_memory = { 1 + draw_random(&seed, 9000) },
						 .default_soft_limit.percent = 50,
						 .enforcement.action = FW_ACTION_WARN };
		actual = check_job(&fixture, &job).decision;
		ck_assert(!actual.reject_reason && !actual.tasks_per_node &&
			  !fw_has_soft_limit(actual.soft_limits));
		ck_assert_uint_eq(actual.default_memory.memory.amount,
				  expected.default_memory.memory.amount);
		fixture.rule.enforcement.action = FW_ACTION_LOG;
		ck_assert(!check_job(&fixture, &job).decision.default_memory.is_written);
	}
}

START_TEST(memory_for_a_core_counts_all_its_threads)
{
	struct fw_memory_job job = { .memory = { 5000, FW_PER_CPU }, .has_request = true };
	struct fixture fixture;

	build_uniform_fixture(&fixture, (struct fw_node){ "n", .cpus = 8, .cores = 4,
							  .threads_per_core = 2, .memory = 32000 });
	fixture.partition.max_memory_per_node = 8000;
	ck_assert_int_eq(check_job(&fixture, &job).decision.reject_reason,
			 FW_MEMORY_EXCEEDS_PARTITION_MAX);
	job.job.request.threads_per_core = 1;
	ck_assert_int_eq(check_job(&fixture, &job).decision.reject_reason, FW_MEMORY_IS_VALID);
}

START_TEST(an_expired_deadline_skips_the_node_test_but_not_the_limits)
{
	struct fw_memory_job job = { .memory = { 50000, FW_PER_NODE }, .has_request = true };
	struct fixture fixture;

	build_uniform_fixture(&fixture, (struct fw_node){ "n", .cpus = 8, .cores = 8,
							  .threads_per_core = 1, .memory = 32000 });
	ck_assert_int_eq(check_job(&fixture, &job).decision.reject_reason, FW_MEMORY_DOES_NOT_FIT);
	fixture.cluster.deadline = &(struct fw_deadline){};
	ck_assert_int_eq(check_job(&fixture, &job).decision.reject_reason, FW_MEMORY_IS_VALID);
	fixture.rule.max_memory[FW_PER_CPU] = 4000;
	ck_assert_int_eq(check_job(&fixture, &job).decision.reject_reason,
			 FW_MEMORY_EXCEEDS_RULE_MAX);
}

START_TEST(maximum_values_do_not_overflow)
{
	struct fw_memory_job job = {
		.job.request = { .min_nodes = INT32_MAX,
				 .max_nodes = INT32_MAX,
				 .tasks = INT32_MAX,
				 .cpus = INT32_MAX,
				 .cpus_per_task = 65533,
				 .tasks_per_node = 65533,
				 .gres_per_task = "gres/gpu:18446744073709551615" },
		.memory = { INT64_MAX, _i },
		.has_request = true,
		.soft_limits = { .task = UINT64_MAX },
		.has_soft_limits = true,
	};
	struct fixture fixture;

	build_random_fixture(&fixture, &(uint64_t){});
	fixture.partition.max_memory_per_cpu = 1;
	fixture.partition.max_memory_per_node = fixture.rule.max_memory[FW_PER_NODE] = 0;
	ck_assert(!check_job(&fixture, &job).decision.reject_reason);
	job.job.request = (struct fw_request){ .tasks = 2 };
	job.memory.per = (enum fw_memory_scope)(_i % 2);
	ck_assert(check_job(&fixture, &job).decision.reject_reason);
}

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("memory_check");

	tcase_add_loop_test(tests, a_default_has_no_message_and_would_be_accepted_as_a_request, 0,
			    SEED_COUNT);
	tcase_add_loop_test(tests, the_suggested_maximum_is_accepted_and_one_more_mib_is_not, 0,
			    SEED_COUNT);
	tcase_add_loop_test(tests, a_default_is_within_any_minimum_and_maximum, 0, SEED_COUNT);
	tcase_add_loop_test(tests, a_rule_that_only_warns_changes_no_decision, 0, SEED_COUNT);
	tcase_add_test(tests, memory_for_a_core_counts_all_its_threads);
	tcase_add_test(tests, an_expired_deadline_skips_the_node_test_but_not_the_limits);
	tcase_add_loop_test(tests, maximum_values_do_not_overflow, 0, FW_PER_COUNT);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
