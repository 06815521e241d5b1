#include "common/util/index_list.h"

#include <ctype.h>

int fw_parse_hex_digit(char character)
{
	if (!isxdigit((unsigned char)character))
		return -1;
	return isdigit((unsigned char)character) ? character - '0' : tolower(character) - 'a' + 10;
}

bool fw_skip_hex_prefix(struct fw_span *text)
{
	return fw_skip_prefix(text, "0x") || fw_skip_prefix(text, "0X");
}

bool fw_split_list_item(struct fw_span item, struct fw_span *value, uint64_t *repeat_count)
{
	*repeat_count = 1;
	return !fw_split_span(&item, '*', value) ||
	       (fw_parse_unsigned(item, UINT32_MAX, repeat_count) && *repeat_count);
}

bool fw_parse_index(struct fw_span text, uint32_t *index)
{
	uint32_t base = fw_skip_hex_prefix(&text) ? 16 : 10;

	*index = 0;
	for (size_t i = 0; i < text.length; i++) {
		uint32_t digit = (uint32_t)fw_parse_hex_digit(text.start[i]);

		if (digit >= base)
			return false;
		*index = (*index * base) + digit;
		if (*index >= FW_INDEX_LIMIT)
			return false;
	}
	return text.length;
}

bool fw_is_index_list(const char *list)
{
	bool has_item = false;

	for (struct fw_span item, value; fw_read_list_item(&list, &item); has_item = true) {
		uint64_t repeat_count;
		uint32_t index;

		if (!fw_split_list_item(item, &value, &repeat_count) ||
		    !fw_parse_index(value, &index))
			return false;
	}
	return has_item;
}
