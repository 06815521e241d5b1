/*
 * Predicts which GPUs Slurm selects for each task, for a plan that is made without a slurmstepd.
 */
#ifndef FAIRWAY_BIND_GPU_RULE_H
#define FAIRWAY_BIND_GPU_RULE_H

#include "common/bind/topology.h"

enum fw_gpu_rule_kind : uint8_t {
	FW_GPUS_ALL,
	FW_GPUS_PER_TASK,
	FW_GPUS_SINGLE,
	FW_GPUS_CLOSEST,
	FW_GPUS_LISTED
};

struct fw_gpu_rule {
	enum fw_gpu_rule_kind kind;
	uint32_t count;		      /* GPUs for a task, or tasks for a single GPU; above 0 */
	const hwloc_bitmap_t *listed; /* by task */
	bool selects_by_rank;	      /* as older releases do for per_task and single */
	const struct fw_gpu_locality *cores; /* the CPUs of each GPU's Cores in gres.conf */
	uint32_t gpu_count;		     /* the step has the node's first GPUs; above 0 */
	uint32_t task_count;
};

/* Returns the step's GPUs. */
uint64_t fw_get_allocated_gpus(const struct fw_gpu_rule *rule);

/* The select of a struct fw_step_gpus whose context is a struct fw_gpu_rule. */
void fw_select_gpus_by_rule(void *rule, const hwloc_bitmap_t *masks, uint64_t *gpus_by_task);

#endif
