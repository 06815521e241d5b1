/*
 * The step's cgroups, through Slurm's cgroup layer. A function that returns false has logged the
 * cause.
 */
#ifndef FAIRWAY_CGROUP_HIERARCHY_H
#define FAIRWAY_CGROUP_HIERARCHY_H

#include "plugins/cgroup/memory_controller.h"
#include "plugins/compat/node.h"

/* All zeros is a hierarchy without cgroups. */
struct step_hierarchy {
	stepd_step_rec_t *step;
	struct memory_controller memory;
	bool has_controller[CG_CTL_CNT];
	char **task_paths;   /* as in /proc; nullptr for a task that is not attached */
	uint32_t task_count; /* the length of task_paths */
};

void init_step_hierarchy(struct step_hierarchy *hierarchy, stepd_step_rec_t *step);
bool create_step_cgroup(struct step_hierarchy *hierarchy, cgroup_ctl_type_t controller);
bool set_cgroup_limits(cgroup_ctl_type_t controller, cgroup_level_t level, cgroup_limits_t *limits);

/* These move a process in each controller that was created. A task that has exited is no error. */
bool attach_to_step_cgroup(const struct step_hierarchy *hierarchy, pid_t pid);
bool attach_to_task_cgroup(struct step_hierarchy *hierarchy, uint32_t task);

/* Returns false for a task that exited before it was moved into its memory cgroup. */
bool is_task_attached(const struct step_hierarchy *hierarchy, uint32_t task);

/* Returns the task's number in the whole step, which names its cgroup. */
uint32_t get_task_rank(const stepd_step_rec_t *step, uint32_t task);

/*
 * Returns the memory cgroup of an attached task. Its path is to xfree, or nullptr on failure.
 * Slurm's layout changes between releases, so the path comes from the kernel.
 */
[[nodiscard]] struct memory_cgroup find_task_cgroup(struct step_hierarchy *hierarchy,
						    uint32_t task);

/* The same for CG_LEVEL_STEP or CG_LEVEL_JOB, once any task is attached. */
[[nodiscard]] struct memory_cgroup find_parent_cgroup(struct step_hierarchy *hierarchy,
						      cgroup_level_t level);

/* Removes the step's cgroups. A second call does nothing. */
void destroy_step_hierarchy(struct step_hierarchy *hierarchy);

#endif
