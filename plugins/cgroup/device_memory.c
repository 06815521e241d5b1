#include "plugins/cgroup/device_memory.h"

#include "plugins/compat/step_limits.h"

static int set_device_limit(void *limits, void *level)
{
	return set_cgroup_limits(DMEM_CONTROLLER, *(cgroup_level_t *)level, limits) ? 0 : -1;
}

static bool apply_level_limits(list_t *gres, cgroup_level_t level)
{
	list_t *limits = compat_list_device_memory_limits(gres, level);
	bool is_applied = list_for_each(limits, set_device_limit, &level) >= 0;

	FREE_NULL_LIST(limits);
	return is_applied;
}

/* slurmd has logged at its start if the kernel lacks the controller. */
bool apply_device_memory_limits(struct step_hierarchy *hierarchy)
{
	stepd_step_rec_t *step = hierarchy->step;

	if (!compat_constrains_device_memory() || !compat_has_controller(DMEM_CONTROLLER) ||
	    !compat_can_constrain_devices(step))
		return true;
	return create_step_cgroup(hierarchy, DMEM_CONTROLLER) &&
	       apply_level_limits(step->job_gres_list, CG_LEVEL_JOB) &&
	       (compat_is_job_level_step(step) ||
		apply_level_limits(step->step_gres_list, CG_LEVEL_STEP));
}
