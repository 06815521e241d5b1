/*
 * An amount of memory, and the rule that fairway.conf sets for such amounts. All sizes are in MiB.
 */
#ifndef FAIRWAY_MEMORY_RULE_H
#define FAIRWAY_MEMORY_RULE_H

#include "common/memory/soft_limit.h"
#include "common/util/enforcement.h"

enum fw_memory_scope : uint8_t {
	FW_PER_NODE,
	FW_PER_CPU,
	FW_PER_GPU,
	FW_PER_COUNT
};

/* An amount of 0 means all the memory of each node. */
struct fw_memory {
	uint64_t amount;
	enum fw_memory_scope per;
};

/* The values of ZeroMem, which decides on a request for 0. */
enum fw_zero_memory_policy : uint8_t {
	FW_ZERO_NEEDS_WHOLE_NODES,
	FW_ZERO_IS_ALLOWED,
	FW_ZERO_IS_REFUSED,
	FW_ZERO_IS_DEFAULT,
};

/* Unless MinMemPerNode is set, a request for less on a node is assumed to lack its unit. */
constexpr uint64_t FW_BUILTIN_MIN_MEMORY = 20;

constexpr size_t FW_MAX_ROUTES = 8;

/* A job that requires more than threshold on a node is routed to partition. */
struct fw_route {
	uint64_t threshold;
	const char *partition;
};

/* The rule for one job in one partition. A size of 0 sets no default or limit. */
struct fw_memory_rule {
	struct fw_memory default_memory; /* per node or per CPU */
	uint64_t default_memory_per_gpu;
	uint64_t min_memory[FW_PER_COUNT];
	uint64_t max_memory[FW_PER_COUNT];
	struct fw_route routes[FW_MAX_ROUTES]; /* by ascending threshold */
	size_t route_count;
	struct fw_node_soft_limit default_soft_limit;
	enum fw_zero_memory_policy zero_policy;
	bool is_required;
	bool has_builtin_minimum; /* min_memory[FW_PER_NODE] is FW_BUILTIN_MIN_MEMORY */
	struct fw_enforcement enforcement;
};

#endif
