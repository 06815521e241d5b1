#include "common/config/keys.h"

#include <ctype.h>
#include <string.h>

#include "common/util/index_list.h"
#include "common/util/saturating_math.h"

static bool parse_keyword(const char *text, const char *keywords, struct fw_value *value)
{
	struct fw_span keyword;

	for (value->number = 0; fw_read_list_item(&keywords, &keyword); value->number++)
		if (fw_span_equals_string_ignore_case(keyword, text))
			return true;
	return false;
}

/* In the order of enum fw_action. */
static bool parse_action(const char *text, struct fw_value *value)
{
	return parse_keyword(text, "refuse,warn,log", value);
}

/* In the order of enum fw_zero_memory_policy. */
static bool parse_zero(const char *text, struct fw_value *value)
{
	return parse_keyword(text, "exclusive,allow,refuse,default", value);
}

static bool parse_boolean(const char *text, struct fw_value *value)
{
	return parse_keyword(text, "no,yes", value) || parse_keyword(text, "false,true", value);
}

static bool is_keyword(const char *text, const char *keywords)
{
	return fw_list_contains_ignore_case(keywords, fw_make_span(text));
}

static bool is_unlimited(const char *text)
{
	return is_keyword(text, "UNLIMITED,INFINITE,none");
}

/* Sums up to three fields separated by colons. The first counts units of unit_seconds. */
static bool add_time_fields(struct fw_span text, uint64_t unit_seconds, uint64_t *seconds)
{
	for (bool has_more = true; has_more; unit_seconds /= 60) {
		struct fw_span field;
		uint64_t count;

		has_more = fw_split_span(&text, ':', &field);
		if (!unit_seconds || !fw_parse_unsigned(field, INT32_MAX, &count))
			return false;
		*seconds += count * unit_seconds;
	}
	return true;
}

/* The formats of sbatch --time. Slurm's own parser wraps around on overflow. */
static bool parse_time(const char *text, struct fw_value *value)
{
	struct fw_span rest = fw_make_span(text);
	struct fw_span head;
	uint64_t days = 0;
	uint64_t seconds = 0;
	bool is_valid;

	if (is_unlimited(text))
		return true;
	if (fw_split_span(&rest, '-', &head))
		is_valid = fw_parse_unsigned(head, INT32_MAX, &days) &&
			   (!rest.length || add_time_fields(rest, 3600, &seconds));
	else
		is_valid = add_time_fields(
			head, strchr(text, ':') == strrchr(text, ':') ? 60 : 3600, &seconds);
	seconds += days * 86400;
	value->number = fw_divide_up(seconds, 60);
	return is_valid && seconds && seconds <= INT32_MAX;
}

static bool parse_count(const char *text, struct fw_value *value)
{
	return is_unlimited(text) ||
	       (fw_parse_unsigned(fw_make_span(text), INT32_MAX, &value->number) && value->number);
}

static bool parse_size(const char *text, struct fw_value *value)
{
	return is_unlimited(text) || fw_parse_mib(fw_make_span(text), &value->number);
}

static bool parse_percent(const char *text, struct fw_value *value)
{
	uint32_t percent = 0;
	bool is_valid = fw_parse_percent(fw_make_span(text), 100, &percent);

	value->number = percent;
	return is_valid;
}

static bool parse_soft_limit(const char *text, struct fw_value *value)
{
	return fw_parse_node_soft_limit(fw_make_span(text), &value->soft);
}

static bool parse_users(const char *text, struct fw_value *value)
{
	value->text = text;
	return !strchr(text, '=');
}

static bool parse_names(const char *text, struct fw_value *value)
{
	value->text = text;
	return text[strspn(text, ", \t")] && !strchr(text, '=');
}

static bool parse_qos_names(const char *text, struct fw_value *value)
{
	return is_keyword(text, "ALL") || parse_names(text, value);
}

static bool parse_partition(const char *text, struct fw_value *value)
{
	return !strchr(text, ',') && parse_names(text, value);
}

