/*
 * The command's exit statuses, and the functions that exit with one. The process is short-lived,
 * so it frees nothing that it loads from Slurm.
 */
#ifndef FAIRWAY_COMMAND_OUTPUT_STATUS_H
#define FAIRWAY_COMMAND_OUTPUT_STATUS_H

#include <stdint.h>

enum exit_status : uint8_t {
	STATUS_OK,
	STATUS_WARNINGS,
	STATUS_ERRORS,
	STATUS_BAD_USAGE,
	STATUS_UNAVAILABLE, /* a request to Slurm, a system call or a write to stdout failed */
};

/* Prints the message to stderr as one line, and exits with status. */
[[noreturn, gnu::format(printf, 2, 3)]] void exit_with_error(enum exit_status status,
							     const char *format, ...);

/* Exits with STATUS_UNAVAILABLE instead if stdout cannot be written. */
[[noreturn]] void flush_and_exit(enum exit_status status);

#endif
