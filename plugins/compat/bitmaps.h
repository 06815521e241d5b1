/*
 * Views a node bitmap of slurmctld as a struct fw_node_set, without copying it.
 */
#ifndef FAIRWAY_COMPAT_BITMAPS_H
#define FAIRWAY_COMPAT_BITMAPS_H

#include "common/cluster/node_set.h"
#include "plugins/compat/slurm.h"

/* The set borrows from bitmap. It is empty if bitmap is nullptr. */
struct fw_node_set compat_get_node_set(bitstr_t *bitmap);

/* Whether this build of Slurm lays out its bitmaps as compat_get_node_set assumes. */
bool compat_check_bitmap_layout(void);

#endif
