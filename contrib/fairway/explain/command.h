/*
 * fairway explain, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_EXPLAIN_COMMAND_H
#define FAIRWAY_COMMAND_EXPLAIN_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand explain_subcommand;

#endif
