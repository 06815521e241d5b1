#include "common/memory/option_scan.h"

#include <ctype.h>
#include <string.h>

#include "common/util/saturating_math.h"

static constexpr size_t MAX_OPTIONS = 256;
static constexpr size_t MAX_LINE_LENGTH = 1024;
static constexpr size_t MAX_VALUE_LENGTH = 32;

struct scanner {
	struct fw_span text;
	size_t offset;
	size_t option_count;
};

struct memory_option {
	enum fw_memory_scope per;
	struct fw_span value;
	struct fw_span line; /* up to the option, with any lines that it continues */
};

static struct fw_span find_line_start(struct fw_span text, size_t end)
{
	size_t start = end;

	while (start && end - start < MAX_LINE_LENGTH &&
	       (text.start[start - 1] != '\n' || (start > 1 && text.start[start - 2] == '\\')))
		start--;
	return fw_make_trimmed_span(&text.start[start], &text.start[end]);
}

/* rest follows "--mem". Returns false for another option, such as --mem-bind. */
static bool parse_option(struct fw_span rest, struct memory_option *option)
{
	option->per = FW_PER_NODE;
	if (fw_skip_prefix(&rest, "-per-cpu"))
		option->per = FW_PER_CPU;
	else if (fw_skip_prefix(&rest, "-per-gpu"))
		option->per = FW_PER_GPU;
	if (!fw_skip_prefix(&rest, "=") && !fw_skip_prefix(&rest, " "))
		return false;
	if (!fw_skip_prefix(&rest, "\""))
		(void)fw_skip_prefix(&rest, "'");
	option->value = (struct fw_span){ rest.start, 0 };
	while (option->value.length < fw_min(rest.length, MAX_VALUE_LENGTH) &&
	       isalnum((unsigned char)rest.start[option->value.length]))
		option->value.length++;
	return true;
}

static bool find_next_option(struct scanner *scanner, struct memory_option *option)
{
	struct fw_span text = { scanner->text.start,
				fw_min(scanner->text.length, FW_MAX_SCANNED_BYTES) };
	const char *found;

	while (text.length && scanner->option_count++ < MAX_OPTIONS &&
	       (found = memmem(&text.start[scanner->offset], text.length - scanner->offset, "--mem",
			       strlen("--mem")))) {
		size_t start = (size_t)(found - text.start);

		scanner->offset = start + strlen("--mem");
		if (parse_option((struct fw_span){ &text.start[scanner->offset],
						   text.length - scanner->offset },
				 option)) {
			option->line = find_line_start(text, start);
			return true;
		}
	}
	return false;
}

/* Returns the first value that equals memory, on a line that starts with prefix. */
static struct fw_span find_value(struct fw_span text, const char *prefix, struct fw_memory memory)
{
	struct scanner scanner = { .text = text };
	uint64_t amount;

	for (struct memory_option option; find_next_option(&scanner, &option);)
		if (option.per == memory.per && fw_skip_prefix(&option.line, prefix) &&
		    fw_parse_mib(option.value, &amount) && amount == memory.amount)
			return option.value;
	return (struct fw_span){};
}

bool fw_lacks_unit(const struct fw_option_sources *sources, struct fw_memory memory)
{
	struct fw_span value = find_value(sources->command_line, "", memory);
	uint64_t number;

	if (!value.length)
		value = sources->variable;
	if (!value.length)
		value = find_value(sources->script, "#SBATCH", memory);
	return fw_parse_unsigned(value, UINT64_MAX, &number) && number == memory.amount;
}

void fw_find_step_memory(struct fw_span script, uint64_t amounts[FW_PER_COUNT])
{
	struct scanner scanner = { .text = script };

	for (struct memory_option option; find_next_option(&scanner, &option);) {
		uint64_t amount;

		if (fw_skip_prefix(&option.line, "#") ||
		    !memmem(option.line.start, option.line.length, "srun", strlen("srun")))
			continue;
		if (!fw_parse_mib(option.value, &amount))
			amount = UINT64_MAX;
		amounts[option.per] = fw_max(amounts[option.per], amount);
	}
}
