/*
 * Isolates a library call that may crash or exit on invalid input.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_CHILD_PROCESS_H
#define FAIRWAY_COMMAND_CLIENT_CHILD_PROCESS_H

#include <stdio.h>

struct child_result {
	bool is_successful; /* the child exited with status 0, as it does if the function returns */
	FILE *log;	    /* what it wrote to stderr, from the start; the caller closes it */
};

/*
 * Calls function(context) in a child process, and waits for it. A crash leaves no core file. Exits
 * with STATUS_UNAVAILABLE if the child cannot be started.
 */
[[nodiscard]] struct child_result run_in_child(void (*function)(void *context), void *context);

#endif
