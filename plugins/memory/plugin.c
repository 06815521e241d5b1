/*
 * job_submit/memory_fairway: converts the memory policy's decisions into changes to a submission or
 * an update.
 */
#include <stdatomic.h>
#include <string.h>

#include "plugins/config/soft_options.h"
#include "plugins/controller/job_request.h"
#include "plugins/memory/directives.h"
#include "plugins/memory/partition_cache.h"
#include "plugins/records/job_memory.h"
#include "plugins/submit/report.h"
#include "plugins/util/environment.h"

const char plugin_name[] = "Fairway memory filter";
const char plugin_type[] = "job_submit/memory_fairway";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/*
 * Slurm has no partitions yet when it loads the plugin, so the partition names in fairway.conf are
 * checked at the first submission.
 */
static atomic_bool were_names_checked;
static atomic_bool has_unknown_names;

/* Slurm presents the components of a heterogeneous job in order, in one thread. */
static thread_local struct fw_het_component components[SLURM_MAX_HET_COMPONENTS];

void clear_filter_caches(void)
{
	were_names_checked = false;
	clear_partition_cache();
}

static void report_invalid_config(const struct validator *validator, struct filter_result *result)
{
	const struct filter_call *call = validator->call;

	if (!atomic_exchange(&were_names_checked, true))
		has_unknown_names = log_unknown_partitions(call->config, validator->policy.cluster);
	if ((call->config->has_errors || has_unknown_names) && compat_is_operator(call->submitter))
		fw_append_sentence(
			&result->message, CONFIG_FILE
			" has errors, so some of its rules do not apply: see slurmctld's log.");
}

/* The node ignores an invalid option, so a job that is not refused for it still runs. */
static void report_invalid_soft_option(const struct validator *validator,
				       const struct fw_memory_job *job,
				       const struct fw_string_buffer *error,
				       struct filter_result *result)
{
	struct fw_event event = { FW_EVENT_VIOLATION, get_job_enforcement(validator, job),
				  .rule = "soft_option" };

	report_event(validator->call, result, &event, fw_get_string(error), fw_get_string(error));
	if (event.enforcement.action == FW_ACTION_REFUSE)
		result->code = EINVAL;
}

static void record_submission_changes(const job_desc_msg_t *job,
				      const struct fw_memory_decision *decision,
				      struct request_changes *changes)
{
	changes->writes_memory = changes->is_default = decision->default_memory.is_written;
	changes->memory = decision->default_memory.memory;
	changes->tasks_per_node = decision->tasks_per_node;
	(void)memccpy(changes->partitions, decision->partitions, '\0', sizeof(changes->partitions));
	changes->clears_inherited_memory =
		job->script && decision->best.enforcement.action != FW_ACTION_LOG &&
		(changes->writes_memory ||
		 get_environment_value(job->environment, job->env_size, "SLURM_JOB_ID") ||
		 get_environment_value(job->environment, job->env_size, DEFAULT_MEMORY_VARIABLE));
}

static void check_submission(const struct validator *validator, struct fw_memory_job *job,
			     bool has_user_soft, struct filter_result *result)
{
	const job_desc_msg_t *submitted = validator->call->job;
	struct fw_memory_result memory_result;

	job->components =
		submitted->het_job_offset < SLURM_MAX_HET_COMPONENTS ? components : nullptr;
	job->component_index = submitted->het_job_offset;
	fw_check_memory(&validator->policy, job, &memory_result);
	report_memory_result(validator, job, &memory_result, result);
	if (result->code)
		return;
	record_submission_changes(submitted, &memory_result.applied, &result->changes);
	if (!has_user_soft)
		result->changes.soft_limits = memory_result.applied.soft_limits;
	report_invalid_config(validator, result);
}

static void validate_submission(const struct validator *validator, struct filter_result *result)
{
	const job_desc_msg_t *submitted = validator->call->job;
	struct fw_ge_translation *translation = &result->changes.grid_engine;
	struct fw_memory_job job = open_memory_job(validator, submitted);
	job_desc_msg_t translated;
	struct soft_request user_soft = {};
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	if (!parse_job_soft_options(&user_soft, submitted, &error))
		user_soft = (struct soft_request){ .is_specified = true };
	job.has_soft_limits = user_soft.is_specified;
	*translation = translate_directives(validator, &job, result);
	if (translation->slots) {
		close_job_request(&job.job);
		job = open_translated_job(validator, &translation->added, &translated);
	}
	if (user_soft.is_specified) {
		job.soft_limits = user_soft.limits;
		job.has_soft_limits = true;
	}
	job.is_soft_limit_optional = !user_soft.is_specified;
	if (error.length)
		report_invalid_soft_option(validator, &job, &error, result);
	if (!result->code)
		check_submission(validator, &job, user_soft.is_specified, result);
	close_job_request(&job.job);
}

