#include "common/config/syntax.h"

#include <string.h>
#include <strings.h>

#define BLANKS " \t\v\f"
#define NO_BREAK_SPACE "\xC2\xA0"

static char *skip_blanks(char *text)
{
	return text + strspn(text, BLANKS);
}

static bool is_token_end(char character)
{
	return !character || strchr(BLANKS, character);
}

static bool is_content_end(char character)
{
	return !character || strchr("#\r\n", character);
}

static void replace_with_space(char *text, const char *sequence)
{
	size_t length = strlen(sequence);
	char *output = text;

	while (*text) {
		bool is_match = *text == *sequence && !strncmp(text, sequence, length);

		*output++ = (char)(is_match ? ' ' : *text);
		text += is_match ? length : 1;
	}
	*output = '\0';
}

struct fw_line_reader fw_create_line_reader(char *text)
{
	replace_with_space(text, FW_BYTE_ORDER_MARK);
	replace_with_space(text, NO_BREAK_SPACE);
	return (struct fw_line_reader){ .next = text };
}

/* Appends one line to *output, without comment or escapes. Returns whether it is continued. */
static bool copy_physical_line(struct fw_line_reader *reader, char **output)
{
	char *input = reader->next;
	bool is_continued = false;

	for (; !is_content_end(*input); input++) {
		if (*input == '\\') {
			is_continued = input[1] != '#' && is_content_end(*skip_blanks(input + 1));
			if (is_continued)
				break;
			input++;
		}
		*(*output)++ = *input;
	}
	input += strcspn(input, "\r\n");
	input += input[0] == '\r' && input[1] == '\n';
	reader->next = *input ? input + 1 : input;
	reader->physical_line_count++;
	return is_continued;
}

char *fw_read_logical_line(struct fw_line_reader *reader)
{
	while (*reader->next) {
		char *line = reader->next;
		char *end = line;

		reader->line_number = reader->physical_line_count + 1;
		while (copy_physical_line(reader, &end))
			continue;
		while (end > line && is_token_end(end[-1]))
			end--;
		*end = '\0';
		if (*line)
			return skip_blanks(line);
	}
	return nullptr;
}

char *fw_parse_include(char *line)
{
	size_t length = strlen("Include");

	if (strncasecmp(line, "Include", length) != 0 || !is_token_end(line[length]))
		return nullptr;
	return skip_blanks(line + length);
}

/* Returns the closing quote or the end of the token, or nullptr with error. */
static char *find_value_end(const struct fw_pair *pair, struct fw_string_buffer *error)
{
	char *value = pair->value;
	char *end = *value == '"' ? strchr(value + 1, '"') : value + strcspn(value, BLANKS);

	if (*value != '"') {
		/* In "A= B=1", the pair B=1 is not the value of A. */
		if (*value && (value[-1] == '=' || !memchr(value, '=', (size_t)(end - value))))
			return end;
		fw_append_format(error, "%.*s has no value", FW_QUOTE(pair->key));
	} else if (!end) {
		fw_append_format(error,
				 "the value of %.*s has no closing quote (write a # in it as \\#)",
				 FW_QUOTE(pair->key));
	} else if (!is_token_end(end[1])) {
		fw_append_format(error, "a space must follow the closing quote of %.*s",
				 FW_QUOTE(pair->key));
	} else {
		return end;
	}
	return nullptr;
}

bool fw_parse_pair(char **line, struct fw_pair *pair, struct fw_string_buffer *error)
{
	char *equals_sign;
	char *end;

	pair->key = (struct fw_span){ *line, strcspn(*line, BLANKS "=") };
	equals_sign = skip_blanks(*line + pair->key.length);
	if (*equals_sign != '=' || !pair->key.length) {
		struct fw_span token = { *line, strcspn(*line, BLANKS) };

		fw_append_format(
			error,
			"\"%.*s\" is not KEY=VALUE (a value with a space needs double quotes)",
			FW_QUOTE(token));
		return false;
	}
	pair->value = skip_blanks(equals_sign + 1);
	end = find_value_end(pair, error);
	if (!end)
		return false;
	pair->value += *pair->value == '"';
	*line = *end ? skip_blanks(end + 1) : end;
	*end = '\0';
	return true;
}
