/*
 * fairway check, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_CHECK_COMMAND_H
#define FAIRWAY_COMMAND_CHECK_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand check_subcommand;

#endif
