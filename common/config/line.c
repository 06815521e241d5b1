#include "common/config/line.h"

#include <string.h>

#include "common/config/node_list.h"
#include "common/config/syntax.h"
#include "common/util/saturating_math.h"

/* Returns 0 if the list is empty or has DEFAULT as an item. */
static uint64_t count_names(const char *list)
{
	uint64_t count = 0;

	for (struct fw_span name; fw_read_list_item(&list, &name); count++)
		if (fw_span_equals_string_ignore_case(name, "DEFAULT"))
			return 0;
	return count;
}

static bool parse_selector_names(struct fw_config_line *line, enum fw_selector selector,
				 const char *list, struct fw_string_buffer *error)
{
	const char *expected = "DEFAULT";
	uint64_t count = 0;

	if (fw_span_equals_string_ignore_case(fw_make_trimmed_span(list, list + strlen(list)),
					      "DEFAULT"))
		return true;
	if (selector == FW_SELECTOR_NODE) {
		expected = "DEFAULT or a list such as gpu[1-8],big1";
		count = line->node_count = fw_count_node_names(list);
	} else if (selector != FW_SELECTOR_GRID_ENGINE) {
		expected = "DEFAULT alone or a list of names, followed by a space";
		count = count_names(list);
		line->combination_count = fw_saturating_mul(line->combination_count, count);
	}
	line->names[selector] = list;
	if (count && !strpbrk(list, "=\""))
		return true;
	fw_append_format(error, "%s is \"%.60s\"; it must be %s", fw_get_selector_name(selector),
			 list, expected);
	return false;
}

static bool add_selector(struct fw_config_line *line, enum fw_selector selector, const char *list,
			 struct fw_string_buffer *error)
{
	bool is_first = line->selector == FW_SELECTOR_COUNT;

	if (line->has_selector[selector]) {
		fw_append_format(error, "%s is given twice; separate several names with commas",
				 fw_get_selector_name(selector));
		return false;
	}
	if (!is_first &&
	    !(fw_is_memory_selector(selector) && fw_is_memory_selector(line->selector))) {
		fw_append_format(
			error, "%s cannot be combined with %s; only Partition, Account and QOS can",
			fw_get_selector_name(selector), fw_get_selector_name(line->selector));
		return false;
	}
	line->has_selector[selector] = true;
	if (is_first || selector > line->selector)
		line->selector = selector;
	return parse_selector_names(line, selector, list, error);
}

static bool add_pair(struct fw_config_line *line, struct fw_pair pair,
		     struct fw_string_buffer *error)
{
	enum fw_selector selector = fw_find_selector(pair.key);
	enum fw_key key;

	if (selector != FW_SELECTOR_COUNT)
		return add_selector(line, selector, pair.value, error);
	if (line->selector == FW_SELECTOR_COUNT) {
		fw_append_format(
			error,
			"the line starts with \"%.*s\"; it must start with Partition=, Account=, "
			"QOS=, Reservation=, GridEngine=, Node= or Include",
			FW_QUOTE(pair.key));
		return false;
	}
	key = fw_find_key(line->selector, pair.key, error);
	if (key == FW_KEY_COUNT)
		return false;
	line->has_key[key] = true;
	return fw_parse_value(key, pair.value, &line->values[key], error);
}

static bool validate_values(const struct fw_config_line *line, struct fw_string_buffer *error)
{
	const struct fw_value *values = line->values;

	if (values[FW_KEY_DEFAULT_PER_NODE].number && values[FW_KEY_DEFAULT_PER_CPU].number) {
		fw_append_format(error,
				 "DefMemPerNode=%s and DefMemPerCPU=%s are mutually exclusive",
				 fw_format_mib(values[FW_KEY_DEFAULT_PER_NODE].number).chars,
				 fw_format_mib(values[FW_KEY_DEFAULT_PER_CPU].number).chars);
		return false;
	}
	if (!values[FW_KEY_ROUTE_ABOVE].number != !values[FW_KEY_ROUTE_TO].text) {
		fw_append_format(error, "a route needs both RouteAbove=SIZE and RouteTo=PARTITION");
		return false;
	}
	return true;
}

bool fw_parse_config_line(char *text, struct fw_config_line *line, struct fw_string_buffer *error)
{
	*line = (struct fw_config_line){ .selector = FW_SELECTOR_COUNT, .combination_count = 1 };
	do {
		struct fw_pair pair;

		if (!fw_parse_pair(&text, &pair, error) || !add_pair(line, pair, error))
			return false;
	} while (*text);
	/* Either default replaces the other. */
	if (line->has_key[FW_KEY_DEFAULT_PER_NODE] || line->has_key[FW_KEY_DEFAULT_PER_CPU])
		line->has_key[FW_KEY_DEFAULT_PER_NODE] = line->has_key[FW_KEY_DEFAULT_PER_CPU] =
			true;
	return validate_values(line, error);
}
