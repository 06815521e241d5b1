#include "plugins/priority/score.h"

#include "plugins/priority/debug_log.h"
#include "plugins/priority/job_input.h"
#include "plugins/records/priority_records.h"

struct row_scoring {
	const struct scorer *scorer;
	job_record_t *job;
	struct fw_priority_input *input;
	const uint32_t *old_row;
	uint32_t *new_row;
};

struct scorer create_scorer(const struct priority_settings *settings,
			    const struct assoc_tree *shares, time_t now, bool increase_only)
{
	return (struct scorer){ settings, shares, read_scoring_context(settings, now),
				increase_only, allocate_tres_inputs(settings) };
}

void free_scorer(struct scorer *scorer)
{
	xfree(scorer->tres_inputs);
}

static struct fw_factor_points compute_row_points(const struct scorer *scorer, job_record_t *job,
						  struct placement placement,
						  struct fw_priority_input *input)
{
	read_placement_input(scorer->settings, job, placement, input, scorer->tres_inputs);
	return fw_compute_points(&scorer->context, input);
}

static uint32_t compute_priority(const struct scorer *scorer, const struct fw_factor_points *points,
				 uint32_t old_priority)
{
	uint32_t priority = fw_sum_priority(points);

	return scorer->increase_only ? MAX(priority, old_priority) : priority;
}

static void score_row(struct placement placement, void *context)
{
	struct row_scoring *rows = context;
	struct fw_factor_points points =
		compute_row_points(rows->scorer, rows->job, placement, rows->input);
	uint32_t priority = compute_priority(rows->scorer, &points, *rows->old_row++);

	*rows->new_row++ = priority;
	if (is_debug_log_enabled())
		log_job_factors(rows->scorer->settings, rows->job, placement, rows->input, &points,
				priority);
}

uint32_t score_job_with_fairshare(const struct scorer *scorer, job_record_t *job, double fairshare,
				  uint32_t *new_rows)
{
	struct placement placement = compat_get_job_placement(job);
	struct fw_priority_input input;
	struct fw_factor_points points;
	uint32_t priority;
	size_t row_count;

	read_job_input(job, &input);
	input.assoc = read_assoc_priority(scorer->settings, job);
	input.fairshare = fairshare;
	points = compute_row_points(scorer, job, placement, &input);
	priority = compute_priority(scorer, &points, job->priority);
	if (new_rows)
		compat_visit_job_rows(
			job, score_row,
			&(struct row_scoring){ scorer, job, &input,
					       compat_get_priority_array(job, &row_count),
					       new_rows });
	else if (is_debug_log_enabled())
		log_job_factors(scorer->settings, job, placement, &input, &points, priority);
	fw_merge_sprio_columns(&points);
	write_sprio_columns(job->prio_factors, &points);
	return priority;
}

uint32_t score_job(const struct scorer *scorer, job_record_t *job)
{
	uint32_t *rows;
	size_t row_count;

	(void)compat_resize_priority_array(job);
	rows = compat_get_priority_array(job, &row_count);
	if (!has_admin_priority(job))
		return score_job_with_fairshare(
			scorer, job, get_job_fairshare_factor(scorer->shares, job), rows);
	for (size_t row = 0; row < row_count; row++)
		rows[row] = job->priority;
	write_sprio_columns(job->prio_factors, &(struct fw_factor_points){});
	return job->priority;
}
