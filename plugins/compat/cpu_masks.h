/*
 * CPU masks as the kernel and each release of slurmd and slurmstepd hold them. Before 26.05, Slurm
 * holds the first 1,024 CPUs only.
 */
#ifndef FAIRWAY_COMPAT_CPU_MASKS_H
#define FAIRWAY_COMPAT_CPU_MASKS_H

#include "common/bind/grid.h"
#include "plugins/compat/node.h"

/* Returns set as a mask for a system call, and its bytes in size. Free it with fw_free_array. */
[[nodiscard]] unsigned long *create_kernel_mask(hwloc_const_bitmap_t set, size_t *size);

/* A pid of 0 is the calling thread. On failure, the first sets errno and the second is empty. */
bool set_cpu_affinity(pid_t pid, hwloc_const_bitmap_t cpus);
[[nodiscard]] hwloc_bitmap_t get_cpu_affinity(pid_t pid);

/* slurmstepd knows less of the hardware than slurmd, and takes the rest from slurm.conf. */
struct fw_grid compat_create_grid(void);

/* Stores each task's CPUs in step before the tasks exist, since Slurm selects GPUs by them. */
void compat_publish_masks(stepd_step_rec_t *step, const hwloc_bitmap_t *masks);

/* As compat_list_task_devices, for the devices that a task is told to use on its published mask. */
[[nodiscard]] list_t *compat_list_bound_devices(stepd_step_rec_t *step, list_t *gres, uint32_t task,
						hwloc_const_bitmap_t mask);

#endif
