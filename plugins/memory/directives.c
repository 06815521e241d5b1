#include "plugins/memory/directives.h"

#include <string.h>

#include "plugins/controller/job_request.h"
#include "plugins/submit/report.h"

static struct fw_ge_job get_specified_options(const struct fw_memory_job *job)
{
	const struct fw_request *request = &job->job.request;

	return (struct fw_ge_job){
		.nodes = request->min_nodes,
		.tasks = request->tasks_per_node ? (uint32_t)fw_count_tasks(request)
						 : request->tasks,
		.cpus_per_task = request->cpus_per_task,
		.minutes = job->job.minutes,
		.has_memory = job->has_request,
		.has_soft = job->has_soft_limits,
	};
}

struct fw_memory_job open_translated_job(const struct validator *validator,
					 const struct fw_ge_job *added, job_desc_msg_t *description)
{
	struct fw_memory_job job;

	*description = *validator->call->job;
	set_grid_engine_fields(description, added);
	job = open_memory_job(validator, description);
	job.soft_limits = added->soft;
	job.has_soft_limits = added->has_soft;
	return job;
}

/*
 * Returns whether the job starts with the added options. If the memory policy rejects it and cause
 * is not nullptr, appends the reason. A soft limit that would be too high is removed from added.
 */
static bool test_added_options(const struct validator *validator, struct fw_ge_job *added,
			       struct fw_string_buffer *cause)
{
	job_desc_msg_t description;
	struct fw_memory_job job = open_translated_job(validator, added, &description);
	const struct fw_memory_decision *rejecting;
	struct fw_memory_result memory_result;
	bool can_start;

	job.has_soft_limits = job.is_soft_limit_optional = true;
	can_start = fw_is_startable(&validator->policy, &job);
	fw_check_memory(&validator->policy, &job, &memory_result);
	rejecting = fw_get_rejecting_decision(&memory_result);
	if (rejecting && cause)
		format_rejection_cause(validator, &job, rejecting, cause);
	added->soft = memory_result.applied.soft_limits;
	added->has_soft = fw_has_soft_limit(added->soft);
	close_job_request(&job.job);
	return can_start;
}

static void format_omitted_options(struct fw_string_buffer *buffer, const struct fw_ge_job *options,
				   const struct fw_string_buffer *cause)
{
	FW_SCOPED_BUFFER struct fw_string_buffer option_list = {};

	fw_ge_format_sbatch_options(&option_list, options);
	if (option_list.length)
		fw_append_sentence(buffer,
				   "Left out, since the job could not start with it:%s.%s%s",
				   fw_get_string(&option_list), cause->length ? " " : "",
				   fw_get_string(cause));
}

/*
 * Omits the options with which the job would not start. The slots and their memory are kept or
 * omitted together, and the time limit separately.
 */
static void keep_startable_options(const struct validator *validator,
				   struct fw_ge_translation *translation,
				   struct fw_string_buffer *notices)
{
	struct fw_ge_job *added = &translation->added;
	struct fw_ge_job resources = *added;
	struct fw_ge_job time_limit = { .minutes = added->minutes };
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	if (test_added_options(validator, added, &cause))
		return;
	resources.minutes = 0;
	if (time_limit.minutes && test_added_options(validator, &resources, nullptr)) {
		*added = resources;
		format_omitted_options(notices, &time_limit, &cause);
		return;
	}
	if (time_limit.minutes && !test_added_options(validator, &time_limit, nullptr)) {
		resources.minutes = time_limit.minutes;
		time_limit.minutes = 0;
	}
	*translation = (struct fw_ge_translation){ .added = time_limit, .slots = 1 };
	format_omitted_options(notices, &resources, &cause);
}

static void format_untranslated(struct fw_string_buffer *buffer,
				const struct fw_ge_options *options, const job_desc_msg_t *job)
{
	if (options->tasks.length && !job->array_inx)
		fw_append_sentence(
			buffer,
			"This job runs once: sbatch makes no array of -t %.*s. Submit it with "
			"fairway qsub for that.",
			FW_QUOTE(options->tasks));
	if (options->qsub_only_names.length)
		fw_append_sentence(buffer, "sbatch ignores %s; fairway qsub takes them.",
				   fw_get_string(&options->qsub_only_names));
	if (options->untranslated_names.length)
		fw_append_sentence(buffer, "Not translated: %s.",
				   fw_get_string(&options->untranslated_names));
}

static struct fw_enforcement get_enforcement(const struct validator *validator,
					     const struct fw_memory_job *job)
{
	struct fw_enforcement enforcement = get_job_enforcement(validator, job);

	/* The lines are the user's own request, which Action=warn does not withhold. */
	return (struct fw_enforcement){ .action = enforcement.action == FW_ACTION_LOG
							  ? FW_ACTION_LOG
							  : FW_ACTION_REFUSE };
}

static struct fw_ge_translation translate_options(const struct validator *validator,
						  const struct fw_memory_job *job,
						  struct fw_ge_options *options,
						  struct filter_result *result)
{
	const struct filter_call *call = validator->call;
	struct fw_ge_settings settings = get_grid_engine_settings(call->config);
	struct fw_ge_job specified = get_specified_options(job);
	struct fw_event event = { FW_EVENT_CHANGE, get_enforcement(validator, job),
				  .rule = "GridEngine" };
	struct fw_ge_translation translation;
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	FW_SCOPED_BUFFER struct fw_string_buffer option_list = {};
	FW_SCOPED_BUFFER struct fw_string_buffer notices = {};

	fw_ge_translate_valid(options, &settings, &specified, &translation, &notices);
	keep_startable_options(validator, &translation, &notices);
	format_untranslated(&notices, options, call->job);
	fw_ge_format_sbatch_options(&option_list, &translation.added);
	fw_append_format(&message, "The script's Grid Engine lines became%s.",
			 option_list.length ? fw_get_string(&option_list) : " no further options");
	if (notices.length)
		fw_append_sentence(&message, "%s", fw_get_string(&notices));
	report_event(call, result, &event, fw_get_string(&message), fw_get_string(&message));
	return event.enforcement.action == FW_ACTION_LOG ? (struct fw_ge_translation){}
							 : translation;
}

static struct fw_ge_translation translate_script(const struct validator *validator,
						 const struct fw_memory_job *job,
						 struct fw_span script,
						 struct filter_result *result)
{
	struct fw_ge_translation translation = {};
	struct fw_ge_options options = {};
	struct fw_span rest = script;
	struct fw_span line;

	if (!fw_find_next_script_line(&rest, "#SBATCH", &line) &&
	    fw_ge_parse_header(&options, script))
		translation = translate_options(validator, job, &options, result);
	fw_ge_free_options(&options);
	return translation;
}

struct fw_ge_translation translate_directives(const struct validator *validator,
					      const struct fw_memory_job *job,
					      struct filter_result *result)
{
	const char *text = validator->call->job->script;
	struct fw_span script = { text, text ? strnlen(text, FW_GE_MAX_SCRIPT_BYTES + 1) : 0 };

	if (!script.length || !memmem(script.start, script.length, "#$", 2) ||
	    !is_sbatch_translation_enabled(validator->call->config))
		return (struct fw_ge_translation){};
	return translate_script(validator, job, script, result);
}
