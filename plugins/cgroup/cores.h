/*
 * ConstrainCores: the job's and the step's cpusets. Slurm has already excluded specialized cores
 * from the allocation.
 */
#ifndef FAIRWAY_CGROUP_CORES_H
#define FAIRWAY_CGROUP_CORES_H

#include "plugins/compat/node.h"

/* Returns false after logging the cause. */
[[nodiscard]] bool apply_core_constraints(stepd_step_rec_t *step);

#endif
