#include "common/grid_engine/options.h"

#include <ctype.h>
#include <string.h>

#include "common/util/saturating_math.h"

static constexpr uint64_t MAX_SLOTS = 1000000;

/* Omits a name that list already has, or that would make it exceed FW_GE_MAX_MESSAGE_LENGTH. */
static void append_name(struct fw_string_buffer *list, struct fw_span name)
{
	/* The separator, and more than FW_QUOTE keeps of name. */
	constexpr size_t max_item_length = 64;

	if (list->length + max_item_length < FW_GE_MAX_MESSAGE_LENGTH &&
	    !fw_list_contains(fw_get_string(list), name))
		fw_append_format(list, "%s%.*s", list->length ? ", " : "", FW_QUOTE(name));
}

void fw_ge_free_options(struct fw_ge_options *options)
{
	fw_free_buffer(&options->qsub_only_names);
	fw_free_buffer(&options->untranslated_names);
	fw_free_buffer(&options->error);
	*options = (struct fw_ge_options){};
}

static bool has_stopped(const struct fw_ge_options *options)
{
	return options->error.length && !options->is_lenient;
}

/* Keeps only the first error. */
[[gnu::format(printf, 2, 3)]] static void set_error(struct fw_ge_options *options,
						    const char *format, ...)
{
	va_list arguments;

	if (options->error.length)
		return;
	va_start(arguments, format);
	fw_append_vformat(&options->error, format, arguments);
	va_end(arguments);
}

void fw_ge_format_invalid_value(struct fw_string_buffer *buffer,
				const struct fw_ge_invalid_value *invalid)
{
	fw_append_format(buffer, "%.*s is \"%.*s\"; it must be %s", FW_QUOTE(invalid->name),
			 FW_QUOTE(invalid->value), invalid->expected);
}

/* expected is nullptr if value is valid. */
static void record_value(struct fw_ge_options *options, enum fw_ge_setting setting,
			 struct fw_span name, struct fw_span value, const char *expected)
{
	options->invalid_values[setting] = (struct fw_ge_invalid_value){ name, value, expected };
	if (expected && !options->is_lenient && !options->error.length)
		fw_ge_format_invalid_value(&options->error, &options->invalid_values[setting]);
}

static bool is_infinite(struct fw_span value)
{
	return fw_span_equals_string_ignore_case(value, "infinity");
}

static uint64_t parse_size(struct fw_ge_options *options, enum fw_ge_setting setting,
			   struct fw_span name, struct fw_span value)
{
	const char *expected = nullptr;
	uint64_t bytes = 0;

	if (!is_infinite(value) && !fw_parse_grid_engine_bytes(value, &bytes))
		expected = "a size such as 4G, 1.5G or 500M";
	else if (bytes && bytes < FW_MIB)
		expected = "at least 1M: a number alone is in bytes";
	record_value(options, setting, name, value, expected);
	return expected ? 0 : bytes;
}

/* value is seconds, or hours:minutes:seconds with fields that may be empty. */
static void parse_time_limit(struct fw_ge_options *options, struct fw_span name,
			     struct fw_span value)
{
	struct fw_span rest = value;
	uint64_t seconds = 0;
	size_t field_count = 0;
	bool is_valid = value.length;

	options->minutes = 0;
	record_value(options, FW_GE_H_RT, name, value, nullptr);
	if (is_infinite(value))
		return;
	for (bool has_more = true; is_valid && has_more; field_count++) {
		struct fw_span field;
		uint64_t number = 0;

		has_more = fw_split_span(&rest, ':', &field);
		is_valid = field_count < 3 &&
			   (!field.length || fw_parse_unsigned(field, INT32_MAX, &number));
		seconds = (seconds * 60) + number;
	}
	if (!is_valid || field_count == 2 || !seconds || seconds > INT32_MAX)
		record_value(options, FW_GE_H_RT, name, value,
			     "seconds or hours:minutes:seconds, above 0");
	else
		options->minutes = (uint32_t)fw_divide_up(seconds, 60);
}

