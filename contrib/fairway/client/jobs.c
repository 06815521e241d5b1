#include "contrib/fairway/client/jobs.h"

#include <stdlib.h>

#include "common/util/saturating_math.h"
#include "contrib/fairway/client/connection.h"
#include "plugins/records/job_conversion.h"

static struct fw_job read_request(const slurm_job_info_t *job)
{
	return convert_job(&(job_desc_msg_t){
		QUEUED_JOB_FIELDS(job, job, job->bitflags, job->pn_min_memory),
		.begin_time = job->eligible_time,
		.cpus_per_task = job->cpus_per_task,
		.min_cpus = job->num_cpus,
		.min_nodes = job->num_nodes,
		/* The response has no such field, but only --overcommit gives more tasks than CPUs.
		 */
		.overcommit = job->num_tasks != NO_VAL && job->num_tasks > job->num_cpus,
		.pn_min_cpus = job->pn_min_cpus,
		.shared = job->shared,
		.threads_per_core = job->threads_per_core,
	});
}

/* Returns a null set, without allocating, if ranges is empty. */
static struct fw_node_set read_node_ranges(const struct cluster_info *info, const int32_t *ranges)
{
	return ranges && ranges[0] >= 0 ? create_node_set(info, ranges) : (struct fw_node_set){};
}

static struct fw_queued_job read_job(const slurm_job_info_t *job, const struct cluster_info *info,
				     const struct user_info *users)
{
	struct fw_queued_job queued = { .id = job->job_id,
					.user = compat_get_user_name(GET_JOB_USER(job)),
					.job = read_request(job),
					.is_running = !IS_JOB_PENDING(job),
					.nodes = read_node_ranges(info, job->node_inx),
					.end = job->end_time };

	queued.job.owner.accounts = get_account_path(users, job->assoc_id);
	queued.job.request.required_nodes = read_node_ranges(info, job->req_node_inx);
	queued.job.request.excluded_nodes = read_node_ranges(info, job->exc_node_inx);
	/* No change to a reservation alters what a partition or QOS allows. */
	queued.job.may_exceed_partition = true;
	return queued;
}

static int compare_job_ids(const void *left, const void *right)
{
	uint32_t left_id = ((const struct fw_queued_job *)left)->id;
	uint32_t right_id = ((const struct fw_queued_job *)right)->id;

	return FW_COMPARE(left_id, right_id);
}

void load_audit_jobs(struct fw_audit *audit, const struct cluster_info *info,
		     const struct user_info *users)
{
	struct fw_queued_job *jobs;
	job_info_msg_t *response;
	size_t count = 0;

	require_response(slurm_load_jobs(0, &response, SHOW_ALL | SHOW_LOCAL), "jobs");
	jobs = xcalloc((size_t)response->record_count + 1, sizeof(*jobs));
	for (const slurm_job_info_t *job = response->job_array;
	     job < &response->job_array[response->record_count]; job++)
		if (IS_JOB_PENDING(job) || IS_JOB_RUNNING(job))
			jobs[count++] = read_job(job, info, users);
	qsort(jobs, count, sizeof(*jobs), compare_job_ids);
	audit->jobs = jobs;
	audit->job_count = count;
}
