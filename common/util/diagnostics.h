/*
 * A result of an audit or of a configuration check, and the callback that prints or collects it.
 */
#ifndef FAIRWAY_UTIL_DIAGNOSTICS_H
#define FAIRWAY_UTIL_DIAGNOSTICS_H

#include <stdint.h>

#include "common/util/string_buffer.h"

enum fw_severity : uint8_t {
	FW_NOTE,
	FW_WARNING,
	FW_ERROR, /* Slurm would reject it, or it cannot be intended */
};

struct fw_diagnostic {
	enum fw_severity severity;
	const char *kind;	 /* a stable identifier, for programs */
	const char *reservation; /* or nullptr */
	uint32_t job_id;	 /* or 0 */
	struct fw_string_buffer message;
	/* Configuration lines that correct it. They are printed unwrapped. */
	const struct fw_string_buffer *fix_lines;
	size_t fix_line_count;
};

/* The diagnostic is valid only during the call of report. */
struct fw_reporter {
	void (*report)(const struct fw_diagnostic *diagnostic, void *context);
	void *context;
};

/* Formats the message of a diagnostic, and passes the diagnostic to reporter. */
[[gnu::format(printf, 5, 6)]] void fw_report_diagnostic(struct fw_reporter reporter,
							const char *reservation,
							enum fw_severity severity, const char *kind,
							const char *format, ...);

#endif