static void parse_resource(struct fw_ge_options *options, struct fw_span name, struct fw_span value)
{
	if (fw_span_equals_string_ignore_case(name, "mem_free") ||
	    fw_span_equals_string_ignore_case(name, "mf"))
		options->mem_free = parse_size(options, FW_GE_MEM_FREE, name, value);
	else if (fw_span_equals_string_ignore_case(name, "s_vmem"))
		options->s_vmem = parse_size(options, FW_GE_S_VMEM, name, value);
	else if (fw_span_equals_string_ignore_case(name, "h_vmem"))
		options->h_vmem = parse_size(options, FW_GE_H_VMEM, name, value);
	else if (fw_span_equals_string_ignore_case(name, "h_rt"))
		parse_time_limit(options, name, value);
	else
		append_name(&options->untranslated_names, name);
}

/* Skips the characters that are in the set if is_member is true, or else those that are not. */
static const char *skip_characters(const char *next, const char *end, const char *set,
				   bool is_member)
{
	while (next < end && (strchr(set, *next) != nullptr) == is_member)
		next++;
	return next;
}

/* Commas or blanks separate the resources. Blanks may also surround = and precede a unit. */
static void parse_resource_list(struct fw_ge_options *options, const struct fw_span *values)
{
	const char *end = values->start + values->length;
	const char *next = values->start;

	while ((next = skip_characters(next, end, ", \t\"'", true)) < end) {
		struct fw_span name =
			fw_make_trimmed_span(next, skip_characters(next, end, ",= \t", false));
		const char *value = skip_characters(name.start + name.length, end, " \t", true);

		next = value;
		if (value < end && *value == '=') {
			const char *unit;

			value = skip_characters(value + 1, end, " \t\"'", true);
			next = skip_characters(value, end, ", \t\"'", false);
			unit = skip_characters(next, end, " \t", true);
			if (unit < end && isalpha((unsigned char)*unit) &&
			    skip_characters(unit, end, ", \t", false) == unit + 1)
				next = unit + 1;
		}
		parse_resource(options, name.length ? name : fw_make_span("="),
			       fw_make_trimmed_span(value, next));
	}
}

/* The job gets the minimum of a range of slots. */
static void parse_parallel_environment(struct fw_ge_options *options, const struct fw_span *values)
{
	struct fw_span max_text = values[1];
	struct fw_span min_text;
	uint64_t slots = 1;
	uint64_t max_slots;
	bool is_valid;

	(void)fw_split_span(&max_text, '-', &min_text);
	is_valid = (!min_text.length || fw_parse_unsigned(min_text, MAX_SLOTS, &slots)) && slots &&
		   (max_text.length ? fw_parse_unsigned(max_text, UINT32_MAX, &max_slots)
				    : min_text.length > 0);
	record_value(options, FW_GE_SLOTS, fw_make_span("the number of slots"), values[1],
		     is_valid ? nullptr : "a number from 1 to 1000000, or a range");
	options->parallel_environment = values[0];
	options->slots = (uint32_t)slots;
}

static void parse_join(struct fw_ge_options *options, const struct fw_span *values)
{
	options->joins_output = fw_span_equals_string_ignore_case(*values, "y") ||
				fw_span_equals_string_ignore_case(*values, "yes");
	if (!options->joins_output && !fw_span_equals_string_ignore_case(*values, "n") &&
	    !fw_span_equals_string_ignore_case(*values, "no"))
		set_error(options, "-j is \"%.*s\"; it must be y or n", FW_QUOTE(*values));
}

static void add_variable_list(struct fw_ge_options *options, const struct fw_span *values)
{
	if (options->variable_list_count < FW_GE_MAX_VARIABLE_LISTS)
		options->variable_lists[options->variable_list_count++] = *values;
	else
		set_error(options, "-v is given more than %d times", FW_GE_MAX_VARIABLE_LISTS);
}

