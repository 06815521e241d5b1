/*
 * The valid lines of fairway.conf, merged by selector and indexed by name.
 *
 * The entries form a tree whose edges are in one hash table. The line "Partition=a,b QOS=c" is
 * stored twice: in a child c of the entry a, and in a child c of the entry b. A path always runs
 * from partition to account to QOS. Look-ups do not write, so threads can share an index.
 */
#ifndef FAIRWAY_CONFIG_INDEX_H
#define FAIRWAY_CONFIG_INDEX_H

#include "common/config/line.h"
#include "common/config/settings.h"

/* allocate returns zeroed memory and does not fail. Its owner frees all of it with the index. */
struct fw_allocator {
	void *(*allocate)(void *context, size_t size);
	void *context;
};

/* The namespaces that are not an enum fw_selector. */
enum {
	FW_NAMESPACE_USER = FW_SELECTOR_COUNT,
	FW_NAMESPACE_PARTITION_REFERENCE,
};

/* Only the names of reservations and users are sensitive to case. */
struct fw_name {
	struct fw_span text;
	unsigned namespace_id;
	uint32_t hash;
};

struct fw_entry {
	struct fw_name name;
	const struct fw_entry *parent;
	struct fw_entry *next_in_bucket;
	/* By namespace: struct fw_settings for a selector. nullptr if nothing is stored here. */
	void *data;
	bool has_children;
};

struct fw_location {
	const char *path;
	size_t line_number; /* 0 for the file as a whole */
};

/* The first use of a partition's name, in a selector or in RouteTo. */
struct fw_partition_reference {
	const char *name; /* in lower case */
	struct fw_location location;
	struct fw_partition_reference *next;
};

/* A Node line that sets GpuNuma. */
struct fw_node_line {
	const char *nodes;
	const char *gpu_numa;
	const struct fw_node_line *previous;
};

/* All zeros is an empty index. */
struct fw_config_index {
	struct fw_entry **buckets;
	struct fw_settings *defaults[FW_SELECTOR_COUNT]; /* each may be nullptr */
	const struct fw_node_line *last_node_line;
	struct fw_partition_reference *first_partition;
	struct fw_partition_reference *last_partition;
	size_t line_count;
	bool has_selector[FW_SELECTOR_COUNT];
	bool has_routes;
	bool has_default_soft_limit;
	bool has_account_soft_limit; /* an Account line has DefMemSoft, even as none */
};

struct fw_name fw_hash_name(unsigned namespace_id, struct fw_span text);
bool fw_names_are_equal(const struct fw_name *left, const struct fw_name *right);

/* parent is nullptr for the top level. Returns nullptr if there is no such entry. */
const struct fw_entry *fw_find_entry(const struct fw_config_index *index,
				     const struct fw_entry *parent, const struct fw_name *name);

/* Creates the entry if it is missing. It borrows the name's text. */
[[nodiscard]] struct fw_entry *fw_insert_entry(struct fw_config_index *index,
					       struct fw_allocator allocator,
					       struct fw_entry *parent, struct fw_name name);

/* Takes time and memory in proportion to line->combination_count, and borrows the line's text. */
void fw_index_line(struct fw_config_index *index, struct fw_allocator allocator,
		   const struct fw_config_line *line, struct fw_location location);

#endif
