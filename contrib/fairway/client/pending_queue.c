#include "contrib/fairway/client/pending_queue.h"

#include <stdlib.h>

#include "common/util/saturating_math.h"
#include "common/util/span.h"
#include "contrib/fairway/client/connection.h"
#include "plugins/compat/queue_info.h"
#include "plugins/records/priority_records.h"
#include "plugins/util/arrays.h"

partition_info_msg_t *load_visible_partitions(const struct assoc_info *assoc_info)
{
	partition_info_msg_t *partitions = nullptr;

	if (!is_private_data(assoc_info, PRIVATE_DATA_PARTITIONS))
		require_response(slurm_load_partitions(0, &partitions, SHOW_ALL | SHOW_LOCAL),
				 "partitions");
	return partitions;
}

static const partition_info_t *find_partition(const struct pending_queue *queue,
					      struct fw_span name)
{
	for (uint32_t i = 0; queue->partitions && i < queue->partitions->record_count; i++)
		if (fw_span_equals_string(name, queue->partitions->partition_array[i].name))
			return &queue->partitions->partition_array[i];
	return nullptr;
}

/* Whether the scheduler sorts each entry of job by a priority of its own. */
static bool has_priority_array(const job_info_t *job)
{
	return fw_has_multiple_items(job->partition) ||
	       (SLURM_SORTS_BY_QOS_ROWS && fw_has_multiple_items(job->qos));
}

static struct fw_sort_key read_sort_key(const job_info_t *job, const struct queue_entry *entry)
{
	bool is_array = job->array_task_id != NO_VAL || job->array_bitmap;
	bool has_one_partition = !fw_has_multiple_items(job->partition);

	return (struct fw_sort_key){
		.has_reservation = job->resv_name,
		.tier = entry->partition ? entry->partition->priority_tier : 0,
		.priority = has_one_partition ? job->priority
				     : compat_get_partition_priority(job, entry->partition_name) ?: job->priority,
		.submit_time = job->submit_time,
		.job_id = is_array ? job->array_job_id : job->job_id,
		.array_task_id = job->array_task_id,
	};
}

static void add_entry(struct pending_queue *queue, const job_info_t *job, struct fw_span partition,
		      struct fw_span qos)
{
	struct queue_entry entry = {
		.job = job,
		.partition = find_partition(queue, partition),
		.qos = qos.length ? xhash_get(queue->assoc_info->qos_by_name, qos.start,
					      (uint32_t)qos.length)
				  : nullptr,
		.task_count =
			job->array_bitmap ? (uint32_t)MAX(1, bit_set_count(job->array_bitmap)) : 1,
	};

	entry.partition_name = entry.partition ? entry.partition->name
					       : xstrndup(partition.start, partition.length);
	entry.sort_key = read_sort_key(job, &entry);
	queue->entries =
		reserve_array_capacity(queue->entries, (queue->entry_count + 1) * sizeof(entry));
	queue->entries[queue->entry_count++] = entry;
}

static void add_job_entries(struct pending_queue *queue, const job_info_t *job)
{
	const char *partitions = job->partition;

	for (struct fw_span partition; fw_read_list_item(&partitions, &partition);) {
		const char *qos_list = job->qos;
		struct fw_span qos = {};

		(void)fw_read_list_item(&qos_list, &qos);
		do
			add_entry(queue, job, partition, qos);
		while (fw_read_list_item(&qos_list, &qos));
	}
}

struct queue_entry *find_first_entry(const struct pending_queue *queue, uint32_t job_id)
{
	size_t low = 0;

	for (size_t high = queue->entry_count; low < high;) {
		size_t middle = (low + high) / 2;

		if (queue->entries[middle].job->job_id < job_id)
			low = middle + 1;
		else
			high = middle;
	}
	return low < queue->entry_count && queue->entries[low].job->job_id == job_id
		       ? &queue->entries[low]
		       : nullptr;
}

struct queue_entry *find_next_entry(const struct pending_queue *queue,
				    const struct queue_entry *entry)
{
	size_t index = (size_t)(entry - queue->entries) + 1;

	return index < queue->entry_count && queue->entries[index].job->job_id == entry->job->job_id
		       ? &queue->entries[index]
		       : nullptr;
}

static bool is_row_of_entry(const priority_factors_object_t *row, const struct queue_entry *entry)
{
	return !xstrcmp(row->partition, entry->partition_name) &&
	       (!fw_has_multiple_items(entry->job->qos) || !entry->qos ||
		!xstrcmp(compat_get_row_qos(row), entry->qos->name));
}

/* Where Slurm does not export a job's priority in each partition, it is the sum of the row. */
static void set_sprio_row(struct queue_entry *entry, const priority_factors_object_t *row)
{
	struct fw_factor_points points;

	entry->sprio_row = compat_get_row_factors(row);
	entry->has_fixed_priority = !entry->sprio_row;
	if (!entry->sprio_row || !has_priority_array(entry->job) ||
	    compat_get_partition_priority(entry->job, entry->partition_name))
		return;
	points = read_sprio_columns(entry->sprio_row);
	entry->sort_key.priority = fw_sum_priority(&points);
}

static int attach_row(void *item, void *context)
{
	const priority_factors_object_t *row = item;
	const struct pending_queue *queue = context;

	for (struct queue_entry *entry = find_first_entry(queue, row->ROW_JOB_ID); entry;
	     entry = find_next_entry(queue, entry))
		if (is_row_of_entry(row, entry))
			set_sprio_row(entry, row);
	return 0;
}