/* An option with no parse function sets the member at member_offset to its value, or to true. */
static const struct option_definition {
	const char *name;
	size_t value_count;
	void (*parse)(struct fw_ge_options *options, const struct fw_span *values);
	size_t member_offset;
	bool is_for_sbatch;
	bool is_case_sensitive; /* the other case is another option, of qsub or sbatch */
} option_definitions[] = {
	{ "-l", 1, parse_resource_list, .is_for_sbatch = true },
	{ "-pe", 2, parse_parallel_environment, .is_for_sbatch = true },
	{ "-j", 1, .parse = parse_join },
	{ "-v", 1, add_variable_list, .is_case_sensitive = true },
	{ "-N", 1, .member_offset = offsetof(struct fw_ge_options, job_name),
	  .is_case_sensitive = true },
	{ "-o", 1, .member_offset = offsetof(struct fw_ge_options, output_path) },
	{ "-e", 1, .member_offset = offsetof(struct fw_ge_options, error_path) },
	{ "-q", 1, .member_offset = offsetof(struct fw_ge_options, queues) },
	{ "-t", 1, .member_offset = offsetof(struct fw_ge_options, tasks) },
	{ "-S", 1, .member_offset = offsetof(struct fw_ge_options, shell) },
	{ "-cwd", 0, .member_offset = offsetof(struct fw_ge_options, uses_cwd) },
	{ "-V", 0, .member_offset = offsetof(struct fw_ge_options, exports_all),
	  .is_case_sensitive = true },
	{},
};

static const struct option_definition *find_option(struct fw_span token)
{
	for (const struct option_definition *option = option_definitions; option->name; option++)
		if (option->is_case_sensitive
			    ? fw_span_equals_string(token, option->name)
			    : fw_span_equals_string_ignore_case(token, option->name))
			return option;
	return nullptr;
}

static void apply_option(struct fw_ge_options *options, const struct option_definition *option,
			 const struct fw_span *values)
{
	void *member = (char *)options + option->member_offset;

	if (!option->is_for_sbatch)
		append_name(&options->qsub_only_names, fw_make_span(option->name));
	if (option->parse)
		option->parse(options, values);
	else if (option->value_count)
		*(struct fw_span *)member = *values;
	else
		*(bool *)member = true;
}

static bool is_option(struct fw_span token)
{
	return token.length > 1 && token.start[0] == '-' && !isdigit((unsigned char)token.start[1]);
}

size_t fw_ge_parse_tokens(struct fw_ge_options *options, const struct fw_span *tokens,
			  size_t token_count)
{
	size_t consumed = 0;

	while (consumed < token_count && is_option(tokens[consumed]) && !has_stopped(options)) {
		const struct option_definition *option = find_option(tokens[consumed++]);

		if (!option) {
			append_name(&options->untranslated_names, tokens[consumed - 1]);
		} else if (token_count - consumed < option->value_count) {
			set_error(options, "%s needs %s", option->name,
				  option->value_count > 1 ? "a name and a number of slots"
							  : "a value");
		} else {
			apply_option(options, option, &tokens[consumed]);
			consumed += option->value_count;
		}
	}
	return consumed;
}

bool fw_find_next_script_line(struct fw_span *script, const char *prefix, struct fw_span *line)
{
	const char *end = script->start + script->length;
	const char *found;

	while ((found = memmem(script->start, script->length, prefix, strlen(prefix)))) {
		const char *start = found;
		const char *line_end = memchr(found, '\n', (size_t)(end - found));
		bool starts_line;

		while (start > script->start && isblank((unsigned char)start[-1]))
			start--;
		starts_line = start == script->start || start[-1] == '\n';
		line_end = line_end ? line_end : end;
		*script = (struct fw_span){ line_end, (size_t)(end - line_end) };
		*line = (struct fw_span){ found, (size_t)(line_end - found) };
		if (starts_line)
			return true;
	}
	return false;
}

