/*
 * The memory controller's files, through libcgroup, on cgroup v1 and v2. Nothing here logs, and a
 * function that fails sets errno.
 */
#ifndef FAIRWAY_CGROUP_MEMORY_CONTROLLER_H
#define FAIRWAY_CGROUP_MEMORY_CONTROLLER_H

#include <sys/types.h>

#include "common/memory/node/threshold.h"

struct memory_controller {
	bool is_v2;
	char *mount_point; /* nullptr until the first resolve_cgroup */
};

struct memory_cgroup {
	const struct memory_controller *controller;
	char *path; /* below the mount point */
};

typedef void process_visitor(pid_t pid, struct memory_cgroup cgroup, void *context);

void init_memory_controller(struct memory_controller *controller);

/* Invalidates every memory_cgroup of controller. */
void free_memory_controller(struct memory_controller *controller);

/* kernel_path is from /proc/PID/cgroup. The result's path is to xfree, or nullptr on failure. */
[[nodiscard]] struct memory_cgroup resolve_cgroup(struct memory_controller *controller,
						  const char *kernel_path);

/*
 * If the cgroup's RAM and swap add up to at most safe_level, memory.stat is not read and all of the
 * RAM counts as resident. *has_statistics is set to whether it was read.
 */
[[nodiscard]] bool read_memory_usage(struct memory_cgroup cgroup, uint64_t safe_level,
				     struct fw_memory_usage *usage, bool *has_statistics);

/* These return 0 if cgroup.path is nullptr or the kernel has no such counter. */
uint64_t read_peak_memory(struct memory_cgroup cgroup);
uint64_t read_oom_kill_count(struct memory_cgroup cgroup);

/* Returns a close-on-exec descriptor, or -1. */
[[nodiscard]] int open_cgroup_file(struct memory_cgroup cgroup, const char *name, int flags);

/* A number in an extended attribute of the cgroup. One that is not set reads as 0. */
uint64_t read_cgroup_xattr(struct memory_cgroup cgroup, const char *name);
bool write_cgroup_xattr(struct memory_cgroup cgroup, const char *name, uint64_t value);

/* Visits the processes of cgroup and of its descendants, with the cgroup that each is in. */
[[nodiscard]] bool visit_cgroup_processes(struct memory_cgroup cgroup, process_visitor *visit,
					  void *context);

#endif
