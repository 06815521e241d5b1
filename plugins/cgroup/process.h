/*
 * The state of a process, from /proc.
 */
#ifndef FAIRWAY_CGROUP_PROCESS_H
#define FAIRWAY_CGROUP_PROCESS_H

#include "common/memory/node/recipients.h"

/* Fills process, except for its signals to send, and its real uid. False with errno on failure. */
[[nodiscard]] bool read_process(pid_t pid, struct fw_process *process, uid_t *uid);

/* True from the start of the process's exit, which precedes its zombie state. */
bool is_process_exiting(pid_t pid);

/* Returns the kernel's path for the memory controller, to xfree, or nullptr on failure. */
[[nodiscard]] char *read_process_cgroup(pid_t pid, bool is_v2);

#endif
