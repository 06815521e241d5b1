#include "plugins/memory/validation.h"

#include <string.h>

#include "common/memory/messages.h"
#include "common/memory/option_scan.h"
#include "plugins/controller/job_association.h"
#include "plugins/controller/job_request.h"
#include "plugins/memory/partition_cache.h"
#include "plugins/records/job_memory.h"
#include "plugins/submit/report.h"
#include "plugins/util/environment.h"

/* The association, and so the default QOS, can differ from one partition to the next. */
static void complete_candidate(void *context, const struct fw_job *job,
			       struct fw_memory_candidate *candidate)
{
	const struct filter_call *call = context;
	const job_desc_msg_t *description = job->admission_context;
	bool is_partition_explicit =
		job->partitions && (job->partitions != description->partition ||
				    !(description->bitflags & JOB_PART_ASSIGNED));
	struct job_association association = {};
	struct fw_job resolved = *job;

	get_partition_profile(candidate->cluster, candidate->partition, &candidate->profile);
	if (has_account_or_qos_rules(call->config))
		resolve_association(&association, description, candidate->partition, &resolved);
	candidate->rule = get_configured_memory_rule(
		call->config, &resolved, candidate->partition->name, is_partition_explicit);
	free_job_association(&association);
}

void open_validator(struct validator *validator, const struct filter_call *call)
{
	validator->call = call;
	open_cluster_records(&validator->records, call->config, call->deadline);
	read_partitions(&validator->records);
	validator->policy = (struct fw_memory_policy){ &validator->records.cluster, (void *)call,
						       complete_candidate };
}

void close_validator(struct validator *validator)
{
	close_cluster_records(&validator->records);
}

static struct fw_span limit_scanned_text(const char *text)
{
	return (struct fw_span){ text, text ? strnlen(text, FW_MAX_SCANNED_BYTES) : 0 };
}

/* scontrol accepts no unit, so every amount in an update lacks one. */
static bool lacks_unit(const struct filter_call *call, const job_desc_msg_t *description,
		       struct fw_memory memory)
{
	static const char *const variables[] = { "SBATCH_MEM_PER_NODE", "SBATCH_MEM_PER_CPU",
						 "SBATCH_MEM_PER_GPU" };
	static_assert(sizeof(variables) / sizeof(*variables) == FW_PER_COUNT);
	struct fw_option_sources sources;

	if (call->update)
		return has_memory_request(call->update);
	sources = (struct fw_option_sources){
		limit_scanned_text(description->submit_line),
		fw_make_span(get_environment_value(description->environment, description->env_size,
						   variables[memory.per])),
		limit_scanned_text(description->script),
	};
	return fw_lacks_unit(&sources, memory);
}

/*
 * A default puts SLURM_MEM_PER_CPU into the job's environment. Unless the SPANK plugin hides it
 * from srun, it breaks --overlap, and conflicts with another component's --mem.
 */
static void find_step_memory(const struct filter_call *call, const job_desc_msg_t *description,
			     struct fw_memory_job *job)
{
	struct fw_span script = limit_scanned_text(description->script);

	if (!call->has_spank_plugin &&
	    (description->het_job_offset != NO_VAL ||
	     (script.length &&
	      memmem(script.start, script.length, "--overlap", strlen("--overlap")))))
		job->step_memory[FW_PER_NODE] = UINT64_MAX;
	else
		fw_find_step_memory(script, job->step_memory);
}

struct fw_memory_job open_memory_job(const struct validator *validator,
				     const job_desc_msg_t *description)
{
	const struct filter_call *call = validator->call;
	struct fw_memory_job job = { .job = open_job_request(validator->policy.cluster,
							     description),
				     .memory = read_job_memory(description),
				     .has_request = has_memory_request(description) };

	job.job.is_update = call->update;
	/* Slurm tries --prefer first, and ignores --constraint when it does. */
	if (job.job.prefer)
		job.job.request.constraint = nullptr;
	if (job.memory.amount && job.memory.amount < FW_BUILTIN_MIN_MEMORY)
		job.lacks_unit = lacks_unit(call, description, job.memory);
	if (!job.has_request && !call->update)
		find_step_memory(call, description, &job);
	return job;
}

