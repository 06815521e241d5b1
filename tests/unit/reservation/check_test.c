#include <string.h>

#include "common/reservation/messages.h"
#include "tests/unit/cluster/clusters.h"
#include "tests/unit/reservation/reservations.h"
#include "tests/unit/support.h"

static constexpr time_t MINUTE = 60;

static const struct fw_node node = { .name = "n", .cpus = 8, .cores = 8, .threads_per_core = 1 };

/* Returns whether a cluster of three nodes refuses job. Appends the reason to cause unless it is
 * null. */
static bool is_job_refused(const struct fw_reservation *reservations, size_t count,
			   struct fw_job job, struct fw_string_buffer *cause)
{
	const struct fw_node nodes[] = { node, node, node };
	struct fw_partition partition = { .name = "main",
					  .nodes = NODES(7),
					  .max_minutes = FW_UNLIMITED,
					  .max_nodes = UINT32_MAX,
					  .is_default = true };
	struct fw_cluster cluster = { .now = MONDAY,
				      .deadline = &(
					      struct fw_deadline){ .remaining = FW_SEARCH_TIMEOUT },
				      .nodes = create_node_table(nodes, 3),
				      .reservations = reservations,
				      .reservation_count = count,
				      .partitions = &partition,
				      .partition_count = 1 };
	struct fw_reservation_result result;
	bool is_refused;

	fw_check_reservations(&cluster, &job, nullptr, &result);
	is_refused = result.is_refused;
	if (cause)
		fw_format_reservation_cause(cause, &cluster, &(struct fw_requester){}, &result);
	fw_free_reservation_result(&result);
	return is_refused;
}

START_TEST(accepts_job_that_fits_only_at_dst_end)
{
	const struct fw_reservation daily = { .name = "m",
					      .maint = true,
					      .nodes = NODES(7),
					      .schedule = { .start = MONDAY + (8 * FW_HOUR),
							    .end = MONDAY + (9 * FW_HOUR),
							    .recurrence = FW_RECUR_DAILY } };
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	set_time_zone(CENTRAL_EUROPE);
	ck_assert(!is_job_refused(&daily, 1, (struct fw_job){ .minutes = 24 * 60 }, &cause));
	ck_assert_ptr_nonnull(
		strstr(fw_get_string(&cause), "cannot start before 2029-10-27T10:00:00"));
	ck_assert(is_job_refused(&daily, 1, (struct fw_job){ .minutes = (24 * 60) + 1 }, nullptr));
	set_time_zone("UTC");
	ck_assert(is_job_refused(&daily, 1, (struct fw_job){ .minutes = 24 * 60 }, nullptr));
}
END_TEST

/*
 * The reference: tests each hour of ten weeks. reservations[0] is the job's own, if it names one.
 */
static bool can_start(const struct fw_reservation *reservations, size_t count,
		      const struct fw_job *job)
{
	time_t seconds = job->minutes * MINUTE;

	for (time_t start = job->begin; start < MONDAY + (10 * FW_WEEK) &&
					(!job->deadline || start + seconds <= job->deadline);
	     start += FW_HOUR) {
		uint64_t nodes = job->reservations ? reservations[0].nodes.words[0] : 7;

		if (job->reservations &&
		    !is_active_between(&reservations[0].schedule, start, start + 1))
			continue;
		for (size_t i = 1; i < count; i++)
			if (is_active_between(&reservations[i].schedule, start, start + seconds))
				nodes &= ~reservations[i].nodes.words[0];
		if ((uint32_t)__builtin_popcountll(nodes) >= job->request.min_nodes)
			return true;
	}
	return false;
}

START_TEST(matches_exhaustive_start_time_search)
{
	uint64_t state = (uint64_t)_i;

	set_time_zone("UTC");
	for (int iteration = 0; iteration < 50; iteration++) {
		struct fw_reservation reservations[5];
		uint64_t nodes[5];
		size_t count = 1 + draw_random(&state, 5);
		struct fw_job job = { .reservations = draw_random(&state, 2) ? "r" : nullptr };

		for (size_t i = 0; i < count; i++)
			reservations[i] = generate_reservation(&nodes[i], &state);
		reservations[0].name = "r";
		reservations[0].maint = false;
		job.request.min_nodes = 1 + draw_random(&state, 3);
		job.minutes = 60 * (1 + draw_random(&state, 100));
		job.begin = MONDAY + (draw_random(&state, 500) * FW_HOUR);
		if (!draw_random(&state, 3))
			job.deadline = job.begin + (job.minutes * MINUTE) +
				       (draw_random(&state, 300) * FW_HOUR);
		ck_assert_int_eq(is_job_refused(reservations, count, job, nullptr),
				 !can_start(reservations, count, &job));
	}
}
END_TEST

/* The search through decades of hourly windows reaches its deadline, and so proves nothing. */
START_TEST(accepts_job_when_search_times_out)
{
	const struct fw_reservation reservations[] = {
		{ .name = "r",
		  .nodes = NODES(3),
		  .node_count = 2,
		  .schedule = { MONDAY, MONDAY + (2000 * FW_WEEK) } },
		{ .name = "m",
		  .maint = true,
		  .nodes = NODES(3),
		  .schedule = { MONDAY, MONDAY + (3000 * FW_WEEK) } },
		{ .name = "h",
		  .maint = true,
		  .nodes = NODES(1),
		  .schedule = { MONDAY, MONDAY + MINUTE, 0, FW_RECUR_HOURLY } },
	};
	const struct fw_job job = { .reservations = "r", .minutes = 90 };
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	ck_assert(is_job_refused(reservations, 2, job, nullptr));
	ck_assert(!is_job_refused(reservations, 3, job, &cause));
	ck_assert_uint_eq(cause.length, 0);
}
END_TEST

static TCase *create_test_case(void)
{
	TCase *tests = tcase_create("reservation_check");

	tcase_add_test(tests, accepts_job_that_fits_only_at_dst_end);
	tcase_add_loop_test(tests, matches_exhaustive_start_time_search, 0, SEED_COUNT);
	tcase_add_test(tests, accepts_job_when_search_times_out);
	return tests;
}

REGISTER_TEST_CASE(create_test_case)
