#include "common/util/string_buffer.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

/* Most messages fit in the first allocation, and are then formatted only once. */
static constexpr size_t MIN_CAPACITY = 256;

/* Makes space for added_length more characters and the terminator. */
static bool reserve_space(struct fw_string_buffer *buffer, size_t added_length)
{
	size_t capacity = MIN_CAPACITY + (2 * buffer->length) + added_length;
	char *data;

	if (buffer->length + added_length < buffer->capacity)
		return true;
	data = realloc(buffer->data, capacity);
	if (!data)
		return false;
	buffer->data = data;
	buffer->capacity = capacity;
	return true;
}

/* Returns the length of the formatted text, which was cut if it did not fit. */
[[gnu::format(printf, 2, 0)]] static size_t format_at_end(struct fw_string_buffer *buffer,
							  const char *format, va_list arguments)
{
	va_list copy;
	int length;

	va_copy(copy, arguments);
	length = vsnprintf(&buffer->data[buffer->length], buffer->capacity - buffer->length, format,
			   copy);
	va_end(copy);
	return length < 0 ? 0 : (size_t)length;
}

void fw_append_vformat(struct fw_string_buffer *buffer, const char *format, va_list arguments)
{
	size_t length;

	if (!reserve_space(buffer, 0))
		return;
	length = format_at_end(buffer, format, arguments);
	if (buffer->length + length >= buffer->capacity)
		length = reserve_space(buffer, length) ? format_at_end(buffer, format, arguments)
						       : 0;
	for (; length; length--, buffer->length++)
		if (iscntrl((unsigned char)buffer->data[buffer->length]))
			buffer->data[buffer->length] = '?';
	buffer->data[buffer->length] = '\0';
}

void fw_append_format(struct fw_string_buffer *buffer, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fw_append_vformat(buffer, format, arguments);
	va_end(arguments);
}

void fw_append_sentence(struct fw_string_buffer *buffer, const char *format, ...)
{
	va_list arguments;

	if (buffer->length)
		fw_append_format(buffer, " ");
	va_start(arguments, format);
	fw_append_vformat(buffer, format, arguments);
	va_end(arguments);
}

void fw_free_buffer(struct fw_string_buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct fw_string_buffer){};
}
