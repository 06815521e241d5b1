#include "plugins/cgroup/devices.h"

#include "plugins/cgroup/hierarchy.h"

struct target_cgroup {
	const char *level_name;
	cgroup_level_t level;
	uint32_t rank; /* NO_VAL except for CG_LEVEL_TASK */
};

static int add_rule(void *item, void *context)
{
	const gres_device_t *device = item;
	const struct target_cgroup *target = context;
	cgroup_limits_t rule;

	cgroup_init_limits(&rule);
	rule.taskid = target->rank;
	rule.device = device->dev_desc;
	rule.allow_device = device->alloc;
	return set_cgroup_limits(CG_DEVICES, target->level, &rule) ? 0 : -1;
}

/* Frees devices. */
static bool apply_rules(stepd_step_rec_t *step, list_t *devices, struct target_cgroup target)
{
	bool is_applied =
		!devices || (list_for_each(devices, add_rule, &target) >= 0 &&
			     !cgroup_g_constrain_apply(CG_DEVICES, target.level, target.rank));

	if (!is_applied)
		(void)error("%s: cannot apply device constraints to the %s cgroup of %ps",
			    plugin_type, target.level_name, &step->step_id);
	FREE_NULL_LIST(devices);
	return is_applied;
}

bool apply_step_device_constraints(stepd_step_rec_t *step)
{
	if (!compat_can_constrain_devices(step))
		return true;
	if (!apply_rules(step, compat_list_job_devices(step, step->job_gres_list),
			 (struct target_cgroup){ "job", CG_LEVEL_JOB, NO_VAL }))
		return false;
	return compat_is_job_level_step(step) ||
	       apply_rules(step, compat_list_step_devices(step, step->step_gres_list),
			   (struct target_cgroup){ "step", CG_LEVEL_STEP, NO_VAL });
}

/* A task with no binding has the step's devices, and needs no rules of its own. */
bool apply_task_device_constraints(stepd_step_rec_t *step, uint32_t task)
{
	return compat_is_job_level_step(step) ||
	       (!step->tres_bind && !compat_get_accel_bind(step)) ||
	       !compat_can_constrain_devices(step) ||
	       apply_rules(
		       step, compat_list_task_devices(step, step->step_gres_list, task),
		       (struct target_cgroup){ "task", CG_LEVEL_TASK, get_task_rank(step, task) });
}
