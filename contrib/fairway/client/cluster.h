/*
 * Loads the nodes, partitions, licenses and reservations that Slurm shows the caller into a struct
 * fw_cluster. The memory is never freed.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_CLUSTER_H
#define FAIRWAY_COMMAND_CLIENT_CLUSTER_H

#include "common/reservation/audit/audit.h"
#include "plugins/compat/slurm.h"

/* Must not be moved or copied once loaded: its node table points back to it. */
struct cluster_info {
	struct fw_cluster cluster;
	node_info_msg_t *nodes;
	xhash_t *nodes_by_name;
	license_info_msg_t *licenses;
	reserve_info_msg_t *reservations; /* in the order of cluster.reservations */
};

/*
 * Each exits if Slurm does not respond. load_nodes initializes info, and load_partitions adds to
 * it. load_cluster does both, and also loads the licenses and reservations.
 */
void load_nodes(struct cluster_info *info);
void load_partitions(struct cluster_info *info);
void load_cluster(struct cluster_info *info);

/* ranges has pairs of first and last node indexes and ends with -1; nullptr gives an empty set. */
[[nodiscard]] struct fw_node_set create_node_set(const struct cluster_info *info,
						 const int32_t *ranges);

/* Returns false if there is no node of that name. */
[[nodiscard]] bool find_node_index(const struct cluster_info *info, const char *name,
				   uint32_t *index);

/* Whether Slurm lists a license of that name. Needs load_cluster. */
bool has_license(const struct cluster_info *info, struct fw_span name);

#endif
