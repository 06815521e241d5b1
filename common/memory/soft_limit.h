/*
 * Soft limits on memory usage, in MiB. Exceeding one raises a signal and has no other effect.
 */
#ifndef FAIRWAY_MEMORY_SOFT_LIMIT_H
#define FAIRWAY_MEMORY_SOFT_LIMIT_H

#include "common/util/memory_size.h"
#include "common/util/value_format.h"

/* The job's limit on each node: a size, a percentage of the hard limit, or neither. */
struct fw_node_soft_limit {
	uint64_t size;
	uint32_t percent;
};

/* 0 is no limit. */
struct fw_soft_limits {
	struct fw_node_soft_limit node;
	uint64_t task;
};

#define FW_NODE_SOFT_LIMIT_SYNTAX "a size such as 3G, or a whole percentage from 1% to 99%"

/* Parses a size as fw_parse_mib does, a percentage from 1% to 99%, or "none". */
bool fw_parse_node_soft_limit(struct fw_span text, struct fw_node_soft_limit *soft);

/* The inverse of fw_parse_node_soft_limit. */
struct fw_short_string fw_format_node_soft_limit(struct fw_node_soft_limit soft);

/* Returns the soft limit in MiB for this hard_limit, or 0 if there is none. */
uint64_t fw_resolve_node_soft_limit(struct fw_node_soft_limit soft, uint64_t hard_limit);

static inline bool fw_has_soft_limit(struct fw_soft_limits soft)
{
	return soft.node.size || soft.node.percent || soft.task;
}

#endif
