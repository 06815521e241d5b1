/*
 * Parses a comma-separated list of plugins in slurm.conf, such as TaskPlugin. An item may have a
 * type prefix: task/cgroup and cgroup both have the name cgroup.
 */
#ifndef FAIRWAY_COMMAND_CHECK_PLUGIN_LIST_H
#define FAIRWAY_COMMAND_CHECK_PLUGIN_LIST_H

#include "common/util/span.h"

/* Sets name to the first item and advances list past it. Returns false at the end. */
[[nodiscard]] bool consume_plugin_name(const char **list, struct fw_span *name);

bool has_plugin(const char *list, const char *name);

#endif
