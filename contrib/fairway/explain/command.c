/*
 * fairway explain: a job's position in the queue and the factors of its priority, or why one job
 * is ahead of another.
 */
#include "contrib/fairway/explain/command.h"

#include <errno.h>
#include <inttypes.h>

#include "common/util/span.h"
#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/explain/factors.h"
#include "contrib/fairway/explain/job_comparison.h"
#include "contrib/fairway/explain/job_run_limits.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/notices.h"
#include "plugins/compat/queue_info.h"

static const char help[] =
	"Usage: fairway explain [--json] JOB [OTHER]\n"
	"\n"
	"Shows a pending job's position in its partition's queue, the factors of its\n"
	"priority, and any TRESRunMins limit that blocks it. With another job, shows why\n"
	"one is ahead. A job is written as 12, as 12_4 in an array, or as 12+1 if it is\n"
	"heterogeneous.\n";

struct queue_position {
	uint64_t rank;
	uint64_t queue_length;
	const struct queue_entry *next_ahead;
};

/* Whether job is id, the array task id_suffix or the component id+suffix, according to separator.
 */
static bool matches_job_id(const job_info_t *job, char separator, uint32_t id, uint32_t suffix)
{
	if (separator == '+')
		return job->het_job_id == id && job->het_job_offset == suffix;
	if (separator != '_')
		return job->job_id == id;
	return job->array_task_id == suffix ||
	       (job->array_bitmap && suffix < bit_size(job->array_bitmap) &&
		bit_test(job->array_bitmap, suffix));
}

/* Appends the job that argument names to loaded_jobs, and returns it. Exits if there is none. */
static const job_info_t *load_job(const char *argument, job_info_msg_t *loaded_jobs)
{
	char separator = argument[strcspn(argument, "_+")];
	struct fw_span rest = fw_make_span(argument);
	job_info_msg_t *response = nullptr;
	struct fw_span head;
	uint64_t suffix = 0;
	uint64_t id;

	if ((fw_split_span(&rest, separator, &head) &&
	     !fw_parse_unsigned(rest, NO_VAL - 1, &suffix)) ||
	    !fw_parse_unsigned(head, NO_VAL - 1, &id))
		exit_with_error(STATUS_BAD_USAGE,
				"\"%.60s\" is not a job id such as 12, 12_4 or 12+1", argument);
	if (compat_load_job(&response, (uint32_t)id) && errno != ESLURM_INVALID_JOB_ID &&
	    errno != ESLURM_ACCESS_DENIED)
		require_response(SLURM_ERROR, "job");
	for (uint32_t i = 0; response && i < response->record_count; i++) {
		if (!matches_job_id(&response->job_array[i], separator, (uint32_t)id,
				    (uint32_t)suffix))
			continue;
		loaded_jobs->last_update = response->last_update;
		loaded_jobs->job_array[loaded_jobs->record_count] = response->job_array[i];
		return &loaded_jobs->job_array[loaded_jobs->record_count++];
	}
	exit_with_error(STATUS_ERRORS, "there is no job %s%s", argument,
			slurm_conf.private_data & PRIVATE_DATA_JOBS ? ", or PrivateData hides it"
								    : "");
}

/* A job with several QOS counts once, with its highest-ranked entry. */
static struct queue_position find_queue_position(const struct pending_queue *queue,
						 const struct queue_entry *entry)
{
	struct queue_position position = { .rank = 1 };
	const job_info_t *last_counted = nullptr;
	const job_info_t *last_counted_ahead = nullptr;

	for (const struct queue_entry *other = queue->entries;
	     other < &queue->entries[queue->entry_count]; other++) {
		if (!is_entry_eligible(queue, other) ||
		    xstrcmp(other->partition_name, entry->partition_name))
			continue;
		position.queue_length += other->job == last_counted ? 0 : other->task_count;
		last_counted = other->job;
		if (other->job == entry->job || other->job == last_counted_ahead ||
		    compare_entries(other, entry).sign >= 0)
			continue;
		last_counted_ahead = other->job;
		position.rank += other->task_count;
		if (!position.next_ahead || compare_entries(position.next_ahead, other).sign < 0)
			position.next_ahead = other;
	}
	return position;
}

