/*
 * Reads a Grid Engine script, and writes the copy that sbatch reads. Each function exits on error.
 */
#ifndef FAIRWAY_COMMAND_GRID_ENGINE_SCRIPT_H
#define FAIRWAY_COMMAND_GRID_ENGINE_SCRIPT_H

#include "common/grid_engine/options.h"

/* Reads standard input if path is nullptr. The result has Unix line endings. */
[[nodiscard]] struct fw_span read_script(const char *path);

/*
 * Replaces standard input with a copy of script. In the copy, the directives are plain comments,
 * and the first line sets the variables whose values are known only when the job runs.
 */
void copy_script_to_stdin(struct fw_span script, const struct fw_ge_options *options);

#endif
