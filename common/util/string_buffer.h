/*
 * A growing message that the caller owns. Code in common/ never logs: it appends to one of these,
 * and the adapter decides where the message goes.
 *
 * A message is one line. Control characters become '?', so that a name from a user stays a name in
 * a log or on a terminal. If memory is exhausted, an append leaves the message as it was.
 */
#ifndef FAIRWAY_UTIL_STRING_BUFFER_H
#define FAIRWAY_UTIL_STRING_BUFFER_H

#include <stdarg.h>
#include <stddef.h>

/* All zeros is an empty buffer. A copy of the struct assoc_tree data, so only one may be used. */
struct fw_string_buffer {
	char *data; /* nullptr until the first append */
	size_t length;
	size_t capacity;
};

/* An attribute that frees a local buffer when it goes out of scope. */
#define FW_SCOPED_BUFFER [[gnu::cleanup(fw_free_buffer)]]

[[gnu::format(printf, 2, 3)]] void fw_append_format(struct fw_string_buffer *buffer,
						    const char *format, ...);
[[gnu::format(printf, 2, 0)]] void fw_append_vformat(struct fw_string_buffer *buffer,
						     const char *format, va_list arguments);

/* As fw_append_format, after a space unless buffer is empty. */
[[gnu::format(printf, 2, 3)]] void fw_append_sentence(struct fw_string_buffer *buffer,
						      const char *format, ...);

/* The result is valid until the next append. */
static inline const char *fw_get_string(const struct fw_string_buffer *buffer)
{
	return buffer->data ?: "";
}

/* Leaves buffer empty and usable. */
void fw_free_buffer(struct fw_string_buffer *buffer);

#endif
