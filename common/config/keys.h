/*
 * The selectors and keys of fairway.conf, and the values that each key accepts.
 */
#ifndef FAIRWAY_CONFIG_KEYS_H
#define FAIRWAY_CONFIG_KEYS_H

#include <sys/types.h>

#include "common/memory/soft_limit.h"

constexpr size_t FW_MAX_MESSAGE_BYTES = 200;

/* What a line applies to. The first three can be combined, and take the memory keys. */
enum fw_selector : uint8_t {
	FW_SELECTOR_PARTITION,
	FW_SELECTOR_ACCOUNT,
	FW_SELECTOR_QOS,
	FW_SELECTOR_RESERVATION,
	FW_SELECTOR_GRID_ENGINE,
	FW_SELECTOR_NODE,
	FW_SELECTOR_COUNT
};

/* Keys that differ only in Node, CPU and GPU are in the order of enum fw_memory_scope. */
enum fw_key : uint8_t {
	FW_KEY_ACTION,
	FW_KEY_MESSAGE,
	FW_KEY_ALLOW_QOS,
	FW_KEY_MAX_NODES,
	FW_KEY_MAX_TIME,
	FW_KEY_DEFAULT_PER_NODE,
	FW_KEY_DEFAULT_PER_CPU,
	FW_KEY_DEFAULT_PER_GPU,
	FW_KEY_MIN_PER_NODE,
	FW_KEY_MIN_PER_CPU,
	FW_KEY_MIN_PER_GPU,
	FW_KEY_MAX_PER_NODE,
	FW_KEY_MAX_PER_CPU,
	FW_KEY_MAX_PER_GPU,
	FW_KEY_DEFAULT_SOFT,
	FW_KEY_ZERO,
	FW_KEY_REQUIRE,
	FW_KEY_ROUTE_ABOVE,
	FW_KEY_ROUTE_TO,
	FW_KEY_EXEMPT_USERS,
	FW_KEY_HEADROOM,
	FW_KEY_MPI,
	FW_KEY_THREADED,
	FW_KEY_SBATCH,
	FW_KEY_GPU_NUMA,
	FW_KEY_COUNT
};

/* UNLIMITED, ALL and none are all zeros, and still replace an inherited value. */
struct fw_value {
	uint64_t number; /* for a keyword, its index; for ExemptUsers, the length of uids */
	const char *text;
	const uid_t *uids; /* ascending */
	struct fw_node_soft_limit soft;
};

static inline bool fw_is_memory_selector(enum fw_selector selector)
{
	return selector <= FW_SELECTOR_QOS;
}

const char *fw_get_selector_name(enum fw_selector selector);

/* Also accepts slurm.conf's spellings. Returns FW_SELECTOR_COUNT for an unknown name. */
enum fw_selector fw_find_selector(struct fw_span name);

/* Returns FW_KEY_COUNT, with error, unless a line that starts with selector has such a key. */
[[nodiscard]] enum fw_key fw_find_key(enum fw_selector selector, struct fw_span name,
				      struct fw_string_buffer *error);

/* value borrows text, which is normalized in place. Returns false, with error, if it is invalid. */
[[nodiscard]] bool fw_parse_value(enum fw_key key, char *text, struct fw_value *value,
				  struct fw_string_buffer *error);

/* Orders two uid_t, for qsort and bsearch. */
int fw_compare_uids(const void *left, const void *right);

#endif
