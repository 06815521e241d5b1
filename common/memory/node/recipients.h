/*
 * Which processes get a soft limit's signal.
 *
 * The default signal goes only to a process that has installed a handler for it on purpose. A
 * signal that the user named goes to the processes that catch or block it, which spares the shell
 * around them and a tee beside them. If there is none, it goes to all.
 *
 * A program gets the signal once. So a launcher that would forward it gets none, nor does a forked
 * worker whose parent gets it. An interactive shell never gets it.
 */
#ifndef FAIRWAY_MEMORY_NODE_RECIPIENTS_H
#define FAIRWAY_MEMORY_NODE_RECIPIENTS_H

#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

constexpr int FW_DEFAULT_SOFT_SIGNAL = SIGUSR1;

/* A signal's bit in the masks of /proc/PID/status. */
#define FW_SIGNAL_BIT(signal) (UINT64_C(1) << ((signal) - 1))

struct fw_process {
	pid_t pid;
	pid_t parent_pid;
	uint64_t caught_mask;
	uint64_t blocked_mask;
	uint64_t ignored_mask;
	bool is_forked;	     /* it has not called exec since its fork */
	char executable[32]; /* the base name */
	int named_signal;    /* --mem-soft-signal of its step, or 0 */
	int signal;	     /* the result: the signal to send, or 0 */
};

/* Sets the signal member of each process, and sorts processes by pid. */
void fw_select_recipients(struct fw_process *processes, size_t count);

#endif
