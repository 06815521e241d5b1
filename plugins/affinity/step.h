/*
 * In slurmstepd: computes each task's mask, applies it, and reports it under verbose.
 */
#ifndef FAIRWAY_AFFINITY_STEP_H
#define FAIRWAY_AFFINITY_STEP_H

#include "plugins/affinity/gpus.h"

/* All zeros is the binding of a step that is not prepared. */
struct step_binding {
	const struct node_topology *node; /* nullptr until it is needed */
	struct step_gpus gpus;
	hwloc_bitmap_t cpus;
	hwloc_bitmap_t *masks; /* nullptr if the tasks stay unbound */
	bool is_automatic;     /* the user did not request these masks */
	bool is_verbose;
};

/* Each of these returns false, after logging the cause, if the step must not start. */
[[nodiscard]] bool prepare_step_binding(struct step_binding *state, stepd_step_rec_t *step);
[[nodiscard]] bool apply_task_binding(const struct step_binding *state,
				      const stepd_step_rec_t *step, uint32_t task);

/*
 * In a task's own process: removes SLURM_CPU_BIND if the user did not request these masks, since an
 * srun inside the task would read it as its own --cpu-bind.
 */
void hide_automatic_binding(const struct step_binding *state, stepd_step_rec_t *step);

void free_step_binding(struct step_binding *state);

#endif
