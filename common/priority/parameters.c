#include "common/priority/parameters.h"

#include <string.h>

#include "common/util/span.h"

/* A key whose value is an integer, stored in a uint32_t member of struct fw_priority_parameters. */
static const struct key {
	const char *name;
	size_t offset;
	uint32_t min;
	uint32_t max;
} keys[] = {
	{ "calc_seconds", offsetof(struct fw_priority_parameters, calc_seconds), 1, 86400 },
};

static constexpr size_t KEY_COUNT = sizeof(keys) / sizeof(keys[0]);

static const struct key *find_key(struct fw_span name, struct fw_string_buffer *error)
{
	for (size_t i = 0; i < KEY_COUNT; i++)
		if (fw_span_equals_string_ignore_case(name, keys[i].name))
			return &keys[i];
	fw_append_format(error, "unknown key \"%.*s\"; the valid %s", FW_QUOTE(name),
			 KEY_COUNT == 1 ? "key is" : "keys are");
	for (size_t i = 0; i < KEY_COUNT; i++)
		fw_append_format(error, "%s %s", i ? "," : "", keys[i].name);
	return nullptr;
}

static bool parse_item(struct fw_span item, struct fw_priority_parameters *parameters,
		       struct fw_string_buffer *error)
{
	const char *end = item.start + item.length;
	const char *equals = memchr(item.start, '=', item.length);
	const struct key *key = find_key(fw_make_trimmed_span(item.start, equals ?: end), error);
	struct fw_span value = fw_make_trimmed_span(equals ? equals + 1 : end, end);
	uint64_t number;

	if (!key)
		return false;
	if (!fw_parse_unsigned(value, key->max, &number) || number < key->min) {
		fw_append_format(error, "%s is \"%.*s\"; it must be a whole number from %u to %u",
				 key->name, FW_QUOTE(value), key->min, key->max);
		return false;
	}
	memcpy((char *)parameters + key->offset, &(uint32_t){ (uint32_t)number }, sizeof(uint32_t));
	return true;
}

bool fw_parse_priority_parameters(const char *list, struct fw_priority_parameters *parameters,
				  struct fw_string_buffer *error)
{
	bool is_valid = true;

	*parameters = (struct fw_priority_parameters){};
	for (struct fw_span item; fw_read_list_item(&list, &item);) {
		FW_SCOPED_BUFFER struct fw_string_buffer discarded_error = {};

		is_valid &= parse_item(item, parameters, is_valid ? error : &discarded_error);
	}
	return is_valid;
}
