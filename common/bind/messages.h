/*
 * Describes where a task runs, for --cpu-bind=verbose and fairway bind.
 */
#ifndef FAIRWAY_BIND_MESSAGES_H
#define FAIRWAY_BIND_MESSAGES_H

#include "common/bind/cpu_bind.h"

/* Returns whether the locality of gpus is known, and mask has none of their local CPUs. */
bool fw_is_remote(const struct fw_gpu_locality *locality, hwloc_const_bitmap_t mask, uint64_t gpus);

/* Appends, for example, "CPUs 0-1,8-9, NUMA node 0, GPU 2", and the cause for a remote task. */
void fw_format_task_location(struct fw_string_buffer *message, const struct fw_step *step,
			     const struct fw_gpu_locality *locality, hwloc_const_bitmap_t mask,
			     uint64_t gpus);

#endif
