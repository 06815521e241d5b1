/*
 * fairway reservation, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_RESERVATION_COMMAND_H
#define FAIRWAY_COMMAND_RESERVATION_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand reservation_subcommand;

#endif
