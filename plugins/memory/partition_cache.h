/*
 * Caches the profile of each partition's nodes for 60 seconds, so that an ordinary job needs no
 * iteration over the nodes.
 */
#ifndef FAIRWAY_PLUGIN_PARTITION_CACHE_H
#define FAIRWAY_PLUGIN_PARTITION_CACHE_H

#include "common/cluster/cluster.h"
#include "common/feasibility/node_profile.h"

/* Thread-safe. Needs the node and partition locks. */
void get_partition_profile(const struct fw_cluster *cluster, const struct fw_partition *partition,
			   struct fw_node_profile *profile);

/* Must not run concurrently with get_partition_profile. */
void clear_partition_cache(void);

#endif
