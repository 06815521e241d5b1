#include "plugins/cgroup/hierarchy.h"

#include <stdio.h>

#include "plugins/cgroup/process.h"
#include "plugins/compat/step_limits.h"

static const char *const controller_names[CG_CTL_CNT] = { [CG_CPUS] = "cpuset",
							  [CG_MEMORY] = "memory",
							  [CG_DEVICES] = "devices",
							  SLURM_NEWER_CONTROLLER_NAMES };

static bool check_result(int result, const char *operation, cgroup_ctl_type_t controller)
{
	if (result != SLURM_SUCCESS)
		(void)error("%s: cannot %s the step's %s cgroup", plugin_type, operation,
			    controller_names[controller]);
	return result == SLURM_SUCCESS;
}

void init_step_hierarchy(struct step_hierarchy *hierarchy, stepd_step_rec_t *step)
{
	hierarchy->step = step;
	init_memory_controller(&hierarchy->memory);
}

bool create_step_cgroup(struct step_hierarchy *hierarchy, cgroup_ctl_type_t controller)
{
	int result = cgroup_g_initialize(controller)
			     ?: cgroup_g_step_create(controller, hierarchy->step);

	hierarchy->has_controller[controller] = check_result(result, "create", controller);
	return hierarchy->has_controller[controller];
}

bool set_cgroup_limits(cgroup_ctl_type_t controller, cgroup_level_t level, cgroup_limits_t *limits)
{
	return check_result(cgroup_g_constrain_set(controller, level, limits), "set limits on",
			    controller);
}

static bool add_to_step(cgroup_ctl_type_t controller, pid_t pid)
{
	return check_result(cgroup_g_step_addto(controller, &pid, 1), "move a process into",
			    controller);
}

bool attach_to_step_cgroup(const struct step_hierarchy *hierarchy, pid_t pid)
{
	for (cgroup_ctl_type_t controller = 0; controller < CG_CTL_CNT; controller++)
		if (hierarchy->has_controller[controller] && !add_to_step(controller, pid))
			return false;
	return true;
}

uint32_t get_task_rank(const stepd_step_rec_t *step, uint32_t task)
{
	return step->task[task]->gtid +
	       (step->het_job_task_offset == NO_VAL ? 0 : step->het_job_task_offset);
}

/* Slurm's layer for cgroup v2 reports success even if the kernel refused the move. */
static bool verify_attachment(struct step_hierarchy *hierarchy, uint32_t task)
{
	const stepd_step_rec_t *step = hierarchy->step;
	char *path = read_process_cgroup(step->task[task]->pid, hierarchy->memory.is_v2);
	char expected_suffix[32];

	(void)snprintf(expected_suffix, sizeof(expected_suffix), "/task_%u",
		       get_task_rank(step, task));
	if (!hierarchy->task_paths) {
		hierarchy->task_count = step->node_tasks;
		hierarchy->task_paths =
			xcalloc(hierarchy->task_count, sizeof(*hierarchy->task_paths));
	}
	if (path && !xstrcmp(strrchr(path, '/'), expected_suffix)) {
		hierarchy->task_paths[task] = path;
		return true;
	}
	if (!is_process_exiting(step->task[task]->pid))
		(void)error("%s: task %u is in the cgroup %s, expected one that ends in %s",
			    plugin_type, get_task_rank(step, task), path, expected_suffix);
	xfree(path);
	return false;
}

static bool add_to_task(stepd_step_rec_t *step, uint32_t task, cgroup_ctl_type_t controller)
{
	return check_result(cgroup_g_task_addto(controller, step, step->task[task]->pid,
						get_task_rank(step, task)),
			    "move a task into", controller);
}

/* On cgroup v2 all controllers share one hierarchy, and a move is slow, so only one is made. */
static bool move_task(struct step_hierarchy *hierarchy, uint32_t task)
{
	stepd_step_rec_t *step = hierarchy->step;

	for (cgroup_ctl_type_t controller = 0; controller < CG_CTL_CNT; controller++) {
		if (!hierarchy->has_controller[controller])
			continue;
		if (hierarchy->memory.is_v2)
			return add_to_task(step, task, controller) &&
			       verify_attachment(hierarchy, task);
		if (controller == CG_CPUS && !SLURM_HAS_TASK_CPUSETS
			    ? !add_to_step(controller, step->task[task]->pid)
			    : !add_to_task(step, task, controller))
			return false;
	}
	return !hierarchy->has_controller[CG_MEMORY] || verify_attachment(hierarchy, task);
}

/* The kernel does not move a process that is exiting. Slurm reports its status as any task's. */
bool attach_to_task_cgroup(struct step_hierarchy *hierarchy, uint32_t task)
{
	return move_task(hierarchy, task) || is_process_exiting(hierarchy->step->task[task]->pid);
}

bool is_task_attached(const struct step_hierarchy *hierarchy, uint32_t task)
{
	return task < hierarchy->task_count && hierarchy->task_paths[task];
}

struct memory_cgroup find_task_cgroup(struct step_hierarchy *hierarchy, uint32_t task)
{
	if (!is_task_attached(hierarchy, task))
		return (struct memory_cgroup){};
	return resolve_cgroup(&hierarchy->memory, hierarchy->task_paths[task]);
}

struct memory_cgroup find_parent_cgroup(struct step_hierarchy *hierarchy, cgroup_level_t level)
{
	struct memory_cgroup cgroup = {};
	char *end;

	for (uint32_t task = 0; !cgroup.path && task < hierarchy->task_count; task++)
		cgroup = find_task_cgroup(hierarchy, task);
	if (!cgroup.path)
		return cgroup;
	end = strrchr(cgroup.path, '/');
	for (char *step = cgroup.path; level == CG_LEVEL_JOB && (step = strstr(step, "/step_"));)
		end = step++;
	*end = '\0';
	return cgroup;
}

void destroy_step_hierarchy(struct step_hierarchy *hierarchy)
{
	for (cgroup_ctl_type_t controller = 0; controller < CG_CTL_CNT; controller++) {
		/* This fails for the job's cgroup while another step is in it. */
		if (hierarchy->has_controller[controller])
			(void)cgroup_g_step_destroy(controller);
		hierarchy->has_controller[controller] = false;
	}
	while (hierarchy->task_count)
		xfree(hierarchy->task_paths[--hierarchy->task_count]);
	xfree(hierarchy->task_paths);
	free_memory_controller(&hierarchy->memory);
}