static bool parse_numa_nodes(const char *text, struct fw_value *value)
{
	return is_keyword(text, "auto") || (fw_is_index_list(text) && parse_names(text, value));
}

static bool parse_message(const char *text, struct fw_value *value)
{
	for (const char *character = text; *character; character++)
		if (iscntrl((unsigned char)*character))
			return false;
	value->text = *text && !is_keyword(text, "none") ? text : nullptr;
	return strlen(text) <= FW_MAX_MESSAGE_BYTES;
}

static void convert_to_lower_case(char *text)
{
	for (; *text; text++)
		*text = (char)tolower((unsigned char)*text);
}

/* Removes the indentation of continuation lines. */
static void collapse_white_space(char *text)
{
	char *output = text;

	for (const char *input = text; *input; input++) {
		if (!isspace((unsigned char)*input))
			*output++ = *input;
		else if (output > text && input[1] && !isspace((unsigned char)input[1]))
			*output++ = ' ';
	}
	*output = '\0';
}

static const struct {
	const char *name;
	const char *alias;
} selectors[] = {
	[FW_SELECTOR_PARTITION] = { "Partition", "PartitionName" },
	[FW_SELECTOR_ACCOUNT] = { "Account", nullptr },
	[FW_SELECTOR_QOS] = { "QOS", nullptr },
	[FW_SELECTOR_RESERVATION] = { "Reservation", "ReservationName" },
	[FW_SELECTOR_GRID_ENGINE] = { "GridEngine", nullptr },
	[FW_SELECTOR_NODE] = { "Node", "NodeName" },
};
static_assert(sizeof(selectors) / sizeof(*selectors) == FW_SELECTOR_COUNT);

static constexpr unsigned MEMORY =
	1U << FW_SELECTOR_PARTITION | 1U << FW_SELECTOR_ACCOUNT | 1U << FW_SELECTOR_QOS;
static constexpr unsigned RESERVATION = 1U << FW_SELECTOR_RESERVATION;
static constexpr unsigned GRID_ENGINE = 1U << FW_SELECTOR_GRID_ENGINE;
static constexpr unsigned NODE = 1U << FW_SELECTOR_NODE;

#define SIZE parse_size, "none or a size such as 500M or 1.5G", nullptr
#define BOOLEAN parse_boolean, "yes or no", nullptr
#define ENVIRONMENTS parse_names, "a list of parallel environments", convert_to_lower_case

