#include "plugins/submit/report.h"

#include <ctype.h>

#include "common/util/saturating_math.h"

static constexpr size_t MAX_LOGGED_NAME_LENGTH = 64;

static void format_job_fields(struct fw_string_buffer *line, const struct filter_call *call)
{
	const job_desc_msg_t *job = call->job;
	struct fw_span name = fw_make_span(call->record ? call->record->name : job->name);

	fw_format_log_field(line, "user",
			    fw_make_span(compat_get_user_name(compat_get_owner(job))));
	if (!is_submitted_by_owner(call))
		fw_format_log_field(
			line, "submitter",
			fw_make_span(compat_get_user_name(GET_SENDER_USER(call->submitter))));
	if (call->record)
		fw_append_format(line, " job=%u",
				 call->record->array_job_id ?: call->record->job_id);
	name.length = fw_min(name.length, MAX_LOGGED_NAME_LENGTH);
	fw_format_log_field(line, "name", name);
}

static void log_event(const struct filter_call *call, const struct fw_event *event,
		      const char *message)
{
	FW_SCOPED_BUFFER struct fw_string_buffer line = {};

	fw_append_format(&line, "result=%s request=%s", fw_get_event_result(event),
			 call->record ? "update" : "submit");
	format_job_fields(&line, call);
	fw_format_event_fields(&line, event);
	fw_format_log_field(&line, "message", fw_make_span(message));
	log_plain_info("%s: %s", plugin_type, fw_get_string(&line));
}

void report_event(const struct filter_call *call, struct filter_result *result,
		  const struct fw_event *event, const char *message, const char *log_message)
{
	bool is_warning =
		event->type != FW_EVENT_NOTICE && event->enforcement.action == FW_ACTION_WARN;
	const char *prefix = islower((unsigned char)*message) ? "warning: " : "Warning: ";

	if (event->type != FW_EVENT_NOTICE)
		log_event(call, event, log_message);
	if (event->enforcement.action == FW_ACTION_LOG || !*message)
		return;
	fw_append_sentence(&result->message, "%s%s", is_warning ? prefix : "", message);
	if (event->enforcement.message && !result->rule_message.length &&
	    (is_warning || event->type == FW_EVENT_VIOLATION))
		fw_append_format(&result->rule_message, "%s", event->enforcement.message);
}

void free_filter_result(struct filter_result *result)
{
	fw_free_buffer(&result->message);
	fw_free_buffer(&result->rule_message);
	*result = (struct filter_result){};
}
