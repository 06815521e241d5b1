/*
 * The node's topology. slurmd discovers it at its first launch and after each reconfigure, and
 * exports it to its spool directory, so that no step has to repeat the discovery.
 */
#ifndef FAIRWAY_AFFINITY_TOPOLOGY_CACHE_H
#define FAIRWAY_AFFINITY_TOPOLOGY_CACHE_H

#include "plugins/topology/topology_discovery.h"

/*
 * In slurmd, from any thread. Returns nullptr, with the cause in error, if discovery fails. Call
 * unlock_topology afterwards in either case.
 */
const struct fw_topology *lock_topology(struct fw_string_buffer *error);
void unlock_topology(void);

/* In slurmstepd and its tasks. Returns nullptr, and logs the cause, if there is no topology. */
const struct node_topology *get_cached_topology(void);

#endif