static void load_sprio_rows(struct pending_queue *queue)
{
	priority_factors_response_msg_t *response = nullptr;

	require_response(compat_load_sprio_rows(&response), "priority factors");
	if (response && response->priority_factors_list)
		(void)list_for_each(response->priority_factors_list, attach_row, queue);
}

static int compare_job_ids(const void *left, const void *right)
{
	uint32_t a = (*(const job_info_t *const *)left)->job_id;
	uint32_t b = (*(const job_info_t *const *)right)->job_id;

	return FW_COMPARE(a, b);
}

void build_pending_queue(struct pending_queue *queue, const struct assoc_info *assoc_info,
			 job_info_msg_t *jobs)
{
	const job_info_t **pending_jobs;
	size_t count = 0;

	*queue = (struct pending_queue){ .assoc_info = assoc_info,
					 .jobs = jobs,
					 .partitions = load_visible_partitions(assoc_info) };
	pending_jobs = xcalloc(queue->jobs->record_count + 1, sizeof(job_info_t *));
	for (const job_info_t *job = queue->jobs->job_array;
	     job < &queue->jobs->job_array[queue->jobs->record_count]; job++)
		if (IS_JOB_PENDING(job) && !IS_JOB_REVOKED(job))
			pending_jobs[count++] = job;
	qsort(pending_jobs, count, sizeof(job_info_t *), compare_job_ids);
	for (size_t i = 0; i < count; i++)
		add_job_entries(queue, pending_jobs[i]);
	if (count)
		load_sprio_rows(queue);
}

void load_pending_queue(struct pending_queue *queue, const struct assoc_info *assoc_info)
{
	job_info_msg_t *jobs;

	require_response(slurm_load_jobs(0, &jobs, SHOW_ALL | SHOW_LOCAL), "jobs");
	build_pending_queue(queue, assoc_info, jobs);
}

bool is_entry_eligible(const struct pending_queue *queue, const struct queue_entry *entry)
{
	const job_info_t *job = entry->job;
	/* A new array has no eligible_time until a scheduler has considered it. */
	bool is_eligible = job->eligible_time ? job->eligible_time <= queue->jobs->last_update
					      : !job->dependency;

	return job->priority && is_eligible && job->state_reason != WAIT_DEPENDENCY &&
	       job->state_reason != WAIT_DEP_INVALID && job->state_reason != WAIT_ARRAY_TASK_LIMIT;
}

static bool has_common_node(const partition_info_t *a, const partition_info_t *b)
{
	const int32_t *first = a->node_inx;
	const int32_t *second = b->node_inx;

	while (first && second && first[0] >= 0 && second[0] >= 0) {
		if (first[1] < second[0])
			first += 2;
		else if (second[1] < first[0])
			second += 2;
		else
			return true;
	}
	return false;
}

static bool can_preempt_by_qos(const struct queue_entry *entry, const struct queue_entry *other)
{
	bitstr_t *preemptable_qos = entry->qos->preempt_bitstr;

	if (entry->qos == other->qos)
		return (entry->qos->preempt_mode | slurm_conf.preempt_mode) & PREEMPT_MODE_WITHIN &&
		       entry->job->priority > other->job->priority;
	return preemptable_qos && other->qos->id < bit_size(preemptable_qos) &&
	       bit_test(preemptable_qos, other->qos->id);
}

static bool can_preempt(const struct queue_entry *entry, const struct queue_entry *other)
{
	if (slurm_conf.preempt_mode == PREEMPT_MODE_OFF)
		return false;
	if (!xstrcmp(slurm_conf.preempt_type, "preempt/qos"))
		return entry->qos && other->qos && can_preempt_by_qos(entry, other);
	return entry->sort_key.tier > other->sort_key.tier &&
	       !xstrcmp(slurm_conf.preempt_type, "preempt/partition_prio") &&
	       has_common_node(entry->partition, other->partition);
}

struct fw_queue_order compare_entries(const struct queue_entry *first,
				      const struct queue_entry *second)
{
	return fw_compare_sort_keys(&first->sort_key, &second->sort_key,
				    can_preempt(first, second) ? -1 : can_preempt(second, first));
}

struct fw_time_limits read_entry_time_limits(const struct queue_entry *entry)
{
	return (struct fw_time_limits){
		.job = entry->job->time_limit,
		.partition_default = entry->partition ? entry->partition->default_time : NO_VAL,
		.partition_max = entry->partition ? entry->partition->max_time : NO_VAL,
	};
}

uint32_t get_entry_time_limit(const struct queue_entry *entry)
{
	return fw_resolve_time_limit(read_entry_time_limits(entry), true);
}

struct fw_short_string format_job_id(const job_info_t *job)
{
	struct fw_short_string id;

	if (job->array_task_str)
		(void)snprintf(id.chars, sizeof(id.chars), "%u_[%.24s%s]", job->array_job_id,
			       job->array_task_str, strlen(job->array_task_str) > 24 ? "..." : "");
	else if (job->array_task_id != NO_VAL)
		(void)snprintf(id.chars, sizeof(id.chars), "%u_%u", job->array_job_id,
			       job->array_task_id);
	else
		(void)snprintf(id.chars, sizeof(id.chars), "%u", job->job_id);
	return id;
}
