/*
 * Sets of nodes, as bitmaps over node indexes. A set may borrow its words from an adapter. The
 * operands of a function may differ in size, and a zeroed set is empty.
 */
#ifndef FAIRWAY_CLUSTER_NODE_SET_H
#define FAIRWAY_CLUSTER_NODE_SET_H

#include <stdint.h>

struct fw_node_set {
	uint64_t *words; /* node i is bit i % 64 of word i / 64 */
	uint32_t size;
};

/* The range of words that holds all of a set's members. end_word is exclusive. */
struct fw_node_extent {
	uint32_t first_word;
	uint32_t end_word;
};

/* Returns an empty set for indexes below size. Its words are null if memory is exhausted. */
[[nodiscard]] struct fw_node_set fw_create_node_set(uint32_t size);
void fw_free_node_set(struct fw_node_set *set);

/* These modify set in place, and ignore nodes at or beyond set->size. */
void fw_add_node(struct fw_node_set *set, uint32_t node);
void fw_copy_node_set(struct fw_node_set *set, struct fw_node_set other);
void fw_add_nodes(struct fw_node_set *set, struct fw_node_set other);
void fw_retain_nodes(struct fw_node_set *set, struct fw_node_set other);
void fw_remove_nodes(struct fw_node_set *set, struct fw_node_set other);

bool fw_has_node(struct fw_node_set set, uint32_t node);
bool fw_are_node_sets_equal(struct fw_node_set a, struct fw_node_set b);
bool fw_have_common_node(struct fw_node_set a, struct fw_node_set b);
uint32_t fw_count_node_set(struct fw_node_set set);

/* To test one sparse set against many others, compute its extent once. */
struct fw_node_extent fw_get_node_extent(struct fw_node_set set);
bool fw_have_common_node_within(struct fw_node_set a, struct fw_node_set b,
				struct fw_node_extent extent);

/* Advances *node to the first member at or after it. Returns false if there is none. */
bool fw_find_next_node(struct fw_node_set set, uint32_t *node);

#endif