static void report_position(const struct pending_queue *queue, const struct queue_entry *entry,
			    struct queue_position position, struct notices notices)
{
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	fw_append_format(&message, "In partition %.64s", entry->partition_name);
	if (fw_has_multiple_items(entry->job->qos) && entry->qos)
		fw_append_format(&message, " with QOS %.64s", entry->qos->name);
	if (is_private_data(queue->assoc_info, PRIVATE_DATA_JOBS))
		fw_append_format(
			&message,
			" its priority is %u. PrivateData hides other people's jobs, so its "
			"position is not known.",
			entry->sort_key.priority);
	else
		fw_append_format(&message,
				 " it is at position %" PRIu64 " of %" PRIu64
				 " in the queue, with priority %u.",
				 position.rank, position.queue_length, entry->sort_key.priority);
	if (entry->has_fixed_priority)
		fw_append_sentence(&message,
				   "An admin set that priority, which overrides all factors.");
	add_notice(notices, "%s", fw_get_string(&message));
}

static json_t *explain_entry(const struct pending_queue *queue, const struct queue_entry *entry,
			     struct notices notices)
{
	bool is_known = !is_private_data(queue->assoc_info, PRIVATE_DATA_JOBS);
	struct queue_position position = find_queue_position(queue, entry);
	json_t *limits;

	if (!notices.json)
		printf("\n");
	report_position(queue, entry, position, notices);
	if (!notices.json)
		print_factors(queue, entry);
	if (is_known && position.next_ahead) {
		FW_SCOPED_BUFFER struct fw_string_buffer message = {};

		(void)compare_jobs(&message, queue, position.next_ahead, entry);
		add_notice(notices, "%s", fw_get_string(&message));
	}
	limits = explain_job_run_limits(queue, entry, notices);
	return json_pack(
		"{so so sI so so sb so so}", "partition", create_json_string(entry->partition_name),
		"qos", create_json_string(entry->qos ? entry->qos->name : nullptr), "priority",
		(json_int_t)entry->sort_key.priority, "place",
		is_known ? json_integer((json_int_t)position.rank) : json_null(), "in_line",
		is_known ? json_integer((json_int_t)position.queue_length) : json_null(),
		"override", entry->has_fixed_priority, "factors", build_factors_json(queue, entry),
		"run_minutes", limits);
}

static void report_cluster_settings(const struct pending_queue *queue, const job_info_t *job,
				    struct notices notices)
{
	const struct assoc_info *assoc_info = queue->assoc_info;
	FW_SCOPED_BUFFER struct fw_string_buffer disabled_names = {};
	json_t *disabled = list_disabled_factors(&assoc_info->settings.policy);
	json_t *name;
	size_t index;

	json_array_foreach(disabled, index, name) fw_append_format(
		&disabled_names, "%s%s", index ? ", " : "", json_string_value(name));
	json_decref(disabled);
	if (!xstrcmp(slurm_conf.priority_type, "priority/basic"))
		add_notice(notices,
			   "This cluster uses priority/basic, which orders jobs by submit time.");
	else if (disabled_names.length)
		add_notice(notices, "Switched off: %s.", fw_get_string(&disabled_names));
	if (assoc_info->settings.increase_only)
		add_notice(notices,
			   "Under INCR_ONLY a priority never falls, so it may exceed its factors.");
	if (is_private_data(assoc_info, PRIVATE_DATA_USAGE) &&
	    strstr(get_job_reason_name(job->state_reason), "RunMin"))
		add_notice(notices,
			   "PrivateData hides the limits of accounts, which may block it too.");
}

static void explain_job(const struct pending_queue *queue, const job_info_t *job, bool json)
{
	const struct queue_entry *entry = find_first_entry(queue, job->job_id);
	struct notices notices = create_notices(json);
	const char *user = compat_get_user_name(GET_JOB_USER(job));
	const char *reason = job->state_desc ?: get_job_reason_name(job->state_reason);
	bool is_eligible = entry && is_entry_eligible(queue, entry);
	FW_SCOPED_BUFFER struct fw_string_buffer ineligible_reason = {};
	json_t *positions = json_array();

	if (is_eligible) {
		add_notice(notices, "Job %s of %.64s is pending. Slurm's reason: %.200s.",
			   format_job_id(job).chars, user, reason);
		for (; entry; entry = find_next_entry(queue, entry))
			(void)json_array_append_new(positions,
						    explain_entry(queue, entry, notices));
		report_cluster_settings(queue, job, notices);
	} else {
		append_ineligible_reason(&ineligible_reason, job);
		add_notice(notices, "Job %s of %.64s %s. It has no position in the queue.",
			   format_job_id(job).chars, user, fw_get_string(&ineligible_reason));
	}
	if (json)
		print_json(json_pack(
			"{sI so so ss so sb so so so}", "job_id", (json_int_t)job->job_id, "user",
			create_json_string(user), "account", create_json_string(job->account),
			"state", job_state_string(job->job_state), "reason",
			create_json_string(reason), "held", IS_JOB_PENDING(job) && !job->priority,
			"places", positions, "switched_off",
			list_disabled_factors(&queue->assoc_info->settings.policy), "remarks",
			notices.json));
}