/* Removes the quotes around a whole token. A # at the start of a token ends the line. */
static bool scan_token(const char **next, const char *end, struct fw_span *token)
{
	const char *start = skip_characters(*next, end, " \t", true);
	const char *closing_quote = nullptr;

	if (start == end || *start == '#')
		return false;
	*next = start;
	while (*next < end && !isblank((unsigned char)**next)) {
		closing_quote = **next == '"' || **next == '\''
					? memchr(*next + 1, **next, (size_t)(end - *next - 1))
					: nullptr;
		*next = (closing_quote ? closing_quote : *next) + 1;
	}
	*token = (struct fw_span){ start, (size_t)(*next - start) };
	if (closing_quote && memchr(start + 1, *start, token->length - 1) == closing_quote)
		*token = (struct fw_span){ start + 1, token->length - 2 };
	return true;
}

/* A list may contain blanks, so everything up to the next option is one token. */
static bool is_list_continuation(const struct fw_span *tokens, size_t token_count,
				 struct fw_span token)
{
	return token_count >= 2 && !is_option(token) &&
	       (fw_span_equals_string_ignore_case(tokens[token_count - 2], "-l") ||
		fw_span_equals_string(tokens[token_count - 2], "-v") ||
		fw_span_equals_string_ignore_case(tokens[token_count - 2], "-q"));
}

static void parse_directive(struct fw_ge_options *options, struct fw_span line)
{
	struct fw_span tokens[FW_GE_MAX_LINE_TOKENS];
	const char *next = line.start;
	size_t token_count = 0;

	for (struct fw_span token; scan_token(&next, line.start + line.length, &token);) {
		if (is_list_continuation(tokens, token_count, token)) {
			tokens[token_count - 1].length =
				(size_t)(next - tokens[token_count - 1].start);
		} else if (token_count < FW_GE_MAX_LINE_TOKENS) {
			tokens[token_count++] = token;
		} else {
			set_error(options, "a #$ line has more than %d words",
				  FW_GE_MAX_LINE_TOKENS);
			return;
		}
	}
	/* The increment skips the values of unknown options. */
	for (size_t consumed = 0; consumed < token_count && !has_stopped(options); consumed++)
		consumed += fw_ge_parse_tokens(options, tokens + consumed, token_count - consumed);
}

static struct fw_span strip_directive_prefix(struct fw_span line)
{
	return fw_make_trimmed_span(line.start + strlen("#$"), line.start + line.length);
}

/* A #$ line without an option is a shell command that was commented out. */
bool fw_ge_find_next_directive(struct fw_span *script, struct fw_span *line)
{
	while (fw_find_next_script_line(script, "#$", line))
		if (is_option(strip_directive_prefix(*line)))
			return true;
	return false;
}

bool fw_ge_parse_script(struct fw_ge_options *options, struct fw_span script)
{
	bool is_truncated = script.length > FW_GE_MAX_SCRIPT_BYTES;
	size_t directive_count = 0;

	script.length = fw_min(script.length, FW_GE_MAX_SCRIPT_BYTES);
	for (struct fw_span line; !has_stopped(options) &&
				  directive_count <= FW_GE_MAX_DIRECTIVES &&
				  fw_ge_find_next_directive(&script, &line);) {
		if (++directive_count > FW_GE_MAX_DIRECTIVES)
			set_error(options, "there are more than %d #$ lines", FW_GE_MAX_DIRECTIVES);
		else if (line.length > FW_GE_MAX_LINE_BYTES)
			set_error(options, "a #$ line is longer than %d bytes",
				  FW_GE_MAX_LINE_BYTES);
		else if (is_truncated && !script.length)
			set_error(options, "a #$ line reaches past the script's first 256 KiB");
		else
			parse_directive(options, strip_directive_prefix(line));
	}
	return directive_count;
}

bool fw_ge_parse_header(struct fw_ge_options *options, struct fw_span script)
{
	struct fw_span rest = script;

	while (rest.length) {
		struct fw_span line;

		(void)fw_split_span(&rest, '\n', &line);
		line = fw_make_trimmed_span(line.start, line.start + line.length);
		if (line.length && *line.start != '#') {
			script.length = (size_t)(line.start - script.start);
			break;
		}
	}
	options->is_lenient = true;
	return fw_ge_parse_script(options, script);
}
