#include "common/util/diagnostics.h"

void fw_report_diagnostic(struct fw_reporter reporter, const char *reservation,
			  enum fw_severity severity, const char *kind, const char *format, ...)
{
	struct fw_diagnostic diagnostic = { .severity = severity,
					    .kind = kind,
					    .reservation = reservation };
	va_list arguments;

	va_start(arguments, format);
	fw_append_vformat(&diagnostic.message, format, arguments);
	va_end(arguments);
	reporter.report(&diagnostic, reporter.context);
	fw_free_buffer(&diagnostic.message);
}
