/*
 * slurmd's and slurmstepd's headers, and what differs in them between releases. The task plugins
 * include this in place of slurm.h.
 */
#ifndef FAIRWAY_COMPAT_NODE_H
#define FAIRWAY_COMPAT_NODE_H

#include "plugins/compat/slurm.h"

#include <src/common/cpu_frequency.h>
#include <src/slurmd/common/xcpuinfo.h>
#include <src/slurmd/slurmd/slurmd.h>
#include <src/slurmd/slurmstepd/slurmstepd_job.h>

#if SLURM_AT_LEAST(23, 2)
#include <src/interfaces/cgroup.h>
#include <src/interfaces/gres.h>
#include <src/interfaces/task.h>
#else
#include <src/common/cgroup.h>
#include <src/common/gres.h>
#include <src/slurmd/common/task_plugin.h>
#endif

#include "common/util/span.h"
#include "common/util/string_buffer.h"

/* Whether cgroup v1 can give each task a cpuset of its own. */
#define SLURM_HAS_TASK_CPUSETS SLURM_AT_LEAST(23, 2)

/* The oom_score_adj that protects a slurmstepd from the out-of-memory killer. */
#define SLURM_STEPD_OOM_SCORE (SLURM_AT_LEAST(25, 11) ? "-999" : "-1000")

/* RealMemory, in MiB. */
uint64_t compat_get_real_memory(void);

/* Whether cgroup.conf's memory limits apply. */
bool compat_constrains_memory(void);

/* Adds ConstrainKmemSpace, where Slurm still has it, to limits that are otherwise complete. */
void compat_limit_kernel_memory(cgroup_limits_t *limits);

/* Starts the out-of-memory monitor of Slurm's cgroup layer. Returns a Slurm error code. */
int compat_start_oom_monitor(stepd_step_rec_t *step);

/* Returns that monitor's counts, to xfree, or nullptr. Call it once for each start. */
[[nodiscard]] cgroup_oom_t *compat_stop_oom_monitor(stepd_step_rec_t *step);

/* Ends the step on all its nodes if it runs under OOMKillStep. */
void compat_end_step_after_oom(const stepd_step_rec_t *step);

/* False in a user namespace where the site leaves devices to the rules of the job's extern step. */
bool compat_can_constrain_devices(stepd_step_rec_t *step);

/* --accel-bind, or 0 where Slurm would ignore it, or free the step's tres_bind over it. */
uint16_t compat_get_accel_bind(const stepd_step_rec_t *step);

/* True for the batch, extern, interactive and MPI launcher steps, which have the job's GRES. */
bool compat_is_job_level_step(const stepd_step_rec_t *step);

/*
 * New lists of all the node's devices, with alloc set on those of gres that are allocated to the
 * job, the step or the task; nullptr if there are none. Slurm owns the entries, and the next call
 * changes them.
 */
[[nodiscard]] list_t *compat_list_job_devices(stepd_step_rec_t *step, list_t *gres);
[[nodiscard]] list_t *compat_list_step_devices(stepd_step_rec_t *step, list_t *gres);
[[nodiscard]] list_t *compat_list_task_devices(stepd_step_rec_t *step, list_t *gres, uint32_t task);

#endif
