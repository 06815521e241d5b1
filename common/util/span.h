/*
 * Substrings that refer to a string of the caller, and comma-separated lists of them. No function
 * allocates memory or modifies the string.
 */
#ifndef FAIRWAY_UTIL_SPAN_H
#define FAIRWAY_UTIL_SPAN_H

#include <stddef.h>
#include <stdint.h>

struct fw_span {
	const char *start;
	size_t length;
};

/* The arguments for "%.*s". It prints at most 60 characters, since users choose the length. */
#define FW_QUOTE(span) (int)((span).length < 60 ? (span).length : 60), (span).start

/* UTF-8's, which some editors write at the start of a file. */
#define FW_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A null string gives an empty span. */
struct fw_span fw_make_span(const char *string);

/* Returns the characters from start up to end, without leading and trailing white space. */
struct fw_span fw_make_trimmed_span(const char *start, const char *end);

bool fw_span_equals(struct fw_span a, struct fw_span b);
bool fw_span_equals_ignore_case(struct fw_span a, struct fw_span b);
bool fw_span_equals_string(struct fw_span span, const char *string);
bool fw_span_equals_string_ignore_case(struct fw_span span, const char *string);

/* Removes prefix from span. Returns false, and leaves span unchanged, if it has no such prefix. */
bool fw_skip_prefix(struct fw_span *span, const char *prefix);

/*
 * Moves the characters before the first separator to head, and leaves those after it in span.
 * Without a separator, it moves all to head and returns false.
 */
bool fw_split_span(struct fw_span *span, char separator, struct fw_span *head);

/* Returns false unless span is a decimal number of at most max_value. */
bool fw_parse_unsigned(struct fw_span span, uint64_t max_value, uint64_t *number);

/* Advances list, which may be null, past its next non-blank item. Returns false at the end. */
bool fw_read_list_item(const char **list, struct fw_span *item);

bool fw_list_contains(const char *list, struct fw_span item);
bool fw_list_contains_ignore_case(const char *list, struct fw_span item);
bool fw_has_multiple_items(const char *list);

/* Returns the number of insertions, deletions, substitutions and transpositions, ignoring case. */
size_t fw_compute_edit_distance(struct fw_span a, struct fw_span b);

#endif
