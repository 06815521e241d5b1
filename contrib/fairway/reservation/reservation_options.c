#include "contrib/fairway/reservation/reservation_options.h"

#include <errno.h>
#include <string.h>

#include "common/cluster/tres_list.h"
#include "common/util/saturating_math.h"
#include "common/util/string_buffer.h"
#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/output/status.h"

static const struct key_definition {
	const char *name;
	size_t min_length; /* of an abbreviation */
	enum reservation_key key;
	bool accepts_sign; /* += and -= */
} key_definitions[] = {
	{ "Accounts", 1, KEY_ACCOUNTS, true },
	{ "BurstBuffer", 2, KEY_OTHER, false },
	{ "Comment", 3, KEY_OTHER, false },
	{ "CoreCnt", 5, KEY_CORES, false },
	{ "CoreCount", 5, KEY_CORES, false },
	{ "CPUCnt", 5, KEY_CORES, false },
	{ "CPUCount", 5, KEY_CORES, false },
	{ "Duration", 1, KEY_DURATION, true },
	{ "EndTime", 1, KEY_END, false },
	{ "Features", 2, KEY_FEATURES, false },
	{ "Flags", 2, KEY_FLAGS, true },
	{ "Groups", 1, KEY_GROUPS, true },
	{ "Licenses", 2, KEY_LICENSES, false },
	{ "MaxStartDelay", 2, KEY_START_DELAY, false },
	{ "NodeCnt", 5, KEY_NODE_COUNT, false },
	{ "NodeCount", 5, KEY_NODE_COUNT, false },
	{ "Nodes", 5, KEY_NODES, true },
	{ "PartitionName", 1, KEY_PARTITION, false },
	{ "ReservationName", 1, KEY_NAME, false },
	{ "StartTime", 2, KEY_START, false },
	{ "TRES", 1, KEY_TRES, false },
	{ "TRESPerNode", 5, KEY_TRES, false },
	{ "Users", 1, KEY_USERS, true },
	{ "Watts", 1, KEY_OTHER, false },
	{},
};

static bool is_abbreviation(struct fw_span token, const char *name, size_t min_length)
{
	return token.length >= min_length && !strncasecmp(token.start, name, token.length);
}

static const struct key_definition *find_key(struct fw_span token)
{
	FW_SCOPED_BUFFER struct fw_string_buffer key_names = {};

	for (const struct key_definition *definition = key_definitions; definition->name;
	     definition++) {
		if (is_abbreviation(token, definition->name, definition->min_length))
			return definition;
		if (definition == key_definitions || definition[-1].key != definition->key ||
		    definition->key == KEY_OTHER)
			fw_append_format(&key_names, "%s%s", key_names.length ? ", " : "",
					 definition->name);
	}
	exit_with_error(STATUS_BAD_USAGE, "unknown key \"%.*s\"; the keys are %s", FW_QUOTE(token),
			fw_get_string(&key_names));
}

static time_t parse_timestamp(const char *key, char *string)
{
	time_t timestamp;

	errno = 0;
	timestamp = parse_time(string, 0);
	if (errno == ESLURM_INVALID_TIME_VALUE || timestamp <= 0)
		exit_with_error(
			STATUS_BAD_USAGE,
			"%s is \"%.60s\"; it must be a time such as now+1hours or 2030-06-01T08:00",
			key, string);
	return timestamp;
}

static uint32_t parse_minutes(char *string)
{
	int minutes = time_str2mins(string);

	if (minutes < 0 && (uint32_t)minutes != INFINITE)
		exit_with_error(
			STATUS_BAD_USAGE,
			"Duration is \"%.60s\"; it must be minutes, H:M:S, D-H or UNLIMITED",
			string);
	return (uint32_t)minutes;
}

/* Older releases accept a list of counts; returns their sum. */
static uint32_t parse_count(const char *key, const char *string)
{
	const char *rest = string;
	uint64_t total = 0;
	bool is_valid = true;

	for (struct fw_span item; fw_read_list_item(&rest, &item);) {
		uint64_t count = 0;

		is_valid &= fw_parse_tres_count(item, &count);
		total = fw_saturating_add(total, count);
	}
	if (!is_valid || !total || total > INT32_MAX)
		exit_with_error(STATUS_BAD_USAGE,
				"%s is \"%.60s\"; it must be a count such as 16 or 1k", key,
				string);
	return (uint32_t)total;
}

static uint64_t parse_flags(struct option_value value)
{
	const char *rest = value.string;
	uint64_t flags = 0;

	for (struct fw_span item; fw_read_list_item(&rest, &item);) {
		char *name = xstrdup_printf("%s%.*s", value.sign == '-' ? "-" : "",
					    (int)item.length, item.start);
		uint64_t flag = parse_resv_flags(name, "", nullptr);

		if (flag == INFINITE64)
			exit_with_error(STATUS_BAD_USAGE,
					"\"%.60s\" is not one of scontrol's reservation flags",
					name);
		flags |= flag;
		xfree(name);
	}
	return flags;
}

static void parse_value(struct reservation_options *options,
			const struct key_definition *definition, struct option_value value)
{
	if (value.sign && !definition->accepts_sign)
		exit_with_error(STATUS_BAD_USAGE, "%s takes no %c=", definition->name, value.sign);
	if (options->values[definition->key].string &&
	    (definition->key == KEY_ACCOUNTS || definition->key == KEY_GROUPS ||
	     definition->key == KEY_USERS))
		exit_with_error(STATUS_BAD_USAGE, "%s is given twice", definition->name);
	options->values[definition->key] = value;
	if (definition->key == KEY_START)
		options->start = parse_timestamp(definition->name, value.string);
	else if (definition->key == KEY_END)
		options->end = parse_timestamp(definition->name, value.string);
	else if (definition->key == KEY_DURATION)
		options->minutes = parse_minutes(value.string);
	else if (definition->key == KEY_NODE_COUNT)
		options->node_count = parse_count(definition->name, value.string);
	else if (definition->key == KEY_CORES)
		options->core_count = parse_count(definition->name, value.string);
	else if (definition->key == KEY_FLAGS)
		options->flags |= parse_flags(value);
}

static void parse_argument(struct reservation_options *options, char *argument)
{
	struct fw_span key = { argument, strcspn(argument, "=") };
	struct option_value value = { &argument[key.length + 1], 0 };

	if (!argument[key.length]) {
		if (is_abbreviation(key, "Skip", 2))
			options->skips = true;
		else if (!is_abbreviation(key, "reservations", 3))
			exit_with_error(STATUS_BAD_USAGE, "\"%.60s\" is not KEY=VALUE", argument);
		return;
	}
	if (key.length && strchr("+-", argument[key.length - 1]))
		value.sign = argument[--key.length];
	parse_value(options, find_key(key), value);
}

void parse_reservation_options(struct reservation_options *options, char *const *argv, int argc)
{
	silence_slurm_log();
	*options = (struct reservation_options){};
	for (int i = 0; i < argc; i++)
		parse_argument(options, argv[i]);
}
