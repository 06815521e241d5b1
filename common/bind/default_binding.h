/*
 * Fairway's own plan. It binds a step that has no binding option, and moves the tasks of a step
 * whose options give only a unit or an order to the CPUs that are local to their GPUs. It uses the
 * step's CPUs alone.
 */
#ifndef FAIRWAY_BIND_DEFAULT_BINDING_H
#define FAIRWAY_BIND_DEFAULT_BINDING_H

#include "common/bind/cpu_bind.h"

struct fw_step_gpus {
	const struct fw_gpu_locality *locality;
	uint64_t allocated;
	/*
	 * Slurm selects a task's GPUs by its CPUs, and this stores that selection for all tasks. If
	 * it is nullptr, each task sees all allocated GPUs. With one task for each, task i is then
	 * assumed to use the i-th.
	 */
	void (*select)(void *context, const hwloc_bitmap_t *masks, uint64_t *gpus_by_task);
	void *context;
};

/* Returns whether fw_plan_binding may change a mask. It does not read step's topology or grid. */
bool fw_needs_plan(const struct fw_step *step, const struct fw_step_gpus *gpus,
		   const struct fw_binding *binding);

/*
 * Replaces the masks that fw_resolve_binding stored in binding. Those of a step with binding
 * options are replaced only if more tasks are then local to their GPUs. Returns whether it
 * replaced them.
 */
bool fw_plan_binding(const struct fw_step *step, const struct fw_step_gpus *gpus,
		     struct fw_binding *binding);

#endif
