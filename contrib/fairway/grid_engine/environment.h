/*
 * Builds the environment that Grid Engine would give a job, for sbatch to export.
 */
#ifndef FAIRWAY_COMMAND_GRID_ENGINE_ENVIRONMENT_H
#define FAIRWAY_COMMAND_GRID_ENGINE_ENVIRONMENT_H

#include "common/grid_engine/translation.h"

/* Returns an array for execve. It includes the soft limits, so that they need no SPANK plugin. */
[[nodiscard]] char **build_job_environment(const struct fw_ge_options *options,
					   const struct fw_ge_translation *translation,
					   const char *job_name, const char *submit_directory);

#endif