static const struct {
	const char *name;
	unsigned selector_mask;
	bool (*parse)(const char *text, struct fw_value *value);
	const char *expected;
	void (*normalize)(char *text);
} keys[] = {
	[FW_KEY_ACTION] = { "Action", RESERVATION | MEMORY, parse_action, "refuse, warn or log",
			    nullptr },
	[FW_KEY_MESSAGE] = { "Message", RESERVATION | MEMORY, parse_message,
			     "none or at most 200 bytes without control characters",
			     collapse_white_space },
	[FW_KEY_ALLOW_QOS] = { "AllowQOS", RESERVATION, parse_qos_names, "ALL or a list of QOS",
			       convert_to_lower_case },
	[FW_KEY_MAX_NODES] = { "MaxNodes", RESERVATION, parse_count,
			       "UNLIMITED or a whole number above 0", nullptr },
	[FW_KEY_MAX_TIME] = { "MaxTime", RESERVATION, parse_time,
			      "UNLIMITED or a time above 0, such as 90, 1:30:00 or 2-0", nullptr },
	[FW_KEY_DEFAULT_PER_NODE] = { "DefMemPerNode", MEMORY, SIZE },
	[FW_KEY_DEFAULT_PER_CPU] = { "DefMemPerCPU", MEMORY, SIZE },
	[FW_KEY_DEFAULT_PER_GPU] = { "DefMemPerGPU", MEMORY, SIZE },
	[FW_KEY_MIN_PER_NODE] = { "MinMemPerNode", MEMORY, SIZE },
	[FW_KEY_MIN_PER_CPU] = { "MinMemPerCPU", MEMORY, SIZE },
	[FW_KEY_MIN_PER_GPU] = { "MinMemPerGPU", MEMORY, SIZE },
	[FW_KEY_MAX_PER_NODE] = { "MaxMemPerNode", MEMORY, SIZE },
	[FW_KEY_MAX_PER_CPU] = { "MaxMemPerCPU", MEMORY, SIZE },
	[FW_KEY_MAX_PER_GPU] = { "MaxMemPerGPU", MEMORY, SIZE },
	[FW_KEY_DEFAULT_SOFT] = { "DefMemSoft", MEMORY, parse_soft_limit,
				  "none, " FW_NODE_SOFT_LIMIT_SYNTAX, nullptr },
	[FW_KEY_ZERO] = { "ZeroMem", MEMORY, parse_zero, "exclusive, allow, refuse or default",
			  nullptr },
	[FW_KEY_REQUIRE] = { "RequireMem", MEMORY, BOOLEAN },
	[FW_KEY_ROUTE_ABOVE] = { "RouteAbove", MEMORY, SIZE },
	[FW_KEY_ROUTE_TO] = { "RouteTo", MEMORY, parse_partition, "one partition",
			      convert_to_lower_case },
	[FW_KEY_EXEMPT_USERS] = { "ExemptUsers", MEMORY, parse_users, "a list of users", nullptr },
	[FW_KEY_HEADROOM] = { "Headroom", GRID_ENGINE, parse_percent,
			      "a whole percentage from 0% to 100%", nullptr },
	[FW_KEY_MPI] = { "MPI", GRID_ENGINE, ENVIRONMENTS },
	[FW_KEY_THREADED] = { "Threaded", GRID_ENGINE, ENVIRONMENTS },
	[FW_KEY_SBATCH] = { "Sbatch", GRID_ENGINE, BOOLEAN },
	[FW_KEY_GPU_NUMA] = { "GpuNuma", NODE, parse_numa_nodes,
			      "auto or a NUMA node for each GPU, such as 3,1,0,2", nullptr },
};
static_assert(sizeof(keys) / sizeof(*keys) == FW_KEY_COUNT);
static_assert(FW_MAX_MESSAGE_BYTES == 200, "the error text of Message quotes the limit");

const char *fw_get_selector_name(enum fw_selector selector)
{
	return selectors[selector].name;
}

enum fw_selector fw_find_selector(struct fw_span name)
{
	enum fw_selector selector = 0;

	while (selector < FW_SELECTOR_COUNT &&
	       !fw_span_equals_string_ignore_case(name, selectors[selector].name) &&
	       !fw_span_equals_string_ignore_case(name, selectors[selector].alias))
		selector++;
	return selector;
}

enum fw_key fw_find_key(enum fw_selector selector, struct fw_span name,
			struct fw_string_buffer *error)
{
	const char *separator = "";

	for (enum fw_key key = 0; key < FW_KEY_COUNT; key++)
		if (keys[key].selector_mask & 1U << selector &&
		    fw_span_equals_string_ignore_case(name, keys[key].name))
			return key;
	fw_append_format(error, "unknown key \"%.*s\"; the keys of %s lines are ", FW_QUOTE(name),
			 selectors[selector].name);
	for (enum fw_key key = 0; key < FW_KEY_COUNT; key++) {
		if (keys[key].selector_mask & 1U << selector) {
			fw_append_format(error, "%s%s", separator, keys[key].name);
			separator = ", ";
		}
	}
	return FW_KEY_COUNT;
}

bool fw_parse_value(enum fw_key key, char *text, struct fw_value *value,
		    struct fw_string_buffer *error)
{
	*value = (struct fw_value){};
	if (keys[key].normalize)
		keys[key].normalize(text);
	if (keys[key].parse(text, value))
		return true;
	fw_append_format(error, "%s is \"%.60s\"; it must be %s", keys[key].name, text,
			 keys[key].expected);
	return false;
}

int fw_compare_uids(const void *left, const void *right)
{
	return FW_COMPARE(*(const uid_t *)left, *(const uid_t *)right);
}
