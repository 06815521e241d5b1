/*
 * Text for a terminal: wrapped paragraphs, table cells and bars.
 */
#ifndef FAIRWAY_COMMAND_OUTPUT_TEXT_H
#define FAIRWAY_COMMAND_OUTPUT_TEXT_H

#include <stddef.h>

static constexpr size_t MAX_LINE_WIDTH = 80;

/* A string that needs no freeing. Use a returned one within the same expression. */
struct bounded_string {
	char data[256];
};

/* Formats as printf does. Control characters become '?', and the result is truncated to fit. */
[[gnu::format(printf, 1, 2)]] struct bounded_string format_bounded_string(const char *format, ...);

/* Returns name if it has at most width bytes, or else a prefix and '+'. Returns "-" for nullptr. */
struct bounded_string truncate_name(const char *name, int width);

/* Prints text, wrapped at spaces to COLUMNS. Each line after the first starts with indent. */
void print_wrapped(const char *text, const char *indent);

/*
 * Prints a bar of fraction * width characters, padded to width, if stdout is a terminal. It has
 * colour unless NO_COLOR is set.
 */
void print_bar(double fraction, int width);

#endif
