#include "contrib/fairway/output/diagnostics_output.h"

#include <stdio.h>
#include <string.h>

#include "common/util/span.h"
#include "common/util/value_format.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/text.h"

#define INDENT "    "

/* Text output prints this many diagnostics of a group, and counts the rest. */
static constexpr size_t MAX_PRINTED_PER_GROUP = 10;

static const char *const severity_names[] = { [FW_NOTE] = "note",
					      [FW_WARNING] = "warning",
					      [FW_ERROR] = "error" };
static_assert(sizeof(severity_names) / sizeof(*severity_names) == FW_ERROR + 1);

static bool is_in_group(const struct diagnostic_group *group,
			const struct fw_diagnostic *diagnostic)
{
	return diagnostic->job_id && group->kind && !strcmp(diagnostic->kind, group->kind) &&
	       fw_span_equals(fw_make_span(diagnostic->reservation),
			      fw_make_span(group->reservation));
}

static void print_omitted_count(const struct diagnostic_group *group)
{
	if (group->count > MAX_PRINTED_PER_GROUP)
		printf(INDENT "and %zu more jobs like these; --json lists them all\n",
		       group->count - MAX_PRINTED_PER_GROUP);
}

static void print_diagnostic(struct diagnostic_group *group, const struct fw_diagnostic *diagnostic)
{
	FW_SCOPED_BUFFER struct fw_string_buffer line = {};

	if (!is_in_group(group, diagnostic)) {
		print_omitted_count(group);
		*group = (struct diagnostic_group){
			.kind = diagnostic->job_id ? diagnostic->kind : nullptr,
			.reservation = diagnostic->reservation,
		};
	}
	if (++group->count > MAX_PRINTED_PER_GROUP)
		return;
	fw_append_format(&line, "%s: ", severity_names[diagnostic->severity]);
	if (diagnostic->reservation)
		fw_append_format(&line, "%.100s: ", diagnostic->reservation);
	fw_append_format(&line, "%s.", fw_get_string(&diagnostic->message));
	print_wrapped(fw_get_string(&line), INDENT);
	for (size_t i = 0; i < diagnostic->fix_line_count; i++)
		printf(INDENT INDENT "%s\n", fw_get_string(&diagnostic->fix_lines[i]));
}

static json_t *create_diagnostic_json(const struct fw_diagnostic *diagnostic)
{
	json_t *lines = diagnostic->fix_line_count ? json_array() : nullptr;

	for (size_t i = 0; i < diagnostic->fix_line_count; i++)
		(void)json_array_append_new(
			lines, create_json_string(fw_get_string(&diagnostic->fix_lines[i])));
	return json_pack(
		"{ss ss so so so so*}", "severity", severity_names[diagnostic->severity], "kind",
		diagnostic->kind, "reservation", create_json_string(diagnostic->reservation),
		"job_id", diagnostic->job_id ? json_integer(diagnostic->job_id) : json_null(),
		"message", create_json_string(fw_get_string(&diagnostic->message)), "lines", lines);
}

static void write_diagnostic(const struct fw_diagnostic *diagnostic, void *context)
{
	struct diagnostics_output *output = context;

	output->counts[diagnostic->severity]++;
	if (output->json)
		(void)json_array_append_new(output->json, create_diagnostic_json(diagnostic));
	else
		print_diagnostic(&output->group, diagnostic);
}

struct fw_reporter open_diagnostics_output(struct diagnostics_output *output, bool is_json)
{
	*output = (struct diagnostics_output){ .json = is_json ? json_array() : nullptr };
	return (struct fw_reporter){ write_diagnostic, output };
}

enum exit_status close_diagnostics_output(struct diagnostics_output *output, const char *subject)
{
	size_t error_count = output->counts[FW_ERROR];
	size_t warning_count = output->counts[FW_WARNING];

	if (output->json) {
		print_json(json_pack("{sI sI so}", "errors", (json_int_t)error_count, "warnings",
				     (json_int_t)warning_count, "findings", output->json));
	} else {
		print_omitted_count(&output->group);
		printf("Checked %s: %zu error%s, %zu warning%s.\n", subject, error_count,
		       fw_get_plural_suffix(error_count), warning_count,
		       fw_get_plural_suffix(warning_count));
	}
	if (error_count)
		return STATUS_ERRORS;
	return warning_count ? STATUS_WARNINGS : STATUS_OK;
}
