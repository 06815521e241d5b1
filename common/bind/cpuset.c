#include "common/bind/cpuset.h"

#include <stdlib.h>

#include "common/util/index_list.h"

static void *require_allocation(void *memory)
{
	if (!memory)
		abort();
	return memory;
}

void *fw_allocate_array(size_t count, size_t element_size)
{
	return require_allocation(calloc(count ?: 1, element_size));
}

hwloc_bitmap_t fw_create_set(void)
{
	return require_allocation(hwloc_bitmap_alloc());
}

hwloc_bitmap_t fw_copy_set(hwloc_const_bitmap_t set)
{
	return require_allocation(hwloc_bitmap_dup(set));
}

hwloc_bitmap_t fw_create_set_from_bits(uint64_t bits)
{
	hwloc_bitmap_t set = fw_create_set();

	for (; bits; bits &= bits - 1)
		hwloc_bitmap_set(set, (unsigned)__builtin_ctzll(bits));
	return set;
}

hwloc_bitmap_t *fw_create_sets(uint32_t count)
{
	hwloc_bitmap_t *sets = fw_allocate_array((size_t)count + 1, sizeof(hwloc_bitmap_t));

	for (uint32_t i = 0; i < count; i++)
		sets[i] = fw_create_set();
	return sets;
}

void fw_free_array(void *array_address)
{
	void **array = array_address;

	free(*array);
	*array = nullptr;
}

void fw_free_set(hwloc_bitmap_t *set)
{
	hwloc_bitmap_free(*set);
	*set = nullptr;
}

void fw_free_sets(hwloc_bitmap_t **sets)
{
	for (hwloc_bitmap_t *set = *sets; set && *set; set++)
		hwloc_bitmap_free(*set);
	fw_free_array(sets);
}

struct fw_range_list fw_format_ranges(hwloc_const_bitmap_t set)
{
	struct fw_range_list list = { "none" };
	size_t size = sizeof(list.chars) - strlen("...");

	if (!hwloc_bitmap_iszero(set) &&
	    hwloc_bitmap_list_snprintf(list.chars, size, set) >= (int)size)
		memcpy(&list.chars[size - 1], "...", sizeof("..."));
	return list;
}

/* hwloc's parser accepts open ranges, and allocates for any index. */
hwloc_bitmap_t fw_parse_ranges(const char *ranges)
{
	hwloc_bitmap_t set = fw_create_set();

	for (struct fw_span range, start; fw_read_list_item(&ranges, &range);) {
		uint32_t first;
		uint32_t last;

		if (!fw_split_span(&range, '-', &start))
			range = start;
		if (!fw_parse_index(start, &first) || !fw_parse_index(range, &last) ||
		    last < first) {
			hwloc_bitmap_zero(set);
			break;
		}
		hwloc_bitmap_set_range(set, first, (int)last);
	}
	return set;
}

static bool parse_mask(struct fw_span text, hwloc_bitmap_t set)
{
	(void)fw_skip_hex_prefix(&text);
	hwloc_bitmap_zero(set);
	for (size_t position = 0; position < text.length; position++) {
		int digit = fw_parse_hex_digit(text.start[text.length - 1 - position]);

		if (digit < 0 || (digit && position >= FW_INDEX_LIMIT / 4))
			return false;
		for (unsigned bit = 0; digit; bit++, digit >>= 1)
			if (digit & 1)
				hwloc_bitmap_set(set, (4 * (unsigned)position) + bit);
	}
	return text.length;
}

static bool parse_member(struct fw_span text, hwloc_bitmap_t set)
{
	uint32_t index;

	return fw_parse_index(text, &index) && !hwloc_bitmap_only(set, index);
}

bool fw_parse_set_list(struct fw_set_list list, uint32_t count, hwloc_bitmap_t *sets,
		       hwloc_bitmap_t listed, struct fw_string_buffer *error)
{
	FW_SCOPED_SET hwloc_bitmap_t set = fw_create_set();
	uint32_t assigned_count = 0;

	hwloc_bitmap_zero(listed);
	for (struct fw_span item, value; fw_read_list_item(&list.text, &item);) {
		uint64_t repeat_count;

		if (!fw_split_list_item(item, &value, &repeat_count) ||
		    !(list.has_masks ? parse_mask : parse_member)(value, set)) {
			fw_append_sentence(error, "\"%.*s\" is not a %s below %u.", FW_QUOTE(item),
					   list.has_masks ? "hexadecimal mask of numbers"
							  : "number",
					   FW_INDEX_LIMIT);
			return false;
		}
		hwloc_bitmap_or(listed, listed, set);
		for (; repeat_count && assigned_count < count; repeat_count--)
			hwloc_bitmap_copy(sets[assigned_count++], set);
	}
	if (!assigned_count) {
		fw_append_sentence(error, "The list is empty.");
		return false;
	}
	for (uint32_t i = assigned_count; i < count; i++)
		hwloc_bitmap_copy(sets[i], sets[i - assigned_count]);
	return true;
}
