/*
 * ConstrainDevices: a job, a step and a task may each open only the GRES files that are
 * allocated to it. A function that returns false has logged the cause.
 */
#ifndef FAIRWAY_CGROUP_DEVICES_H
#define FAIRWAY_CGROUP_DEVICES_H

#include "plugins/compat/node.h"

[[nodiscard]] bool apply_step_device_constraints(stepd_step_rec_t *step);

/* Call this after the task is bound, since Slurm selects its GPUs by its CPUs. */
[[nodiscard]] bool apply_task_device_constraints(stepd_step_rec_t *step, uint32_t task);

#endif
