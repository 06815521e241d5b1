/*
 * fairway qsub, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_GRID_ENGINE_COMMAND_H
#define FAIRWAY_COMMAND_GRID_ENGINE_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand qsub_subcommand;

#endif
