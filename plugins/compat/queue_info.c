#include "plugins/compat/queue_info.h"

#include "common/util/span.h"

int compat_load_job(job_info_msg_t **response, uint32_t id)
{
#if SLURM_AT_LEAST(26, 5)
	slurm_step_id_t job = SLURM_STEP_ID_INITIALIZER;

	job.job_id = id;
#else
	uint32_t job = id;
#endif
	return slurm_load_job(response, job, SHOW_ALL | SHOW_LOCAL);
}

#if SLURM_AT_LEAST(23, 2)

int compat_load_sprio_rows(priority_factors_response_msg_t **response)
{
	return slurm_load_job_prio(response, SHOW_LOCAL);
}

const priority_factors_t *compat_get_row_factors(const priority_factors_object_t *row)
{
	return row->direct_prio > 0 ? nullptr : row->prio_factors;
}

const char *compat_get_row_qos(const priority_factors_object_t *row)
{
	return row->qos;
}

#else

int compat_load_sprio_rows(priority_factors_response_msg_t **response)
{
	return slurm_load_job_prio(response, nullptr, nullptr, nullptr, SHOW_LOCAL);
}

const priority_factors_t *compat_get_row_factors(const priority_factors_object_t *row)
{
	return row->direct_prio > 0 ? nullptr : row;
}

const char *compat_get_row_qos([[maybe_unused]] const priority_factors_object_t *row)
{
	return nullptr;
}

#endif

#if SLURM_AT_LEAST(24, 5)

/* With several QOS the array has more rows than names. */
uint32_t compat_get_partition_priority(const job_info_t *job, const char *partition)
{
	const char *names = job->JOB_ROW_NAMES;
	size_t row = 0;

	if (!job->priority_array || fw_has_multiple_items(job->qos))
		return 0;
	for (struct fw_span name; fw_read_list_item(&names, &name); row++)
		if (fw_span_equals_string(name, partition) &&
		    row < xsize(job->priority_array) / sizeof(*job->priority_array))
			return job->priority_array[row];
	return 0;
}

#else

uint32_t compat_get_partition_priority([[maybe_unused]] const job_info_t *job,
				       [[maybe_unused]] const char *partition)
{
	return 0;
}

#endif

const uint64_t *compat_get_run_seconds([[maybe_unused]] const slurmdb_used_limits_t *used)
{
#if SLURM_HAS_PER_USER_RUN_MINUTES
	return used->tres_run_secs;
#else
	return nullptr;
#endif
}
