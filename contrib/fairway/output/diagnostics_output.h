/*
 * Prints diagnostics as text, or collects them for one JSON document, and derives the exit status.
 */
#ifndef FAIRWAY_COMMAND_OUTPUT_DIAGNOSTICS_OUTPUT_H
#define FAIRWAY_COMMAND_OUTPUT_DIAGNOSTICS_OUTPUT_H

#include <jansson.h>

#include "common/util/diagnostics.h"
#include "contrib/fairway/output/status.h"

/* Consecutive diagnostics about jobs, with the same kind and reservation. */
struct diagnostic_group {
	const char *kind; /* nullptr if the previous diagnostic was not about a job */
	const char *reservation;
	size_t count;
};

struct diagnostics_output {
	json_t *json;		     /* nullptr for text */
	size_t counts[FW_ERROR + 1]; /* by severity */
	struct diagnostic_group group;
};

/* Initializes output, and returns a reporter that writes to it. */
[[nodiscard]] struct fw_reporter open_diagnostics_output(struct diagnostics_output *output,
							 bool is_json);

/* Prints the summary or the document. subject names what was checked, such as "3 reservations". */
[[nodiscard]] enum exit_status close_diagnostics_output(struct diagnostics_output *output,
							const char *subject);

#endif
