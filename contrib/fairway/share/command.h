/*
 * fairway share, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_SHARE_COMMAND_H
#define FAIRWAY_COMMAND_SHARE_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand share_subcommand;

#endif
