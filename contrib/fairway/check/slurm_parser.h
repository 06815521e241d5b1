/*
 * Turns the errors that one of Slurm's configuration parsers logs into diagnostics.
 */
#ifndef FAIRWAY_COMMAND_CHECK_SLURM_PARSER_H
#define FAIRWAY_COMMAND_CHECK_SLURM_PARSER_H

#include "common/util/diagnostics.h"

/*
 * Calls parse in a child process, because it may exit, and reports each error that it logs with
 * kind, followed by the sentence fix. Returns whether parse is safe to call in this process.
 */
[[nodiscard]] bool check_with_slurm_parser(struct fw_reporter reporter, const char *kind,
					   void (*parse)(void), const char *fix);

#endif
