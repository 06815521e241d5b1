/*
 * The binding options of a step on one node.
 */
#ifndef FAIRWAY_BIND_REQUEST_H
#define FAIRWAY_BIND_REQUEST_H

#include "common/bind/memory.h"

/* The values of --cpu-bind that specify each task's CPUs. */
enum fw_bind_mode : uint8_t {
	FW_BIND_NO_MODE,
	FW_BIND_NONE,
	FW_BIND_RANK,
	FW_BIND_MAP_CPU,
	FW_BIND_MASK_CPU,
	FW_BIND_RANK_LDOM,
	FW_BIND_MAP_LDOM,
	FW_BIND_MASK_LDOM
};

/* The values that specify what a task's CPUs are rounded up to. */
enum fw_bind_unit : uint8_t {
	FW_BIND_NO_UNIT,
	FW_BIND_THREADS,
	FW_BIND_CORES,
	FW_BIND_SOCKETS,
	FW_BIND_LDOMS
};

/* The second part of --distribution. */
enum fw_bind_order : uint8_t {
	FW_BIND_CYCLIC,
	FW_BIND_FULL_CYCLIC,
	FW_BIND_BLOCK
};

struct fw_bind_request {
	uint32_t task_count;
	uint32_t cpus_per_task;
	enum fw_bind_mode mode;
	const char *list;
	bool is_nested;	     /* srun has the environment of another step, and perhaps its binding */
	bool is_interactive; /* --pty */
	bool needs_mask;     /* even if it is unbound and has the whole node */
	enum fw_bind_unit unit;
	enum fw_bind_unit autobind;
	enum fw_bind_order order;
	bool has_order;
	enum fw_memory_mode memory_mode;
	uint32_t threads_per_core; /* these three are 0 where they are not specified */
	uint32_t tasks_per_core;
	uint32_t tasks_per_socket;
	bool overcommits;
	bool has_core_spec; /* or a thread spec */
	uint32_t spec_thread_count;
};

#endif
