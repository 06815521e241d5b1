#include "plugins/compat/node.h"

#include <string.h>

#if SLURM_AT_LEAST(25, 11)
#include <src/interfaces/namespace.h>
#endif

#include "common/util/memory_size.h"

#ifndef LAUNCH_EXT_LAUNCHER
#define LAUNCH_EXT_LAUNCHER 0
#endif

bool compat_constrains_memory(void)
{
	return (slurm_cgroup_conf.constrain_ram_space || slurm_cgroup_conf.constrain_swap_space) &&
	       (!SLURM_AT_LEAST(23, 2) || slurm_conf.select_type_param & CR_MEMORY);
}

bool compat_can_constrain_devices([[maybe_unused]] stepd_step_rec_t *step)
{
#if SLURM_AT_LEAST(25, 11)
	return namespace_g_can_bpf(step) || cgroup_g_bpf_get_token() > 0;
#else
	return true;
#endif
}

uint16_t compat_get_accel_bind(const stepd_step_rec_t *step)
{
	return SLURM_AT_LEAST(23, 11) ? 0 : step->accel_bind_type;
}

bool compat_is_job_level_step(const stepd_step_rec_t *step)
{
	uint32_t id = step->step_id.step_id;

	return id == SLURM_BATCH_SCRIPT || id == SLURM_EXTERN_CONT ||
	       id == SLURM_INTERACTIVE_STEP || step->flags & LAUNCH_EXT_LAUNCHER;
}

#if SLURM_AT_LEAST(23, 2)

uint64_t compat_get_real_memory(void)
{
	return conf->conf_memory_size;
}

void compat_limit_kernel_memory([[maybe_unused]] cgroup_limits_t *limits)
{
}

#else

uint64_t compat_get_real_memory(void)
{
	return conf->real_memory_size;
}

void compat_limit_kernel_memory(cgroup_limits_t *limits)
{
	const cgroup_conf_t *cgroup_conf = &slurm_cgroup_conf;
	double limit = (double)limits->limit_in_bytes;
	double max_limit = limit * cgroup_conf->max_kmem_percent / 100;
	double allowed =
		cgroup_conf->allowed_kmem_space < 0 ? limit : cgroup_conf->allowed_kmem_space;

	if (cgroup_conf->constrain_kmem_space)
		limits->kmem_limit_in_bytes =
			allowed > max_limit
				? (uint64_t)max_limit
				: MAX((uint64_t)allowed, cgroup_conf->min_kmem_space * FW_MIB);
}

#endif

#if SLURM_AT_LEAST(24, 11)

int compat_start_oom_monitor(stepd_step_rec_t *step)
{
#if SLURM_AT_LEAST(26, 11)
	return cgroup_g_step_init_oom(step);
#else
	return cgroup_g_step_start_oom_mgr(step);
#endif
}

void compat_end_step_after_oom(const stepd_step_rec_t *step)
{
	slurm_step_id_t id = step->step_id;

	if (!step->oom_kill_step)
		return;
#if SLURM_AT_LEAST(25, 11)
	(void)slurm_terminate_job_step(&id);
#else
	(void)slurm_terminate_job_step(id.job_id, id.step_id);
#endif
}

#else

int compat_start_oom_monitor([[maybe_unused]] stepd_step_rec_t *step)
{
	return cgroup_g_step_start_oom_mgr();
}

void compat_end_step_after_oom([[maybe_unused]] const stepd_step_rec_t *step)
{
}

#endif

cgroup_oom_t *compat_stop_oom_monitor(stepd_step_rec_t *step)
{
#if SLURM_AT_LEAST(26, 11)
	return cgroup_g_step_get_oom(step);
#else
	return cgroup_g_step_stop_oom_mgr(step);
#endif
}

/* The last argument of gres_g_get_devices. */
#if SLURM_AT_LEAST(23, 11)
#define STEP_OR_PID(step, pid) (step)
#else
#define STEP_OR_PID(step, pid) ((void)(step), (pid))
#endif

list_t *compat_list_job_devices(stepd_step_rec_t *step, list_t *gres)
{
	return gres_g_get_devices(gres, true, 0, nullptr, 0, STEP_OR_PID(step, 0));
}

list_t *compat_list_step_devices(stepd_step_rec_t *step, list_t *gres)
{
	return gres_g_get_devices(gres, false, 0, nullptr, 0, STEP_OR_PID(step, 0));
}

list_t *compat_list_task_devices(stepd_step_rec_t *step, list_t *gres, uint32_t task)
{
	return gres_g_get_devices(gres, false, compat_get_accel_bind(step), step->tres_bind,
				  (int)task, STEP_OR_PID(step, step->task[task]->pid));
}
