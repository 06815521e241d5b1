#include "common/util/event.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static bool is_plain_token(struct fw_span value)
{
	for (size_t i = 0; i < value.length; i++)
		if (!isalnum((unsigned char)value.start[i]) && !strchr("_-.,:/+@", value.start[i]))
			return false;
	return true;
}

/* Longer values are truncated, so that a user cannot fill the log. */
static constexpr size_t MAX_VALUE_LENGTH = 700;

void fw_format_log_field(struct fw_string_buffer *line, const char *key, struct fw_span value)
{
	char escaped[MAX_VALUE_LENGTH + 1];
	const char *quote = is_plain_token(value) ? "" : "\"";
	size_t length = 0;

	for (size_t i = 0; i < value.length && length < MAX_VALUE_LENGTH; i++) {
		if (value.start[i] == '"' || value.start[i] == '\\')
			escaped[length++] = '\\';
		escaped[length++] = value.start[i];
	}
	if (length)
		fw_append_format(line, " %s=%s%.*s%s", key, quote, (int)length, escaped, quote);
}

const char *fw_get_event_result(const struct fw_event *event)
{
	static const char *const violation_results[] = {
		[FW_ACTION_REFUSE] = "refused",
		[FW_ACTION_WARN] = "warned",
		[FW_ACTION_LOG] = "logged",
	};
	static_assert(sizeof(violation_results) / sizeof(*violation_results) == FW_ACTION_LOG + 1);

	if (event->type == FW_EVENT_VIOLATION)
		return violation_results[event->enforcement.action];
	return event->enforcement.action == FW_ACTION_REFUSE ? "changed" : "withheld";
}

static void format_number_field(struct fw_string_buffer *line, const char *key, uint64_t number)
{
	if (number)
		fw_append_format(line, " %s=%" PRIu64, key, number);
}

void fw_format_event_fields(struct fw_string_buffer *line, const struct fw_event *event)
{
	fw_format_log_field(line, "rule", fw_make_span(event->rule));
	fw_format_log_field(line, "partition", fw_make_span(event->partition));
	fw_format_log_field(line, "reservation", event->reservation);
	format_number_field(line, "requested", event->requested);
	format_number_field(line, "limit", event->limit);
	format_number_field(line, "value", event->value);
	fw_format_log_field(line, "unit", fw_make_span(event->unit));
	fw_format_log_field(line, "new_partition", fw_make_span(event->new_partitions));
}
