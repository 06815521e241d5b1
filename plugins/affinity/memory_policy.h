/*
 * In a task's own process: sets the memory policy that --mem-bind requests. Without one, memory
 * stays where it is first touched.
 */
#ifndef FAIRWAY_AFFINITY_MEMORY_POLICY_H
#define FAIRWAY_AFFINITY_MEMORY_POLICY_H

#include "plugins/compat/node.h"

/* Returns false, after logging the cause, if the request names a NUMA node above the last. */
bool set_memory_policy(const stepd_step_rec_t *step);

#endif
