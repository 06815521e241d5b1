/*
 * The shared job_submit layer, between the hooks of submit_entry.h and those of filter.h. It
 * resolves the request, enforces the deadline, applies the filter's changes and returns its
 * message. A filter whose ABI does not match slurmctld's logs an error, and accepts every job.
 */
#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "common/util/clock.h"
#include "plugins/compat/abi_check.h"
#include "plugins/compat/bitmaps.h"
#include "plugins/compat/submit_entry.h"
#include "plugins/controller/job_update.h"
#include "plugins/controller/reservation_index.h"
#include "plugins/records/stderr_mark.h"
#include "plugins/submit/live_config.h"
#include "plugins/submit/report.h"
#include "plugins/submit/shared_state.h"
#include "plugins/submit/update_cache.h"
#include "plugins/util/environment.h"

/* In an update's control environment, which Slurm ignores: the request_id. */
#define REQUEST_MARKER "FAIRWAY_REQUEST"

/* The estimated cost of a call without its searches, in nanoseconds. */
static constexpr uint64_t CALL_COST = 5000;

static atomic_bool is_disabled;
static bool is_loaded;

static void disable_filter(void)
{
	if (!atomic_exchange(&is_disabled, true))
		(void)error(
			"%s is disabled and accepts every job, since its ABI does not match this "
			"slurmctld",
			plugin_type);
}

static void load_filter(void)
{
	is_disabled = false;
	if (!abi_check_controller() || !compat_check_bitmap_layout()) {
		disable_filter();
		return;
	}
	attach_shared_state();
	load_live_config();
	is_loaded = true;
}

static void unload_filter(void)
{
	if (is_loaded)
		unload_live_config();
	is_loaded = false;
	clear_update_cache();
	clear_reservation_index();
	detach_shared_state();
}

static bool is_enabled(void)
{
	if (!is_disabled && !abi_check_all_records())
		disable_filter();
	return !is_disabled;
}

/* CPU time, so that a busy host does not change which jobs are refused. */
static int64_t read_thread_clock(void)
{
	return fw_read_clock_nanoseconds(CLOCK_THREAD_CPUTIME_ID);
}

/* Slurm rejects these too, but only after the filters, which would have to parse them. */
static bool reject_oversized_strings(const struct filter_call *call, struct filter_result *result)
{
	const char *name = find_oversized_string(call->job);
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (!name)
		return false;
	fw_append_format(&message,
			 "The job's %s is longer than the %zu characters that Slurm takes.", name,
			 FW_MAX_LIST_LENGTH);
	report_event(call, result,
		     &(struct fw_event){ FW_EVENT_VIOLATION, .rule = "field_length",
					 .limit = FW_MAX_LIST_LENGTH },
		     fw_get_string(&message), fw_get_string(&message));
	result->code = ESLURM_PATHNAME_TOO_LONG;
	return true;
}

static void run_validation(struct filter_call call, int64_t *remaining_time,
			   struct filter_result *result)
{
	struct fw_deadline deadline = { .remaining = *remaining_time,
					.read_clock = read_thread_clock };

	if (reject_oversized_strings(&call, result))
		return;
	call.deadline = &deadline;
	call.config = acquire_live_config();
	(void)fw_charge_deadline(&deadline, CALL_COST);
	validate_job_request(&call, result);
	release_live_config();
	if (deadline.last_reading)
		fw_update_deadline(&deadline);
	*remaining_time = deadline.remaining - deadline.unmeasured;
}

static void append_message(char **message, const struct filter_result *result)
{
	if (result->message.length)
		xstrfmtcat(*message, "%s%s%s%s", *message ? "\n" : "",
			   fw_get_string(&result->message), result->rule_message.length ? " " : "",
			   fw_get_string(&result->rule_message));
}

static int filter_submission(job_desc_msg_t *job, rpc_sender submitter, char **message)
{
	[[gnu::cleanup(free_filter_result)]] struct filter_result result = {};
	const char *stderr_kind;
	int64_t *remaining_time;

	if (!is_enabled())
		return SLURM_SUCCESS;
	if (!job->het_job_offset)
		clear_reservation_index();
	remaining_time = get_shared_state().remaining_time;
	if (is_first_filter()) {
		/* Slurm presents the components of a heterogeneous job in order, in one thread. */
		if (!job->het_job_offset || job->het_job_offset == NO_VAL ||
		    job->fed_siblings_viable)
			*remaining_time = FW_SEARCH_TIMEOUT;
		undo_origin_changes(job);
	}
	stderr_kind =
		get_environment_value(job->spank_job_env, job->spank_job_env_size, STDERR_MARKER);
	run_validation(
		(struct filter_call){ .submitter = submitter,
				      .job = job,
				      .has_spank_plugin = stderr_kind,
				      .has_terminal = !xstrcmp(stderr_kind, STDERR_IS_TERMINAL) },
		remaining_time, &result);
	if (!result.code)
		apply_submission_changes(job, &result.changes);
	if (result.code || xstrcmp(stderr_kind, STDERR_IS_STDOUT))
		append_message(message, &result);
	return result.code;
}

/* Slurm may reuse an update's address for the next request, so the update is marked as well. */
static void begin_update(job_desc_msg_t *update, struct shared_state state)
{
	const char *marker = get_environment_value(update->spank_job_env,
						   update->spank_job_env_size, REQUEST_MARKER);
	uint64_t request_id;
	char digits[32];

	if (update == state.update->update &&
	    fw_parse_unsigned(fw_make_span(marker), UINT64_MAX, &request_id) &&
	    request_id == state.update->request_id) {
		undo_update_changes(update, &state.update->undo_log);
		return;
	}
	*state.update = (struct update_state){ (uint64_t)fw_read_clock_nanoseconds(CLOCK_MONOTONIC),
					       .update = update };
	*state.remaining_time = FW_SEARCH_TIMEOUT;
	undo_origin_changes(update);
	(void)snprintf(digits, sizeof(digits), "%" PRIu64, state.update->request_id);
	set_environment_value(&update->spank_job_env, &update->spank_job_env_size, REQUEST_MARKER,
			      digits);
}

static int filter_update(job_desc_msg_t *update, job_record_t *record, rpc_sender submitter,
			 char **message)
{
	job_desc_msg_t before;
	job_desc_msg_t after;
	struct filter_call call = { .submitter = submitter,
				    .job = &after,
				    .update = update,
				    .before = &before,
				    .record = record };
	struct filter_result *result;
	struct shared_state state;
	bool is_new;

	if (!is_enabled())
		return SLURM_SUCCESS;
	state = get_shared_state();
	if (is_first_filter())
		begin_update(update, state);
	if (!IS_JOB_PENDING(record) || !record->details)
		return SLURM_SUCCESS;
	describe_job_record(&before, record);
	memcpy(&after, &before, sizeof(after));
	call.changes_resources = merge_resource_update(&after, update);
	if (!merge_schedule_update(&after, update) && !call.changes_resources)
		return SLURM_SUCCESS;
	result = find_cached_result(state.update->request_id, &call, &is_new);
	if (is_new)
		run_validation(call, state.remaining_time, result);
	if (!result->code)
		apply_update_changes(update, record, &before, &after, &result->changes,
				     &state.update->undo_log);
	append_message(message, result);
	return result->code;
}

const struct submit_hooks submit_hooks = {
	.load_filter = load_filter,
	.unload_filter = unload_filter,
	.filter_submission = filter_submission,
	.filter_update = filter_update,
};
