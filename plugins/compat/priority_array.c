#include "plugins/compat/priority_array.h"

#if SLURM_AT_LEAST(25, 5)
#define JOB_ROWS prio_mult
#else
#define JOB_ROWS part_prio
#endif

struct row_iteration {
	const job_record_t *job;
	struct placement placement;
	row_visitor visit;
	void *context;
};

static size_t get_array_length(uint32_t *array)
{
	return array ? xsize(array) / sizeof(*array) : 0;
}

static size_t count_alternatives(list_t *list)
{
	return list ? (size_t)list_count(list) : 1;
}

/* Returns true if *array is unchanged, and false if it was replaced by one of zeros. */
static bool resize_array(uint32_t **array, size_t row_count, bool has_same_order)
{
	if (has_same_order && get_array_length(*array) == row_count)
		return true;
	xfree(*array);
	*array = xcalloc(row_count, sizeof(**array));
	return false;
}

#if SLURM_AT_LEAST(24, 11)

list_t *compat_get_job_qos_list(const job_record_t *job)
{
	return IS_JOB_FINISHED(job) ? nullptr : job->qos_list;
}

/* Deleting a QOS that a finished job names clears qos_ptr, and leaves the freed record listed. */
void compat_drop_stale_qos_list(job_record_t *job)
{
	if (!job->qos_ptr)
		FREE_NULL_LIST(job->qos_list);
}

/* Slurm keeps the partitions sorted by tier. */
static bool sort_partitions([[maybe_unused]] job_record_t *job)
{
	return true;
}

#else

list_t *compat_get_job_qos_list([[maybe_unused]] const job_record_t *job)
{
	return nullptr;
}

void compat_drop_stale_qos_list([[maybe_unused]] job_record_t *job)
{
}

static int stop_at_higher_tier(void *item, void *context)
{
	const part_record_t *partition = item;
	uint16_t *previous_tier = context;

	if (partition->priority_tier > *previous_tier)
		return -1;
	*previous_tier = partition->priority_tier;
	return 0;
}

/* Before 24.11 the plugin sorts the partitions by tier. Returns whether they were sorted. */
static bool sort_partitions(job_record_t *job)
{
	uint16_t tier = UINT16_MAX;

	if (list_for_each(job->part_ptr_list, stop_at_higher_tier, &tier) >= 0)
		return true;
	list_sort(job->part_ptr_list, priority_sort_part_tier);
	return false;
}

#endif

#if SLURM_AT_LEAST(24, 5)

static uint32_t *get_priority_array(const job_record_t *job)
{
	return job->JOB_ROWS ? job->JOB_ROWS->priority_array : nullptr;
}

const void *compat_get_priority_array_owner(const job_record_t *job)
{
	return job->JOB_ROWS;
}

static void free_rows(job_record_t *job)
{
	if (!job->JOB_ROWS)
		return;
	xfree(job->JOB_ROWS->priority_array);
	xfree(job->JOB_ROWS->JOB_ROW_NAMES);
	xfree(job->JOB_ROWS);
}

/* squeue needs the partitions' names. Returns whether those were unchanged. */
static bool update_row_names(job_record_t *job)
{
	auto rows = job->JOB_ROWS;
	char *names;
	bool has_same_names;

	if (rows->priority_array && rows->last_update > last_part_update)
		return true;
	(void)sort_partitions(job);
	names = job->part_ptr_list ? part_list_to_xstr(job->part_ptr_list) : nullptr;
	has_same_names = !xstrcmp(names, rows->JOB_ROW_NAMES);
	xfree(rows->JOB_ROW_NAMES);
	rows->JOB_ROW_NAMES = names;
	rows->last_update = time(nullptr);
	return has_same_names;
}

static bool resize_rows(job_record_t *job, size_t row_count)
{
	if (!job->JOB_ROWS)
		job->JOB_ROWS = xmalloc(sizeof(*job->JOB_ROWS));
	return resize_array(&job->JOB_ROWS->priority_array, row_count, update_row_names(job));
}

#else

static uint32_t *get_priority_array(const job_record_t *job)
{
	return job->priority_array;
}

const void *compat_get_priority_array_owner(const job_record_t *job)
{
	return job->priority_array;
}

static void free_rows(job_record_t *job)
{
	xfree(job->priority_array);
}

static bool resize_rows(job_record_t *job, size_t row_count)
{
	return resize_array(&job->priority_array, row_count, sort_partitions(job));
}

#endif

/* Slurm scores a new job, whose priority is NO_VAL, before it sets array_recs. */
static bool has_array_split_bug(const job_record_t *job)
{
	return !SLURM_AT_LEAST(25, 5) && (job->array_recs || job->priority == NO_VAL);
}

/*
 * When 24.11 splits a task off an array with several QOS, it copies too few of the rows or, in a
 * single partition, lets both jobs own them and frees them twice. In a single partition that
 * scheduler does not sort by the rows anyway.
 */
static bool can_keep_rows(const job_record_t *job)
{
	if (!compat_get_job_qos_list(job))
		return job->part_ptr_list;
	return (job->part_ptr_list || SLURM_SORTS_BY_QOS_ROWS) && !has_array_split_bug(job);
}

bool compat_needs_priority_array(const job_record_t *job)
{
	return job->part_ptr_list && !get_priority_array(job) && !job->array_recs;
}

bool compat_resize_priority_array(job_record_t *job)
{
	compat_drop_stale_qos_list(job);
	if (can_keep_rows(job))
		return resize_rows(job, count_alternatives(job->part_ptr_list) *
						count_alternatives(compat_get_job_qos_list(job)));
	free_rows(job);
	return true;
}

uint32_t *compat_get_priority_array(const job_record_t *job, size_t *count)
{
	uint32_t *array = get_priority_array(job);

	*count = get_array_length(array);
	return array;
}

static int visit_qos(void *qos, void *context)
{
	struct row_iteration *iteration = context;

	iteration->placement.qos = qos;
	iteration->visit(iteration->placement, iteration->context);
	return 0;
}

static int visit_partition(void *partition, void *context)
{
	struct row_iteration *iteration = context;

	iteration->placement.partition = partition;
	if (!compat_get_job_qos_list(iteration->job))
		return visit_qos(iteration->job->qos_ptr, iteration);
	(void)list_for_each_ro(compat_get_job_qos_list(iteration->job), visit_qos, iteration);
	return 0;
}

void compat_visit_job_rows(const job_record_t *job, row_visitor visit, void *context)
{
	struct row_iteration iteration = { .job = job, .visit = visit, .context = context };

	if (job->part_ptr_list)
		(void)list_for_each_ro(job->part_ptr_list, visit_partition, &iteration);
	else
		(void)visit_partition(job->part_ptr, &iteration);
}

static void update_lowest_placement(struct placement placement, void *context)
{
	struct placement *lowest = context;

	if (!lowest->partition ||
	    placement.partition->priority_job_factor < lowest->partition->priority_job_factor)
		lowest->partition = placement.partition;
	if (!lowest->qos || placement.qos->priority < lowest->qos->priority)
		lowest->qos = placement.qos;
}

struct placement compat_get_job_placement(const job_record_t *job)
{
	struct placement lowest = {};

	if (!compat_get_job_qos_list(job) || get_priority_array(job) || !IS_JOB_PENDING(job))
		return (struct placement){ job->part_ptr, job->qos_ptr };
	compat_visit_job_rows(job, update_lowest_placement, &lowest);
	return lowest;
}
