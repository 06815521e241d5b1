#include "contrib/fairway/check/slurm_parser.h"

#include "common/util/span.h"
#include "contrib/fairway/client/child_process.h"
#include "plugins/compat/slurm.h"

static constexpr size_t MAX_MESSAGE_LENGTH = 600;

/* Returns a log line without its level, the name of the function that logged it, and its period. */
static struct fw_span extract_message(const char *line)
{
	const char *level = strstr(line, "error: ") ?: strstr(line, "fatal: ");
	struct fw_span message;

	line = level ? level + strlen("error: ") : line;
	if (*line == '_' && strstr(line, ": "))
		line = strstr(line, ": ") + 2;
	message = fw_make_trimmed_span(line, line + strlen(line));
	message.length -= message.length && message.start[message.length - 1] == '.';
	return message;
}

/* check_priority reports the weights, and "Unable to process" only follows another error. */
static bool is_redundant(const char *line)
{
	return strstr(line, "PriorityWeight values too high") || strstr(line, "Unable to process");
}

static void parse_with_logging(void *context)
{
	void (**parse)(void) = context;

	(void)log_alter((log_options_t){ .stderr_level = LOG_LEVEL_ERROR, .prefix_level = true },
			SYSLOG_FACILITY_USER, nullptr);
	(*parse)();
	log_flush();
}

bool check_with_slurm_parser(struct fw_reporter reporter, const char *kind, void (*parse)(void),
			     const char *fix)
{
	struct child_result child = run_in_child(parse_with_logging, &parse);
	char line[1000];

	while (fgets(line, sizeof(line), child.log)) {
		struct fw_span message = extract_message(line);

		if (!is_redundant(line))
			fw_report_diagnostic(reporter, nullptr, FW_ERROR, kind, "%.*s. %s",
					     (int)MIN(message.length, MAX_MESSAGE_LENGTH),
					     message.start, fix);
	}
	(void)fclose(child.log);
	return child.is_successful;
}
