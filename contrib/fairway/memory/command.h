/*
 * fairway memory, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_MEMORY_COMMAND_H
#define FAIRWAY_COMMAND_MEMORY_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand memory_subcommand;

#endif
