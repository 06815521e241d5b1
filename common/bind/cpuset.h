/*
 * Sets of CPU, NUMA node or GPU indexes, as hwloc bitmaps, and their allocation.
 *
 * Binding runs in slurmd, slurmstepd and the command, where Slurm's allocator aborts if memory is
 * exhausted. These functions do the same, and never return nullptr.
 */
#ifndef FAIRWAY_BIND_CPUSET_H
#define FAIRWAY_BIND_CPUSET_H

#include <hwloc.h>

#include "common/util/string_buffer.h"

/* Attributes that free a local variable when it goes out of scope. */
#define FW_SCOPED_SET [[gnu::cleanup(fw_free_set)]]
#define FW_SCOPED_SETS [[gnu::cleanup(fw_free_sets)]]
#define FW_SCOPED_ARRAY [[gnu::cleanup(fw_free_array)]]

/* Declares index, and runs a statement for each member of set in ascending order. */
#define FW_FOR_EACH_INDEX(index, set)                                                              \
	for (uint32_t index = (uint32_t)hwloc_bitmap_first(set); (index) != UINT32_MAX;            \
	     (index) = (uint32_t)hwloc_bitmap_next(set, (int)(index)))

/* The array is zeroed. */
[[nodiscard, gnu::returns_nonnull]] void *fw_allocate_array(size_t count, size_t element_size);

[[nodiscard, gnu::returns_nonnull]] hwloc_bitmap_t fw_create_set(void);
[[nodiscard]] hwloc_bitmap_t fw_copy_set(hwloc_const_bitmap_t set);
[[nodiscard]] hwloc_bitmap_t fw_create_set_from_bits(uint64_t bits);

/* Returns count empty sets, followed by a nullptr. */
[[nodiscard]] hwloc_bitmap_t *fw_create_sets(uint32_t count);

/* Each takes the address of a pointer, which may be nullptr, and resets the pointer. */
void fw_free_array(void *array_address);
void fw_free_set(hwloc_bitmap_t *set);
void fw_free_sets(hwloc_bitmap_t **sets);

static inline uint32_t fw_count_members(hwloc_const_bitmap_t set)
{
	return (uint32_t)hwloc_bitmap_weight(set);
}

/* Returns the largest member plus one, or 0 for an empty set. */
static inline uint32_t fw_get_set_end(hwloc_const_bitmap_t set)
{
	return (uint32_t)(hwloc_bitmap_last(set) + 1);
}

/* Use a returned one within the same expression: fw_format_ranges(set).chars */
struct fw_range_list {
	char chars[600];
};

/* Returns ranges such as 0-3,8-11, or "none". A list that does not fit ends in "...". */
struct fw_range_list fw_format_ranges(hwloc_const_bitmap_t set);

/* The reverse. The set is empty if ranges is nullptr or malformed. */
[[nodiscard]] hwloc_bitmap_t fw_parse_ranges(const char *ranges);

/* A list as in map_cpu:0,2*3 or, with has_masks, as in mask_cpu:0xF,0xF0. */
struct fw_set_list {
	const char *text;
	bool has_masks;
};

/*
 * Assigns the list's items to the first count elements of sets, and repeats the list if it is
 * shorter. Stores the union of all items in listed. Returns false, with the cause in error, if the
 * list is empty or malformed.
 */
[[nodiscard]] bool fw_parse_set_list(struct fw_set_list list, uint32_t count, hwloc_bitmap_t *sets,
				     hwloc_bitmap_t listed, struct fw_string_buffer *error);

#endif
