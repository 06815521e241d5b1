/*
 * task/affinity_fairway: binds tasks to CPUs and NUMA nodes. slurmd resolves the binding options,
 * since only it can refuse one with a reason. slurmstepd makes the plan, since only it can ask
 * which GPUs a task will get.
 */
#include "plugins/affinity/launch.h"
#include "plugins/affinity/memory_policy.h"
#include "plugins/affinity/step.h"
#include "plugins/compat/task_entry.h"

const char plugin_name[] = "Fairway's task affinity plugin";
const char plugin_type[] = "task/affinity_fairway";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* A slurmstepd runs one step. Slurm's entry points have no argument for a plugin's state. */
static struct step_binding binding;

static bool prepare_step(stepd_step_rec_t *step)
{
	return prepare_step_binding(&binding, step);
}

static bool bind_task(stepd_step_rec_t *step, uint32_t task)
{
	return apply_task_binding(&binding, step, task);
}

static bool init_task(stepd_step_rec_t *step)
{
	hide_automatic_binding(&binding, step);
	return set_memory_policy(step);
}

static void end_step(void)
{
	free_step_binding(&binding);
}

const struct task_hooks task_hooks = {
	.validate_batch = resolve_batch_binding,
	.validate_launch = resolve_launch_binding,
	.prepare_step = prepare_step,
	.bind_task = bind_task,
	.init_task = init_task,
	.end_step = end_step,
};
