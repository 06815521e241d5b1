#include "contrib/fairway/explain/job_run_limits.h"

#include <inttypes.h>
#include <math.h>

#include "common/priority/usage/run_minutes_forecast.h"
#include "common/util/value_format.h"
#include "contrib/fairway/client/run_limits.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/notices.h"
#include "plugins/records/priority_records.h"

/* The combined result of the limits that block a job. */
struct limit_forecast {
	json_t *blocking_limits;
	bool never_fits;
	int64_t wait_seconds;	       /* -1 if PrivateData hides the running jobs */
	uint64_t max_time_limit_now;   /* in minutes, at the current usage */
	uint64_t max_time_limit_alone; /* in minutes, with no other job running */
};

static const slurmdb_qos_rec_t *find_partition_qos(const struct pending_queue *queue,
						   const char *name)
{
	for (uint32_t i = 0; queue->partitions && i < queue->partitions->record_count; i++)
		if (!xstrcmp(queue->partitions->partition_array[i].name, name))
			return find_qos_by_name(queue->assoc_info,
						queue->partitions->partition_array[i].qos_char);
	return nullptr;
}

static struct run_limits collect_job_limits(const struct pending_queue *queue,
					    const struct queue_entry *entry)
{
	struct run_limits limits = {
		.assoc_info = queue->assoc_info,
		.user_node = find_assoc_node(queue->assoc_info, entry->job->assoc_id),
		.omits_overridden = true,
	};
	const slurmdb_qos_rec_t *partition_qos = find_partition_qos(queue, entry->partition_name);
	bool is_job_qos_first = entry->qos && entry->qos->flags & QOS_FLAG_OVER_PART_QOS;

	add_qos_run_limits(&limits, is_job_qos_first ? entry->qos : partition_qos);
	add_qos_run_limits(&limits, is_job_qos_first ? partition_qos : entry->qos);
	add_assoc_run_limits(&limits);
	return limits;
}

static void get_account_key(void *item, hash_key *key, uint32_t *length)
{
	*key = (*(slurmdb_assoc_rec_t **)item)->acct;
	*length = (uint32_t)strlen(*key);
}

static xhash_t *index_accounts(const struct assoc_info *assoc_info)
{
	xhash_t *accounts_by_name = xhash_init(get_account_key, nullptr);

	for (uint32_t node = 0; node < assoc_info->tree.count; node++)
		if (!assoc_info->records[node]->user)
			(void)xhash_add(accounts_by_name, &assoc_info->records[node]);
	return accounts_by_name;
}

/* Starts from job->account, because another user's association may not have been loaded. */
static bool is_under_account(const struct assoc_info *assoc_info, xhash_t *accounts_by_name,
			     const job_info_t *job, uint32_t account_node)
{
	slurmdb_assoc_rec_t **record =
		job->account ? xhash_get_str(accounts_by_name, job->account) : nullptr;
	uint32_t node = record ? (uint32_t)(record - assoc_info->records) : FW_NO_NODE;

	while (node != FW_NO_NODE && node != account_node)
		node = assoc_info->tree.nodes[node].parent;
	return node == account_node;
}

/* Returns whether running counts against limit, which is one of those of pending. */
static bool is_charged_to_limit(const struct pending_queue *queue, xhash_t *accounts_by_name,
				const job_info_t *running, const job_info_t *pending,
				const struct run_limit *limit)
{
	if (!limit->qos && queue->assoc_info->records[limit->node]->user)
		return running->assoc_id == pending->assoc_id;
	if (!limit->qos)
		return is_under_account(queue->assoc_info, accounts_by_name, running, limit->node);
	if (xstrcmp(running->qos, limit->qos->name) &&
	    find_partition_qos(queue, running->partition) != limit->qos)
		return false;
	if (limit->scope == RUN_LIMIT_QOS_PER_USER)
		return compat_is_same_user(GET_JOB_USER(running), GET_JOB_USER(pending));
	return limit->scope == RUN_LIMIT_QOS || !xstrcmp(running->account, pending->account);
}

static struct fw_run_minutes_job read_running_job(const struct pending_queue *queue,
						  const job_info_t *job, uint32_t tres_index)
{
	int64_t remaining_seconds = IS_JOB_SUSPENDED(job)
					    ? ((int64_t)job->time_limit * 60) - job->pre_sus_time
					    : job->end_time - queue->jobs->last_update;

	return (struct fw_run_minutes_job){
		(double)parse_tres_count(job->tres_alloc_str, tres_index) *
			get_usage_factor(find_qos_by_name(queue->assoc_info, job->qos)),
		remaining_seconds
	};
}

