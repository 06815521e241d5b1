/*
 * The limits on a step's processes and device memory, which Slurm has from 26.11. In earlier
 * releases no step has either.
 */
#ifndef FAIRWAY_COMPAT_STEP_LIMITS_H
#define FAIRWAY_COMPAT_STEP_LIMITS_H

#include "plugins/compat/node.h"

#if SLURM_AT_LEAST(26, 11)
#define PIDS_CONTROLLER CG_PIDS
#define DMEM_CONTROLLER CG_DMEM
/* Elements of an array that is indexed by cgroup_ctl_type_t. */
#define SLURM_NEWER_CONTROLLER_NAMES [CG_DMEM] = "dmem", [CG_PIDS] = "pids"
#else
#define PIDS_CONTROLLER CG_CTL_CNT
#define DMEM_CONTROLLER CG_CTL_CNT
#define SLURM_NEWER_CONTROLLER_NAMES
#endif

/* Whether the node's cgroups have PIDS_CONTROLLER or DMEM_CONTROLLER. */
bool compat_has_controller(cgroup_ctl_type_t controller);

/* Initializes *limits with --max-pids. Returns false if step has no such limit. */
bool compat_read_process_limit(const stepd_step_rec_t *step, cgroup_limits_t *limits);

/* ConstrainDeviceMemory of cgroup.conf. */
static inline bool compat_constrains_device_memory(void)
{
#if SLURM_AT_LEAST(26, 11)
	return slurm_cgroup_conf.constrain_device_memory;
#else
	return false;
#endif
}

/*
 * Returns a new list of cgroup_limits_t, with one item for each GPU of which gres has shards. gres
 * is the list of the job for CG_LEVEL_JOB, and that of the step for CG_LEVEL_STEP.
 */
[[nodiscard]] list_t *compat_list_device_memory_limits(list_t *gres, cgroup_level_t level);

#endif
