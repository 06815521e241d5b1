/*
 * fairway preview, for the table of subcommands.
 */
#ifndef FAIRWAY_COMMAND_PREVIEW_COMMAND_H
#define FAIRWAY_COMMAND_PREVIEW_COMMAND_H

#include "contrib/fairway/client/invocation.h"

extern const struct subcommand preview_subcommand;

#endif
