/*
 * Slurm's node lists, such as gpu[01-16,20],r[1-4]n[1-8], counted and matched without expansion.
 */
#ifndef FAIRWAY_CONFIG_NODE_LIST_H
#define FAIRWAY_CONFIG_NODE_LIST_H

#include <stdint.h>

/* Returns the number of names, saturated at UINT64_MAX, or 0 if list is empty or malformed. */
uint64_t fw_count_node_names(const char *list);

/* Ignores case. list must be well formed, and its number of names bounds the running time. */
bool fw_node_list_contains(const char *list, const char *name);

#endif