struct fw_enforcement get_job_enforcement(const struct validator *validator,
					  const struct fw_memory_job *job)
{
	const struct fw_partition *partition =
		find_first_partition(validator->policy.cluster, &job->job);
	struct fw_memory_candidate candidate;

	if (!partition)
		return (struct fw_enforcement){};
	fw_init_candidate(&candidate, &validator->policy, job, partition, nullptr);
	return candidate.rule.enforcement;
}

/* slurmrestd and scrontab show only the error code's text. */
static int get_error_code(enum fw_memory_reject_reason reject_reason)
{
	switch (reject_reason) {
	case FW_MEMORY_IS_MISSING:
		return ESLURM_JOB_MISSING_SIZE_SPECIFICATION;
	case FW_MEMORY_IS_ZERO:
	case FW_MEMORY_IS_BELOW_RULE_MIN:
		return ESLURM_ACCOUNTING_POLICY;
	case FW_MEMORY_REQUIRES_ROUTE:
		return ESLURM_REQUESTED_PART_CONFIG_UNAVAILABLE;
	case FW_COMPONENTS_DO_NOT_FIT:
		return ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE;
	case FW_SOFT_LIMIT_IS_TOO_HIGH:
		return EINVAL;
	default:
		return ESLURM_INVALID_TASK_MEMORY;
	}
}

static struct fw_memory_advice find_advice(const struct validator *validator,
					   const struct fw_memory_job *job,
					   const struct fw_memory_event *event)
{
	const struct fw_memory_decision *decision = event->decision;
	struct fw_memory_job reserved_job;

	if (event->kind != FW_MEMORY_EVENT_REJECTION || !decision->best.reject_reason ||
	    decision->reject_reason != decision->best.reject_reason ||
	    event->event.enforcement.action == FW_ACTION_LOG ||
	    fw_has_expired(validator->call->deadline))
		return (struct fw_memory_advice){};
	reserved_job = *job;
	reserved_job.reserved_nodes = get_reserved_nodes(job->job.admission_context);
	return fw_find_memory_advice(&validator->policy, &reserved_job, &decision->best);
}

static bool must_hide_nodes(const struct validator *validator)
{
	return get_private_data_flags(validator->call->submitter,
				      PRIVATE_DATA_NODES | PRIVATE_DATA_PARTITIONS);
}

static void report_memory_event(const struct validator *validator, const struct fw_memory_job *job,
				const struct fw_memory_event *event, struct filter_result *result)
{
	struct fw_memory_message_options options = { validator->policy.cluster, job,
						     .reports_default =
							     validator->call->has_terminal };
	struct fw_memory_advice advice = find_advice(validator, job, event);
	FW_SCOPED_BUFFER struct fw_string_buffer full_message = {};
	FW_SCOPED_BUFFER struct fw_string_buffer private_message = {};

	fw_format_memory_event(&full_message, &options, event, &advice);
	options.hides_nodes = full_message.length && must_hide_nodes(validator);
	if (options.hides_nodes)
		fw_format_memory_event(&private_message, &options, event, &advice);
	report_event(validator->call, result, &event->event,
		     options.hides_nodes ? fw_get_string(&private_message)
					 : fw_get_string(&full_message),
		     event->kind == FW_MEMORY_EVENT_REJECTION ? fw_get_string(&full_message) : "");
}

void report_memory_result(const struct validator *validator, const struct fw_memory_job *job,
			  const struct fw_memory_result *memory_result,
			  struct filter_result *result)
{
	struct fw_memory_event events[FW_MAX_MEMORY_EVENTS];
	size_t count = fw_list_memory_events(job, memory_result, events);

	for (size_t i = 0; i < count; i++)
		report_memory_event(validator, job, &events[i], result);
	if (memory_result->applied.reject_reason)
		result->code = get_error_code(memory_result->applied.reject_reason);
}

void format_rejection_cause(const struct validator *validator, const struct fw_memory_job *job,
			    const struct fw_memory_decision *decision,
			    struct fw_string_buffer *buffer)
{
	fw_format_memory_event(
		buffer,
		&(struct fw_memory_message_options){ validator->policy.cluster, job,
						     .hides_nodes = must_hide_nodes(validator) },
		&(struct fw_memory_event){ .kind = FW_MEMORY_EVENT_REJECTION,
					   .decision = decision },
		&(struct fw_memory_advice){});
}
