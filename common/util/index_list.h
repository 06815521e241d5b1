/*
 * Parses lists of CPU, NUMA node or GPU indexes, as in map_cpu:0,2*3, where *3 repeats an item. It
 * does not use hwloc, so that the filters can validate fairway.conf without it.
 */
#ifndef FAIRWAY_UTIL_INDEX_LIST_H
#define FAIRWAY_UTIL_INDEX_LIST_H

#include "common/util/span.h"

/* Every index is below this limit. Slurm stores a CPU's index in 16 bits. */
constexpr uint32_t FW_INDEX_LIMIT = 65536;

/* Returns the value of a hexadecimal digit, or -1. */
int fw_parse_hex_digit(char character);

/* Removes a leading 0x or 0X from text. Returns whether there was one. */
bool fw_skip_hex_prefix(struct fw_span *text);

/* Splits VALUE or VALUE*COUNT. Returns false unless COUNT is a positive number. */
bool fw_split_list_item(struct fw_span item, struct fw_span *value, uint64_t *repeat_count);

/* Parses a decimal index, or a hexadecimal one after 0x. */
bool fw_parse_index(struct fw_span text, uint32_t *index);

/* Returns whether list has at least one item, and each is INDEX or INDEX*COUNT. */
bool fw_is_index_list(const char *list);

#endif
