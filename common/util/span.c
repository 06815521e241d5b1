#include "common/util/span.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common/util/saturating_math.h"

/* The edit distance considers only this many characters of each span. */
static constexpr size_t MAX_COMPARED_LENGTH = 64;

struct fw_span fw_make_span(const char *string)
{
	return (struct fw_span){ string ? string : "", string ? strlen(string) : 0 };
}

struct fw_span fw_make_trimmed_span(const char *start, const char *end)
{
	while (start < end && isspace((unsigned char)*start))
		start++;
	while (start < end && isspace((unsigned char)end[-1]))
		end--;
	return (struct fw_span){ start, (size_t)(end - start) };
}

bool fw_span_equals(struct fw_span a, struct fw_span b)
{
	return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length));
}

bool fw_span_equals_ignore_case(struct fw_span a, struct fw_span b)
{
	return a.length == b.length && !strncasecmp(a.start, b.start, a.length);
}

bool fw_span_equals_string(struct fw_span span, const char *string)
{
	if (span.length && string && *span.start != *string)
		return false;
	return fw_span_equals(span, fw_make_span(string));
}

bool fw_span_equals_string_ignore_case(struct fw_span span, const char *string)
{
	return fw_span_equals_ignore_case(span, fw_make_span(string));
}

bool fw_skip_prefix(struct fw_span *span, const char *prefix)
{
	size_t length = strlen(prefix);

	if (span->length < length || memcmp(span->start, prefix, length) != 0)
		return false;
	*span = (struct fw_span){ span->start + length, span->length - length };
	return true;
}

bool fw_split_span(struct fw_span *span, char separator, struct fw_span *head)
{
	const char *found = span->length ? memchr(span->start, separator, span->length) : nullptr;
	size_t consumed_length;

	*head = (struct fw_span){ span->start,
				  found ? (size_t)(found - span->start) : span->length };
	consumed_length = head->length + (found != nullptr);
	*span = (struct fw_span){ span->start + consumed_length, span->length - consumed_length };
	return found;
}

bool fw_parse_unsigned(struct fw_span span, uint64_t max_value, uint64_t *number)
{
	uint64_t value = 0;

	for (size_t i = 0; i < span.length; i++) {
		if (!isdigit((unsigned char)span.start[i]))
			return false;
		value = fw_saturating_add(fw_saturating_mul(value, 10),
					  (uint64_t)(span.start[i] - '0'));
	}
	if (!span.length || value > max_value)
		return false;
	*number = value;
	return true;
}

bool fw_read_list_item(const char **list, struct fw_span *item)
{
	while (*list && **list) {
		const char *end = *list + strcspn(*list, ",");

		*item = fw_make_trimmed_span(*list, end);
		*list = *end ? end + 1 : end;
		if (item->length)
			return true;
	}
	return false;
}

bool fw_list_contains(const char *list, struct fw_span item)
{
	for (struct fw_span list_item; fw_read_list_item(&list, &list_item);)
		if (fw_span_equals(list_item, item))
			return true;
	return false;
}

bool fw_list_contains_ignore_case(const char *list, struct fw_span item)
{
	for (struct fw_span list_item; fw_read_list_item(&list, &list_item);)
		if (fw_span_equals_ignore_case(list_item, item))
			return true;
	return false;
}

bool fw_has_multiple_items(const char *list)
{
	return list && strchr(list, ',');
}

static bool is_same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

size_t fw_compute_edit_distance(struct fw_span a, struct fw_span b)
{
	uint8_t edits[MAX_COMPARED_LENGTH + 1][MAX_COMPARED_LENGTH + 1];
	size_t row_count = fw_min(a.length, MAX_COMPARED_LENGTH);
	size_t column_count = fw_min(b.length, MAX_COMPARED_LENGTH);

	for (size_t i = 0; i <= row_count; i++) {
		for (size_t j = 0; j <= column_count; j++) {
			uint64_t min_edits = i + j;

			if (i && j)
				min_edits = fw_min(fw_min(edits[i - 1][j], edits[i][j - 1]) + 1,
						   edits[i - 1][j - 1] +
							   (uint64_t)!is_same_letter(
								   a.start[i - 1], b.start[j - 1]));
			if (i > 1 && j > 1 && is_same_letter(a.start[i - 1], b.start[j - 2]) &&
			    is_same_letter(a.start[i - 2], b.start[j - 1]))
				min_edits = fw_min(min_edits, edits[i - 2][j - 2] + 1U);
			edits[i][j] = (uint8_t)min_edits;
		}
	}
	return edits[row_count][column_count];
}
