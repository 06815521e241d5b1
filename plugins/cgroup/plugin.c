/*
 * task/cgroup_fairway: constrains a step's cores, memory, devices and processes, and monitors its
 * soft limits. Slurm's cgroup layer creates and removes the hierarchy. A step that cannot be
 * constrained does not start, but one that cannot be monitored does.
 */
#include <stdlib.h>

#include "plugins/cgroup/cores.h"
#include "plugins/cgroup/device_memory.h"
#include "plugins/cgroup/devices.h"
#include "plugins/cgroup/hierarchy.h"
#include "plugins/cgroup/memory.h"
#include "plugins/cgroup/oom.h"
#include "plugins/cgroup/soft_limits.h"
#include "plugins/compat/step_limits.h"
#include "plugins/compat/task_entry.h"

const char plugin_name[] = "Fairway's task cgroup plugin";
const char plugin_type[] = "task/cgroup_fairway";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* A slurmstepd runs one step. Slurm's entry points have no argument for a plugin's state. */
static struct step_context {
	struct step_hierarchy hierarchy;
	struct oom_monitor oom_monitor;
	struct soft_limits soft_limits;
	uint32_t ended_task_count;
} context = {
	.oom_monitor = { .hierarchy = &context.hierarchy },
	.soft_limits = { .mutex = PTHREAD_MUTEX_INITIALIZER, .hierarchy = &context.hierarchy },
};

static bool load_plugin(void)
{
	if (!xstrcmp(slurm_cgroup_conf.cgroup_plugin, "disabled")) {
		(void)error("%s needs cgroups, but cgroup.conf has CgroupPlugin=disabled",
			    plugin_type);
		return false;
	}
	if (slurm_cgroup_conf.constrain_swap_space && !cgroup_g_has_feature(CG_MEMCG_SWAP)) {
		(void)error("%s: cgroup.conf has ConstrainSwapSpace=yes, but this kernel does not "
			    "count a cgroup's swap",
			    plugin_type);
		return false;
	}
	if (compat_constrains_device_memory() && !slurm_cgroup_conf.constrain_devices) {
		(void)error("%s: cgroup.conf has ConstrainDeviceMemory=yes, which needs "
			    "ConstrainDevices=yes",
			    plugin_type);
		return false;
	}
	/* A slurmstepd that is killed with its step does not remove the cgroups. */
	if (running_in_slurmstepd() && compat_constrains_memory())
		(void)setenv("SLURMSTEPD_OOM_ADJ", SLURM_STEPD_OOM_SCORE, 0);
	return true;
}

static bool prepare_memory(const stepd_step_rec_t *step)
{
	bool has_soft_limit = prepare_soft_limits(&context.soft_limits);

	if (!compat_constrains_memory()) {
		if (has_soft_limit)
			(void)create_step_cgroup(&context.hierarchy, CG_MEMORY);
		return true;
	}
	if (!create_step_cgroup(&context.hierarchy, CG_MEMORY) ||
	    !apply_hard_limits(&context.hierarchy.memory, step->job_mem, step->step_mem))
		return false;
	start_oom_monitor(&context.oom_monitor);
	return true;
}

/* The job's cgroup gets no such limit, since it also holds the slurmstepd of each step. */
static bool apply_process_limit(const stepd_step_rec_t *step)
{
	cgroup_limits_t limits;

	if (!compat_read_process_limit(step, &limits))
		return true;
	if (!compat_has_controller(PIDS_CONTROLLER)) {
		(void)error("%s: %s has no pids controller of cgroup v2; the step runs without "
			    "--max-pids",
			    plugin_type, step->node_name);
		return true;
	}
	return create_step_cgroup(&context.hierarchy, PIDS_CONTROLLER) &&
	       set_cgroup_limits(PIDS_CONTROLLER, CG_LEVEL_STEP, &limits);
}

static bool prepare_step(stepd_step_rec_t *step)
{
	init_step_hierarchy(&context.hierarchy, step);
	if (slurm_cgroup_conf.constrain_cores &&
	    !(create_step_cgroup(&context.hierarchy, CG_CPUS) && apply_core_constraints(step)))
		return false;
	if (!prepare_memory(step))
		return false;
	if (slurm_cgroup_conf.constrain_devices &&
	    !(create_step_cgroup(&context.hierarchy, CG_DEVICES) &&
	      apply_step_device_constraints(step)))
		return false;
	return apply_device_memory_limits(&context.hierarchy) && apply_process_limit(step) &&
	       attach_to_step_cgroup(&context.hierarchy, getpid());
}

static bool attach_task([[maybe_unused]] stepd_step_rec_t *step, uint32_t task)
{
	return attach_to_task_cgroup(&context.hierarchy, task);
}

/* The tasks wait for the last of them, so the monitors start before any runs. */
static bool constrain_task(stepd_step_rec_t *step, uint32_t task)
{
	if (slurm_cgroup_conf.constrain_devices && !apply_task_device_constraints(step, task))
		return false;
	if (task + 1 == step->node_tasks)
		start_soft_limits(&context.soft_limits);
	return true;
}

static bool resize_memory(const stepd_step_rec_t *step, uint64_t job_mib, uint64_t step_mib)
{
	if (job_mib > step->job_mem || step_mib > step->step_mem) {
		(void)error("%s: a running job's memory can only shrink", plugin_type);
		return false;
	}
	resize_soft_limits(&context.soft_limits, job_mib, step_mib);
	return !compat_constrains_memory() ||
	       apply_hard_limits(&context.hierarchy.memory, job_mib, step_mib);
}

static bool end_task(stepd_step_rec_t *step, const stepd_step_task_info_t *task)
{
	bool is_last = ++context.ended_task_count == step->node_tasks;

	if (is_last)
		stop_soft_limits(&context.soft_limits);
	return check_oom_kill(&context.oom_monitor, (uint32_t)task->id, is_last);
}

static void end_step(void)
{
	stop_soft_limits(&context.soft_limits);
	stop_oom_monitor(&context.oom_monitor);
	destroy_step_hierarchy(&context.hierarchy);
}

static bool adopt_process(pid_t pid)
{
	return attach_to_step_cgroup(&context.hierarchy, pid);
}

const struct task_hooks task_hooks = {
	.load_plugin = load_plugin,
	.prepare_step = prepare_step,
	.attach_task = attach_task,
	.constrain_task = constrain_task,
	.resize_memory = resize_memory,
	.end_task = end_task,
	.end_step = end_step,
	.adopt_process = adopt_process,
};
