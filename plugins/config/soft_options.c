#include "plugins/config/soft_options.h"

#include <signal.h>
#include <string.h>

#include "common/util/value_format.h"
#include "plugins/util/environment.h"

#define VARIABLE(option) SPANK_VARIABLE_PREFIX "_SLURM_SPANK_OPTION_fairway_" option

const struct soft_option_spec soft_options[] = {
	[SOFT_OPTION_PER_NODE] = { "mem-soft", VARIABLE("mem_soft"),
				   "none, " FW_NODE_SOFT_LIMIT_SYNTAX },
	[SOFT_OPTION_PER_TASK] = { "mem-soft-per-task", VARIABLE("mem_soft_per_task"),
				   "none or a size such as 3G" },
	[SOFT_OPTION_SIGNAL] = { "mem-soft-signal", VARIABLE("mem_soft_signal"),
				 "a signal such as USR1, TERM or 12" },
};
static_assert(sizeof(soft_options) / sizeof(*soft_options) == SOFT_OPTION_COUNT);

static bool parse_value(struct soft_request *request, enum soft_option option, const char *value)
{
	struct fw_node_soft_limit limit;

	if (option == SOFT_OPTION_SIGNAL) {
		request->signal = sig_name2num(value);
		return request->signal > 0 && request->signal < NSIG;
	}
	if (!fw_parse_node_soft_limit(fw_make_span(value), &limit))
		return false;
	request->is_specified = true;
	if (option == SOFT_OPTION_PER_NODE)
		request->limits.node = limit;
	else
		request->limits.task = limit.size;
	return option == SOFT_OPTION_PER_NODE || !limit.percent;
}

bool parse_soft_option(struct soft_request *request, enum soft_option option, const char *value,
		       struct fw_string_buffer *message)
{
	if (parse_value(request, option, value))
		return true;
	fw_append_sentence(message, "--%s is \"%.60s\"; it must be %s.", soft_options[option].name,
			   value, soft_options[option].syntax);
	return false;
}

static const char *get_control_name(enum soft_option option)
{
	return soft_options[option].variable + strlen(SPANK_VARIABLE_PREFIX);
}

bool parse_soft_options(struct soft_request *request, const struct soft_option_sources *source,
			struct fw_string_buffer *message)
{
	for (enum soft_option option = 0; option < SOFT_OPTION_COUNT; option++) {
		const char *value = get_environment_value(source->controls, source->control_count,
							  get_control_name(option));

		if (!value)
			value = get_environment_value(source->variables, source->variable_count,
						      soft_options[option].variable);
		if (value && !parse_soft_option(request, option, value, message))
			return false;
	}
	return true;
}

bool parse_job_soft_options(struct soft_request *request, const job_desc_msg_t *job,
			    struct fw_string_buffer *message)
{
	struct soft_option_sources source = { .controls = job->spank_job_env,
					      .control_count = job->spank_job_env_size,
					      .variables = job->environment,
					      .variable_count = job->env_size };

	return parse_soft_options(request, &source, message);
}

static void write_option(job_desc_msg_t *job, enum soft_option option, struct fw_short_string value)
{
	set_environment_value(&job->spank_job_env, &job->spank_job_env_size,
			      get_control_name(option), value.chars);
	set_environment_value(&job->environment, &job->env_size, soft_options[option].variable,
			      value.chars);
}

void write_job_soft_limits(job_desc_msg_t *job, struct fw_soft_limits soft)
{
	if (!job->script)
		return;
	if (soft.node.size || soft.node.percent)
		write_option(job, SOFT_OPTION_PER_NODE, fw_format_node_soft_limit(soft.node));
	if (soft.task)
		write_option(job, SOFT_OPTION_PER_TASK, fw_format_mib(soft.task));
}
