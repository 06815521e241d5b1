#include "common/config/node_list.h"

#include <string.h>
#include <strings.h>

#include "common/util/saturating_math.h"
#include "common/util/span.h"

#define SEPARATORS ", \t"

static constexpr size_t MAX_DIGITS = 18;
/* Bounds the recursion of match_pattern. */
static constexpr size_t MAX_BRACKETS_PER_NAME = 8;

struct range {
	uint64_t first;
	uint64_t last;
	size_t width; /* shorter numbers are padded with zeros */
};

static bool parse_number(struct fw_span digits, uint64_t *number)
{
	return digits.length <= MAX_DIGITS && fw_parse_unsigned(digits, UINT64_MAX, number);
}

static bool parse_range(struct fw_span text, struct range *range)
{
	struct fw_span first;

	if (!fw_split_span(&text, '-', &first))
		text = first;
	range->width = first.length;
	return parse_number(first, &range->first) && parse_number(text, &range->last) &&
	       range->first <= range->last;
}

static struct fw_span consume_literal(const char **pattern)
{
	struct fw_span literal = { *pattern, strcspn(*pattern, SEPARATORS "[]") };

	*pattern += literal.length;
	return literal;
}

/* *pattern is at a '['. Returns the text inside, which is empty if the bracket is not closed. */
static struct fw_span consume_bracket(const char **pattern)
{
	const char *start = *pattern + 1;
	const char *end = strchrnul(start, ']');

	*pattern = *end ? end + 1 : end;
	return (struct fw_span){ start, *end ? (size_t)(end - start) : 0 };
}

static uint64_t count_bracket(struct fw_span ranges)
{
	uint64_t count = 0;

	for (bool has_more = true; has_more;) {
		struct fw_span text;
		struct range range;

		has_more = fw_split_span(&ranges, ',', &text);
		if (!parse_range(text, &range))
			return 0;
		count = fw_saturating_add(count, range.last - range.first + 1);
	}
	return count;
}

/* Consumes one item of a list. Returns its number of names, or 0 if it is malformed. */
static uint64_t consume_pattern(const char **pattern)
{
	uint64_t count = 1;
	size_t bracket_count = 0;

	for ((void)consume_literal(pattern); **pattern == '['; (void)consume_literal(pattern)) {
		count = fw_saturating_mul(count, count_bracket(consume_bracket(pattern)));
		bracket_count++;
	}
	return **pattern == ']' || bracket_count > MAX_BRACKETS_PER_NAME ? 0 : count;
}

static bool skip_separators(const char **list)
{
	*list += strspn(*list, SEPARATORS);
	return **list;
}

uint64_t fw_count_node_names(const char *list)
{
	uint64_t total = 0;

	while (skip_separators(&list)) {
		uint64_t count = consume_pattern(&list);

		if (!count)
			return 0;
		total = fw_saturating_add(total, count);
	}
	return total;
}

static bool match_bracket(struct fw_span ranges, struct fw_span digits, uint64_t number)
{
	while (ranges.length) {
		struct fw_span text;
		struct range range;

		(void)fw_split_span(&ranges, ',', &text);
		if (parse_range(text, &range) && range.first <= number && number <= range.last &&
		    (digits.length == range.width ||
		     (digits.length > range.width && *digits.start != '0')))
			return true;
	}
	return false;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_BRACKETS_PER_NAME deep. */
static bool match_pattern(const char *pattern, const char *name)
{
	struct fw_span literal = consume_literal(&pattern);
	struct fw_span ranges;
	uint64_t number;

	if (strncasecmp(name, literal.start, literal.length) != 0)
		return false;
	name += literal.length;
	if (*pattern != '[')
		return !*name;
	ranges = consume_bracket(&pattern);
	for (struct fw_span digits = { name, 1 }; parse_number(digits, &number); digits.length++)
		if (match_bracket(ranges, digits, number) &&
		    match_pattern(pattern, name + digits.length))
			return true;
	return false;
}

bool fw_node_list_contains(const char *list, const char *name)
{
	for (; skip_separators(&list); (void)consume_pattern(&list))
		if (match_pattern(list, name))
			return true;
	return false;
}
