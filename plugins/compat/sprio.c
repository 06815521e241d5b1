#include "plugins/compat/sprio.h"

#if SLURM_AT_LEAST(23, 2)

/* The names are borrowed: Slurm sends the rows before it releases its locks. */
static void free_row(void *item)
{
	priority_factors_object_t *row = item;

	slurm_destroy_priority_factors(row->prio_factors);
	xfree(row);
}

static priority_factors_t *init_row(priority_factors_object_t *row, const job_record_t *job,
				    struct placement placement)
{
	row->account = job->account;
	row->partition = placement.partition->name;
	row->qos = placement.qos ? placement.qos->name : nullptr;
	if (job->direct_set_prio)
		return nullptr;
	row->prio_factors = xmalloc(sizeof(*row->prio_factors));
	slurm_copy_priority_factors(row->prio_factors, job->prio_factors);
	return row->prio_factors;
}

#else

/* The name is a copy: Slurm sends the rows after it releases its locks. */
static void free_row(void *item)
{
	priority_factors_object_t *row = item;

	xfree(row->partition);
	slurm_destroy_priority_factors_object(row);
}

static priority_factors_t *init_row(priority_factors_object_t *row, const job_record_t *job,
				    struct placement placement)
{
	if (!job->direct_set_prio)
		slurm_copy_priority_factors_object(row, job->prio_factors);
	row->partition = xstrdup(placement.partition->name);
	return job->direct_set_prio ? nullptr : row;
}

#endif

list_t *compat_create_sprio_rows(void)
{
	return list_create(free_row);
}

priority_factors_t *compat_add_sprio_row(list_t *rows, const job_record_t *job,
					 struct placement placement)
{
	priority_factors_object_t *row = xmalloc(sizeof(*row));
	priority_factors_t *factors = init_row(row, job, placement);

	list_append(rows, row);
#if SLURM_AT_LEAST(26, 5)
	row->step_id = job->step_id;
#else
	row->job_id = job->job_id;
#endif
	row->user_id = job->user_id;
	if (job->direct_set_prio)
		row->direct_prio = job->priority;
	return factors;
}
