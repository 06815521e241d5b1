/*
 * Node tables and node sets for the unit tests.
 */
#ifndef FAIRWAY_TESTS_UNIT_CLUSTER_CLUSTERS_H
#define FAIRWAY_TESTS_UNIT_CLUSTER_CLUSTERS_H

#include "common/cluster/node.h"

/*
 * Returns a table that borrows nodes. Its record of reserved cores is one uint32_t for all nodes.
 */
struct fw_node_table create_node_table(const struct fw_node *nodes, uint32_t count);

/* A set of up to 64 nodes that is valid until the end of the enclosing block. */
#define NODES(bits) ((struct fw_node_set){ (uint64_t[]){ bits }, 64 })

#endif