static struct fw_memory_job open_queued_job(const struct validator *validator,
					    const job_desc_msg_t *description)
{
	struct fw_memory_job job = open_memory_job(validator, description);
	struct soft_request user_soft = {};
	FW_SCOPED_BUFFER struct fw_string_buffer ignored_error = {};

	(void)parse_job_soft_options(&user_soft, description, &ignored_error);
	job.soft_limits = user_soft.limits;
	job.has_soft_limits = true;
	return job;
}

/*
 * Whether the policy rejects the job as it was before the update, for the same reason and with at
 * least as much memory. Such an update is accepted, unless it sets the memory or the partition.
 */
static bool is_preexisting_rejection(const struct validator *validator,
				     const struct fw_memory_result *memory_result)
{
	const struct filter_call *call = validator->call;
	const struct fw_memory_decision *rejecting = fw_get_rejecting_decision(memory_result);
	const struct fw_memory_decision *previous;
	struct fw_memory_result previous_result;
	struct fw_memory_job job;

	if (!rejecting || has_memory_request(call->update) || call->update->partition)
		return false;
	job = open_queued_job(validator, call->before);
	fw_check_memory(&validator->policy, &job, &previous_result);
	close_job_request(&job.job);
	previous = fw_get_rejecting_decision(&previous_result);
	return previous && previous->reject_reason == rejecting->reject_reason &&
	       fw_get_max_node_memory(&previous->best.bounds, previous->best.memory) >=
		       fw_get_max_node_memory(&rejecting->best.bounds, rejecting->best.memory);
}

static struct fw_memory convert_gpu_memory(const struct fw_memory_evaluation *best,
					   struct fw_memory memory)
{
	if (memory.per != FW_PER_GPU)
		return memory;
	return (struct fw_memory){ fw_get_max_node_memory(&best->bounds, memory), FW_PER_NODE };
}

static bool is_same_memory(struct fw_memory a, struct fw_memory b)
{
	return a.amount == b.amount && a.per == b.per;
}

/*
 * An update cannot unset a default that this filter wrote, so Slurm's default is written over it.
 * An amount per GPU is written per node, since some releases ignore one in an update that names no
 * GPUs.
 */
static void recompute_default(const struct filter_call *call, bool had_default,
			      struct fw_memory_decision *decision, struct request_changes *changes)
{
	struct fw_memory_default *selected = &decision->default_memory;
	struct fw_memory current = read_job_memory(call->before);
	struct fw_memory converted;

	if (!selected->is_written && had_default &&
	    decision->best.enforcement.action != FW_ACTION_LOG) {
		selected->memory = decision->best.memory;
		selected->is_written = true;
	}
	converted = convert_gpu_memory(&decision->best, selected->memory);
	if (had_default && !decision->replaces_zero &&
	    (is_same_memory(selected->memory, current) || is_same_memory(converted, current)))
		selected->is_written = false;
	selected->memory = converted;
	*changes = (struct request_changes){ .writes_memory = selected->is_written,
					     .is_default = true,
					     .memory = converted };
}

/*
 * Slurm would ignore a request per GPU while the job has an amount per node or per CPU, so such a
 * request is written per node.
 */
static void replace_default_with_request(const struct filter_call *call,
					 const struct fw_memory_decision *decision,
					 struct request_changes *changes)
{
	struct fw_memory requested = read_job_memory(call->update);

	changes->replaces_default = true;
	changes->writes_memory =
		requested.per == FW_PER_GPU && call->before->pn_min_memory != NO_VAL64;
	changes->memory =
		changes->writes_memory ? convert_gpu_memory(&decision->best, requested) : requested;
}

static void validate_update(const struct validator *validator, struct filter_result *result)
{
	const struct filter_call *call = validator->call;
	bool had_default = has_default_memory(call->before);
	job_desc_msg_t description = *call->job;
	struct fw_memory_result memory_result;
	struct fw_memory_job job;

	if (had_default) {
		description.pn_min_memory = call->update->pn_min_memory;
		description.mem_per_tres = call->update->mem_per_tres;
	}
	job = open_queued_job(validator, &description);
	fw_check_memory(&validator->policy, &job, &memory_result);
	if (memory_result.applied.best.partition &&
	    !is_preexisting_rejection(validator, &memory_result)) {
		if (memory_result.applied.has_default)
			recompute_default(call, had_default, &memory_result.applied,
					  &result->changes);
		else if (has_memory_request(call->update) &&
			 get_environment_value(call->before->spank_job_env,
					       call->before->spank_job_env_size,
					       DEFAULT_MEMORY_MARKER))
			replace_default_with_request(call, &memory_result.applied,
						     &result->changes);
		report_memory_result(validator, &job, &memory_result, result);
	}
	close_job_request(&job.job);
}

void validate_job_request(const struct filter_call *call, struct filter_result *result)
{
	struct validator validator;

	if (call->update && !call->changes_resources)
		return;
	open_validator(&validator, call);
	(call->update ? validate_update : validate_submission)(&validator, result);
	close_validator(&validator);
}
