/*
 * The message for a process that a hard limit has killed. Amounts are in bytes.
 */
#ifndef FAIRWAY_MEMORY_NODE_OOM_H
#define FAIRWAY_MEMORY_NODE_OOM_H

#include "common/memory/rule.h"

/* A job or a step on the node. */
struct fw_oom_scope {
	uint64_t allocation;
	uint64_t limit;
	uint64_t peak; /* or 0 where the kernel records none */
};

struct fw_oom {
	const char *victim; /* as "Task 3" */
	const char *node_name;
	uint64_t node_memory; /* the maximum allocation of a job there */
	uint64_t task_peak;   /* or 0 */
	struct fw_oom_scope step;
	struct fw_oom_scope job;
	struct fw_memory request; /* in MiB; the amount is used only per CPU or GPU */
	bool is_default;	  /* the job requested no memory */
};

/*
 * Appends the limit, the peak and a larger request. For a job that request fits the node, and for a
 * step it fits the job. If no larger one fits, none is suggested.
 */
void fw_format_oom(struct fw_string_buffer *message, const struct fw_oom *oom);

#endif
