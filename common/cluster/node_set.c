#include "common/cluster/node_set.h"

#include <stdlib.h>
#include <string.h>

static uint32_t count_words(struct fw_node_set set)
{
	return (set.size + 63) / 64;
}

/* Masks the bits beyond set.size, which a borrowed set may have. */
static uint64_t get_word(struct fw_node_set set, uint32_t index)
{
	if (index < set.size / 64)
		return set.words[index];
	return index < count_words(set) ? set.words[index] & ((UINT64_C(1) << set.size % 64) - 1)
					: 0;
}

struct fw_node_set fw_create_node_set(uint32_t size)
{
	uint64_t *words = calloc((size / 64) + 1, sizeof(*words));

	return (struct fw_node_set){ words, words ? size : 0 };
}

void fw_free_node_set(struct fw_node_set *set)
{
	free(set->words);
	*set = (struct fw_node_set){};
}

void fw_add_node(struct fw_node_set *set, uint32_t node)
{
	if (node < set->size)
		set->words[node / 64] |= UINT64_C(1) << node % 64;
}

void fw_copy_node_set(struct fw_node_set *set, struct fw_node_set other)
{
	for (uint32_t i = 0; i < count_words(*set); i++)
		set->words[i] = get_word(other, i);
}

void fw_add_nodes(struct fw_node_set *set, struct fw_node_set other)
{
	for (uint32_t i = 0; i < count_words(*set); i++)
		set->words[i] |= get_word(other, i);
}

void fw_retain_nodes(struct fw_node_set *set, struct fw_node_set other)
{
	for (uint32_t i = 0; i < count_words(*set); i++)
		set->words[i] &= get_word(other, i);
}

void fw_remove_nodes(struct fw_node_set *set, struct fw_node_set other)
{
	for (uint32_t i = 0; i < count_words(*set); i++)
		set->words[i] &= ~get_word(other, i);
}

bool fw_has_node(struct fw_node_set set, uint32_t node)
{
	return (get_word(set, node / 64) >> node % 64) & 1;
}

bool fw_are_node_sets_equal(struct fw_node_set a, struct fw_node_set b)
{
	uint32_t whole_words = a.size / 64;

	return a.size == b.size && get_word(a, whole_words) == get_word(b, whole_words) &&
	       (!whole_words || !memcmp(a.words, b.words, whole_words * sizeof(*a.words)));
}

struct fw_node_extent fw_get_node_extent(struct fw_node_set set)
{
	struct fw_node_extent extent = { 0, count_words(set) };

	while (extent.end_word && !get_word(set, extent.end_word - 1))
		extent.end_word--;
	while (extent.first_word < extent.end_word && !get_word(set, extent.first_word))
		extent.first_word++;
	return extent;
}

bool fw_have_common_node_within(struct fw_node_set a, struct fw_node_set b,
				struct fw_node_extent extent)
{
	uint32_t whole_words = (a.size < b.size ? a.size : b.size) / 64;
	uint64_t common_bits = get_word(a, whole_words) & get_word(b, whole_words);

	for (uint32_t i = extent.first_word; !common_bits && i < extent.end_word && i < whole_words;
	     i++)
		common_bits = a.words[i] & b.words[i];
	return common_bits;
}

bool fw_have_common_node(struct fw_node_set a, struct fw_node_set b)
{
	return fw_have_common_node_within(a, b, (struct fw_node_extent){ 0, UINT32_MAX });
}

uint32_t fw_count_node_set(struct fw_node_set set)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < count_words(set); i++)
		count += (uint32_t)__builtin_popcountll(get_word(set, i));
	return count;
}

bool fw_find_next_node(struct fw_node_set set, uint32_t *node)
{
	uint64_t mask = UINT64_MAX << *node % 64;

	for (uint32_t i = *node / 64; i < count_words(set); i++, mask = UINT64_MAX) {
		if (get_word(set, i) & mask) {
			*node = (i * 64) + (uint32_t)__builtin_ctzll(get_word(set, i) & mask);
			return true;
		}
	}
	return false;
}
