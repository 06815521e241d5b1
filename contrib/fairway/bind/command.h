/*
 * fairway bind, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_BIND_COMMAND_H
#define FAIRWAY_COMMAND_BIND_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand bind_subcommand;

#endif
