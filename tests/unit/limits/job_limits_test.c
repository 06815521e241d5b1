#include "common/limits/job_limits.h"
#include "tests/unit/support.h"

/* 2 nodes, 8 CPUs, 8000 MiB and 4 GPUs. */
static const struct fw_request request = { .min_nodes = 2,
					   .tasks = 4,
					   .cpus_per_task = 2,
					   .memory_per_cpu = 1000,
					   .gres_per_node = "gres/gpu:2" };

static const uint64_t totals[FW_TRES_COUNT] = {
	[FW_TRES_CPU] = 8, [FW_TRES_MEMORY] = 8000, [FW_TRES_NODE] = 2,
	[FW_TRES_GPU] = 4, [FW_TRES_BILLING] = 8,
};

START_TEST(enforces_each_limit_at_its_boundary)
{
	struct fw_job_limits limits = fw_create_job_limits();

	limits.max_per_job[_i] = limits.min_per_job[_i] = totals[_i];
	limits.max_per_node[_i] = totals[_i] / 2;
	ck_assert(fw_is_within_limits(&limits, &request));
	limits.max_per_job[_i]--;
	ck_assert(!fw_is_within_limits(&limits, &request));
	limits.max_per_job[_i]++;
	limits.min_per_job[_i]++;
	ck_assert(!fw_is_within_limits(&limits, &request));
	limits.min_per_job[_i]--;
	limits.max_per_node[_i]--;
	ck_assert(!fw_is_within_limits(&limits, &request));
}
END_TEST

START_TEST(divides_tres_minutes_by_requested_count)
{
	struct fw_job_limits limits = fw_create_job_limits();

	limits.max_tres_minutes[_i] = (31 * totals[_i]) - 1;
	ck_assert_uint_eq(fw_get_max_minutes(&limits, &request), 30);
	limits.max_minutes = 20;
	ck_assert_uint_eq(fw_get_max_minutes(&limits, &request), 20);
}
END_TEST

START_TEST(ignores_limits_unless_enforced)
{
	struct fw_job_limits limits = fw_create_job_limits();

	limits.is_exhausted = true;
	limits.max_minutes = 20;
	ck_assert(!fw_is_within_limits(&limits, &request));
	limits.is_enforced = false;
	ck_assert(fw_is_within_limits(&limits, &request));
	ck_assert_uint_eq(fw_get_max_minutes(&limits, &request), UINT64_MAX);
}
END_TEST

START_TEST(lowers_max_time_but_not_default_time)
{
	struct fw_partition partition = { .max_minutes = 120 };
	struct fw_job_limits limits = fw_create_job_limits();

	ck_assert_uint_eq(fw_resolve_minutes(&partition, &limits, &request), 120);
	limits.max_minutes = 30;
	ck_assert_uint_eq(fw_resolve_minutes(&partition, &limits, &request), 30);
	partition.default_minutes = 60;
	ck_assert_uint_eq(fw_resolve_minutes(&partition, &limits, &request), 60);
}
END_TEST

START_TEST(applies_partition_limits_and_access)
{
	struct fw_partition partition = { .max_minutes = 60, .max_nodes = 2 };
	struct fw_job job = { .request = request, .minutes = 60 };
	struct fw_admission admission = {};

	ck_assert(fw_is_job_allowed(&job, &request, &partition, &admission));
	job.minutes = 61;
	ck_assert(!fw_is_job_allowed(&job, &request, &partition, &admission));
	job.min_minutes = 60;
	ck_assert(fw_is_job_allowed(&job, &request, &partition, &admission));
	partition.max_nodes = 1;
	ck_assert(!fw_is_job_allowed(&job, &request, &partition, &admission));
	job.may_exceed_partition = true;
	ck_assert(fw_is_job_allowed(&job, &request, &partition, &admission));
	admission.is_denied = true;
	ck_assert(!fw_is_job_allowed(&job, &request, &partition, &admission));
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("job_limits");

	tcase_add_loop_test(tests, enforces_each_limit_at_its_boundary, 0, FW_TRES_COUNT);
	tcase_add_loop_test(tests, divides_tres_minutes_by_requested_count, 0, FW_TRES_COUNT);
	tcase_add_test(tests, ignores_limits_unless_enforced);
	tcase_add_test(tests, lowers_max_time_but_not_default_time);
	tcase_add_test(tests, applies_partition_limits_and_access);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
