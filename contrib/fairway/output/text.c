#include "contrib/fairway/output/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/util/string_buffer.h"

struct bounded_string format_bounded_string(const char *format, ...)
{
	FW_SCOPED_BUFFER struct fw_string_buffer buffer = {};
	struct bounded_string string;
	va_list arguments;

	va_start(arguments, format);
	fw_append_vformat(&buffer, format, arguments);
	va_end(arguments);
	(void)snprintf(string.data, sizeof(string.data), "%s", fw_get_string(&buffer));
	return string;
}

static bool is_utf8_continuation(char byte)
{
	return (byte & 0xC0) == 0x80;
}

struct bounded_string truncate_name(const char *name, int width)
{
	int prefix_length = width - 1;

	if (!name || strlen(name) <= (size_t)width)
		return format_bounded_string("%s", name ?: "-");
	while (prefix_length && is_utf8_continuation(name[prefix_length]))
		prefix_length--;
	return format_bounded_string("%.*s+", prefix_length, name);
}

void print_wrapped(const char *text, const char *indent)
{
	size_t column = 0;

	while (*text) {
		size_t length = strcspn(text, " ");

		if (column && column + 1 + length > MAX_LINE_WIDTH)
			column = (size_t)printf("\n%s", indent) - 1;
		else if (column)
			column += (size_t)printf(" ");
		column += (size_t)printf("%.*s", (int)length, text);
		text += length + strspn(text + length, " ");
	}
	printf("\n");
}

void print_bar(double fraction, int width)
{
	int length = (int)lround(fmin(1, fabs(fraction)) * width);
	bool has_colour = !getenv("NO_COLOR");

	if (!isatty(STDOUT_FILENO))
		return;
	printf(" %s", has_colour ? "\033[36m" : "");
	for (int i = 0; i < width; i++)
		printf("%c", i < length ? "#-"[fraction < 0] : ' ');
	printf("%s", has_colour ? "\033[0m" : "");
}