/* Returns the seconds until the headroom of limit reaches required_minutes. */
static int64_t forecast_wait_seconds(const struct pending_queue *queue, const job_info_t *pending,
				     const struct run_limit *limit, uint64_t required_minutes)
{
	struct fw_run_minutes_job *charged =
		xcalloc(queue->jobs->record_count + 1, sizeof(*charged));
	xhash_t *accounts_by_name = index_accounts(queue->assoc_info);
	size_t count = 0;
	int64_t seconds;

	for (const job_info_t *job = queue->jobs->job_array;
	     job < &queue->jobs->job_array[queue->jobs->record_count]; job++)
		if ((IS_JOB_RUNNING(job) || IS_JOB_SUSPENDED(job)) &&
		    is_charged_to_limit(queue, accounts_by_name, job, pending, limit))
			charged[count++] = read_running_job(queue, job, limit->tres_index);
	seconds = fw_forecast_run_minutes_delay(charged, count,
						limit->max_minutes - required_minutes);
	xhash_free(accounts_by_name);
	xfree(charged);
	return seconds;
}

static bool has_hidden_jobs(const struct assoc_info *assoc_info, const struct run_limit *limit)
{
	bool is_per_user = limit->qos ? limit->scope == RUN_LIMIT_QOS_PER_USER
				      : assoc_info->records[limit->node]->user != nullptr;

	return !is_per_user && is_private_data(assoc_info, PRIVATE_DATA_JOBS);
}

/* If limit blocks entry, adds a notice and merges the limit into forecast. */
static void evaluate_limit(const struct pending_queue *queue, const struct queue_entry *entry,
			   const struct run_limits *limits, const struct run_limit *limit,
			   struct notices notices, struct limit_forecast *forecast)
{
	bool is_scaled = entry->qos && entry->qos->flags & QOS_FLAG_USAGE_FACTOR_SAFE;
	double rate = (double)parse_tres_count(entry->job->tres_req_str, limit->tres_index) *
		      (is_scaled ? get_usage_factor(entry->qos) : 1);
	double required = floor(rate * get_entry_time_limit(entry));
	double maximum = (double)limit->max_minutes;
	double headroom =
		get_usage_factor(entry->qos) > 0 ? (double)get_run_limit_headroom(limit) : maximum;

	if (required <= headroom)
		return;
	add_notice(
		notices,
		"It is blocked by %s: it requires %.0f TRES-minutes, and running jobs hold %" PRIu64
		".",
		format_run_limit(limits, limit).data, required, limit->used_minutes);
	(void)json_array_append_new(forecast->blocking_limits,
				    create_run_limit_json(limits, limit));
	forecast->max_time_limit_now =
		MIN(forecast->max_time_limit_now, (uint64_t)(headroom / rate));
	forecast->max_time_limit_alone =
		MIN(forecast->max_time_limit_alone, (uint64_t)(maximum / rate));
	if (required > maximum) {
		forecast->never_fits = true;
	} else if (has_hidden_jobs(queue->assoc_info, limit)) {
		forecast->wait_seconds = -1;
	} else if (forecast->wait_seconds >= 0) {
		int64_t seconds =
			forecast_wait_seconds(queue, entry->job, limit, (uint64_t)required);

		forecast->wait_seconds = MAX(forecast->wait_seconds, seconds);
	}
}

static void add_forecast_notice(const struct limit_forecast *forecast, struct notices notices)
{
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (forecast->never_fits && forecast->max_time_limit_alone)
		fw_append_format(&message,
				 "It can never fit: its size allows --time=%" PRIu64 " at most.",
				 forecast->max_time_limit_alone);
	else if (forecast->never_fits)
		fw_append_format(&message, "It can never fit, with any time limit.");
	else if (forecast->wait_seconds < 0)
		fw_append_format(
			&message,
			"PrivateData hides the running jobs, so when it will fit is not known.");
	else
		fw_append_format(
			&message, "It fits in %s, if no other job starts and none ends early.",
			fw_format_approximate_duration((double)forecast->wait_seconds).chars);
	if (forecast->max_time_limit_now)
		fw_append_sentence(&message, "It fits now with --time=%" PRIu64 ".",
				   forecast->max_time_limit_now);
	add_notice(notices, "%s", fw_get_string(&message));
}

static json_t *create_forecast_json(const struct limit_forecast *forecast)
{
	bool has_wait = !forecast->never_fits && forecast->wait_seconds >= 0;
	json_int_t time_limit = (json_int_t)forecast->max_time_limit_now;

	return json_pack(
		"{so sb so so}", "limits", forecast->blocking_limits, "never", forecast->never_fits,
		"fits_in_seconds", has_wait ? json_integer(forecast->wait_seconds) : json_null(),
		"fits_now_with_minutes", time_limit ? json_integer(time_limit) : json_null());
}

json_t *explain_job_run_limits(const struct pending_queue *queue, const struct queue_entry *entry,
			       struct notices notices)
{
	struct run_limits limits = collect_job_limits(queue, entry);
	struct limit_forecast forecast = { .blocking_limits = json_array(),
					   .max_time_limit_now = UINT64_MAX,
					   .max_time_limit_alone = UINT64_MAX };

	if (!(slurm_conf.accounting_storage_enforce & ACCOUNTING_ENFORCE_LIMITS))
		return json_null();
	for (size_t i = 0; i < limits.count; i++)
		evaluate_limit(queue, entry, &limits, &limits.items[i], notices, &forecast);
	if (!json_array_size(forecast.blocking_limits))
		return json_null();
	add_forecast_notice(&forecast, notices);
	return create_forecast_json(&forecast);
}
