/*
 * Formats sets as the masks of a launch and of SLURM_CPU_BIND_LIST.
 */
#ifndef FAIRWAY_AFFINITY_MASKS_H
#define FAIRWAY_AFFINITY_MASKS_H

#include "common/bind/cpuset.h"

/* Returns mask in lower-case hexadecimal, without 0x or leading zeros. The caller xfrees it. */
[[nodiscard]] char *format_short_mask(hwloc_const_bitmap_t mask);

/* Appends masks to an xmalloc'd list, each with a digit for every four CPUs of the node. */
void append_masks(char **list, const hwloc_bitmap_t *masks, uint32_t count);

#endif
