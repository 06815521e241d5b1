#include "plugins/priority/sprio_rows.h"

#include "common/priority/job/stored_points.h"
#include "common/util/span.h"
#include "plugins/priority/job_input.h"
#include "plugins/priority/private_data.h"
#include "plugins/records/priority_records.h"

struct row_builder {
	const struct priority_settings *settings;
	const struct sprio_request *request;
	struct fw_scoring_context context;
	struct job_visibility visibility;
	struct fw_tres_input *tres_inputs;
	job_record_t *job;
	list_t *rows;
};

static int is_same_id(void *item, void *id)
{
	return *(uint32_t *)item == *(uint32_t *)id;
}

static bool is_id_requested(list_t *ids, uint32_t id)
{
	return !ids || list_find_first(ids, is_same_id, &id);
}

static bool is_name_requested(const char *names, const char *name)
{
	return !names || fw_list_contains(names, fw_make_span(name));
}

/* sprio omits jobs that are held, run on another cluster of a federation, or are not eligible. */
static bool is_job_listed(const struct row_builder *builder, const job_record_t *job)
{
	const struct priority_settings *settings = builder->settings;
	time_t eligible_time;

	if (!is_job_scored(settings, job) || IS_JOB_REVOKED(job))
		return false;
	eligible_time = settings->policy.accrue_always ? job->details->submit_time
						       : job->details->begin_time;
	return eligible_time && eligible_time <= builder->context.now;
}

/* A job's record stores no TRES points. */
static void fill_tres_points(const struct priority_settings *settings,
			     const struct fw_priority_input *input, priority_factors_t *row)
{
	if (!settings->tres_weights || !has_current_tres_indexes(settings))
		return;
	row->tres_cnt = (uint32_t)settings->slurm_tres_count;
	row->priority_tres = xcalloc(row->tres_cnt, sizeof(double));
	row->tres_weights = xcalloc(row->tres_cnt, sizeof(double));
	for (size_t i = 0; i < settings->policy.tres_weight_count; i++) {
		uint32_t index = settings->tres_indexes[i];

		row->tres_weights[index] = settings->tres_weights[i];
		row->priority_tres[index] = fw_compute_tres_points(&settings->policy, input, i);
	}
}

/* row starts as a copy of the job's stored factors. */
static void fill_row(const struct row_builder *builder, struct placement placement,
		     priority_factors_t *row)
{
	struct fw_factor_points columns = read_sprio_columns(row);
	struct fw_priority_input input = {};

	read_job_input(builder->job, &input);
	/* The QOS lock is held only in the releases where a job can have several. */
	if (!input.has_multiple_qos)
		placement.qos = nullptr;
	read_placement_input(builder->settings, builder->job, placement, &input,
			     builder->tres_inputs);
	fw_update_row_columns(&builder->context, &input, &columns);
	write_sprio_columns(row, &columns);
	fill_tres_points(builder->settings, &input, row);
}

static void add_row(struct placement placement, void *context)
{
	const struct row_builder *builder = context;
	priority_factors_t *row;

	if (!placement.partition ||
	    !is_name_requested(builder->request->partitions, placement.partition->name))
		return;
	row = compat_add_sprio_row(builder->rows, builder->job, placement);
	if (row)
		fill_row(builder, placement, row);
}

static int add_job_rows(void *item, void *context)
{
	job_record_t *job = item;
	struct row_builder *builder = context;

	if (is_job_listed(builder, job) &&
	    is_id_requested(builder->request->job_ids, job->job_id) &&
	    is_id_requested(builder->request->user_ids, job->user_id) &&
	    is_job_visible(&builder->visibility, job)) {
		builder->job = job;
		compat_visit_job_rows(job, add_row, builder);
	}
	return 0;
}

list_t *build_sprio_rows(const struct priority_settings *settings,
			 const struct sprio_request *request)
{
	struct row_builder builder = {
		.settings = settings,
		.request = request,
		.context = read_scoring_context(settings, time(nullptr)),
		.visibility = create_job_visibility(request->sender),
		.tres_inputs = allocate_tres_inputs(settings),
		.rows = compat_create_sprio_rows(),
	};

	(void)list_for_each_ro(job_list, add_job_rows, &builder);
	free_job_visibility(&builder.visibility);
	xfree(builder.tres_inputs);
	if (list_is_empty(builder.rows))
		FREE_NULL_LIST(builder.rows);
	return builder.rows;
}
