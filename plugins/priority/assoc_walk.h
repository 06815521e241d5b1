/*
 * Iteration over Slurm's list of associations, which is absent without slurmdbd. Both functions
 * need the association lock.
 */
#ifndef FAIRWAY_PRIORITY_ASSOC_WALK_H
#define FAIRWAY_PRIORITY_ASSOC_WALK_H

#include "plugins/compat/slurm.h"

typedef void (*assoc_visitor)(slurmdb_assoc_rec_t *assoc, void *context);

uint32_t get_assoc_list_length(void);

/* visit may change an association, but not the list. */
void walk_assocs(assoc_visitor visit, void *context);

#endif
