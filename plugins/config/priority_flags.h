/*
 * Parses PriorityFlags strictly. Slurm itself searches the value for each flag as a substring, and
 * silently ignores the rest.
 */
#ifndef FAIRWAY_CONFIG_PRIORITY_FLAGS_H
#define FAIRWAY_CONFIG_PRIORITY_FLAGS_H

#include "common/util/diagnostics.h"

/* Returns the PRIORITY_FLAGS_ bits of list, and reports each unknown or conflicting item. */
uint16_t parse_priority_flags(const char *list, struct fw_reporter reporter);

#endif
