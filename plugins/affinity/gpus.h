/*
 * A step's GPUs: their locality, and which of them Slurm gives a task. A GPU's index is that among
 * the node's, as in SLURM_STEP_GPUS.
 */
#ifndef FAIRWAY_AFFINITY_GPUS_H
#define FAIRWAY_AFFINITY_GPUS_H

#include "common/bind/default_binding.h"
#include "plugins/compat/node.h"
#include "plugins/topology/topology_discovery.h"

struct step_gpus {
	stepd_step_rec_t *step;
	list_t *gres; /* those of the step's GRES that are GPUs */
	struct fw_gpu_locality locality;
};

/* locality stays unknown until locate_step_gpus. */
void init_step_gpus(struct step_gpus *gpus, stepd_step_rec_t *step);
void locate_step_gpus(struct step_gpus *gpus, const struct node_topology *node);
void free_step_gpus(struct step_gpus *gpus);

/* The result borrows gpus. */
struct fw_step_gpus describe_step_gpus(struct step_gpus *gpus);

/* Returns whether --gpu-bind has verbose, and removes it so that Slurm prints nothing. */
bool remove_gpu_verbose(stepd_step_rec_t *step);

/* The masks of all tasks must have been published with compat_publish_masks. */
uint64_t get_task_gpus(const struct step_gpus *gpus, uint32_t task, hwloc_const_bitmap_t mask);

#endif