/* Returns the first-ranked entry of job, preferring the partitions that other also requests. */
static const struct queue_entry *find_best_entry(const struct pending_queue *queue,
						 const job_info_t *job, const job_info_t *other)
{
	const struct queue_entry *best = find_first_entry(queue, job->job_id);
	bool has_common_partition = false;

	for (const struct queue_entry *entry = best; entry; entry = find_next_entry(queue, entry)) {
		bool is_common =
			fw_list_contains(other->partition, fw_make_span(entry->partition_name));

		if (is_common > has_common_partition ||
		    (is_common == has_common_partition && compare_entries(entry, best).sign < 0))
			best = entry;
		has_common_partition |= is_common;
	}
	return best && is_entry_eligible(queue, best) ? best : nullptr;
}

static json_t *build_job_id_json(const struct queue_entry *entry)
{
	return entry ? json_integer(entry->job->job_id) : json_null();
}

static void explain_job_order(const struct pending_queue *queue, const job_info_t *const *jobs,
			      bool json)
{
	const struct queue_entry *first = find_best_entry(queue, jobs[0], jobs[1]);
	const struct queue_entry *second = find_best_entry(queue, jobs[1], jobs[0]);
	struct job_comparison comparison = { .decided_by = "not_in_line" };
	struct notices notices = create_notices(json);
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (first && second) {
		comparison = compare_jobs(&message, queue, first, second);
	} else {
		const job_info_t *ineligible = jobs[first != nullptr];

		fw_append_format(&message, "Job %s has no position in the queue, since it ",
				 format_job_id(ineligible).chars);
		append_ineligible_reason(&message, ineligible);
		fw_append_format(&message, ".");
	}
	add_notice(notices, "%s", fw_get_string(&message));
	if (first && second && !queue->partitions &&
	    xstrcmp(first->partition_name, second->partition_name))
		add_notice(notices,
			   "PrivateData hides the partitions, whose tiers would count first.");
	if (json)
		print_json(json_pack(
			"{so so ss so so so}", "ahead", build_job_id_json(comparison.ahead),
			"behind", build_job_id_json(comparison.behind), "decided_by",
			comparison.decided_by, "factor", create_json_string(comparison.main_factor),
			"parting_account", create_json_string(comparison.common_ancestor),
			"remarks", notices.json));
}

static enum exit_status run_explain(struct invocation *invocation)
{
	const job_info_t *jobs[2] = {};
	job_info_t records[2];
	job_info_msg_t loaded_jobs = { .job_array = records };
	list_t *users = list_create(nullptr);
	struct assoc_info assoc_info;
	struct pending_queue queue = { .assoc_info = &assoc_info };
	bool are_all_pending = true;

	(void)parse_next_option(invocation, COMMON_SHORT_OPTIONS,
				(const struct option[]){ COMMON_LONG_OPTIONS });
	if (invocation->argument_count < 1 || invocation->argument_count > 2)
		exit_with_error(STATUS_BAD_USAGE,
				"name one job, or two; see fairway explain --help");
	connect_to_slurm();
	for (int i = 0; i < invocation->argument_count; i++) {
		jobs[i] = load_job(invocation->arguments[i], &loaded_jobs);
		are_all_pending &= IS_JOB_PENDING(jobs[i]) && jobs[i]->priority;
		list_append(users, xstrdup(compat_get_user_name(GET_JOB_USER(jobs[i]))));
	}
	if (jobs[1] && jobs[0]->job_id == jobs[1]->job_id)
		exit_with_error(STATUS_BAD_USAGE,
				"Slurm has one record for both; an array's tasks start in order");
	load_assoc_info(&assoc_info, users);
	if (jobs[1])
		build_pending_queue(&queue, &assoc_info, &loaded_jobs);
	else if (are_all_pending)
		load_pending_queue(&queue, &assoc_info);
	if (jobs[1])
		explain_job_order(&queue, jobs, invocation->is_json);
	else
		explain_job(&queue, jobs[0], invocation->is_json);
	return STATUS_OK;
}

const struct subcommand explain_subcommand = {
	.name = "explain",
	.summary = "explain a pending job's position in the queue",
	.help = help,
	.run = run_explain,
};
