/*
 * Tests whether the components of a heterogeneous job fit together. Slurm starts the job only if no
 * two of them share a node.
 */
#ifndef FAIRWAY_MEMORY_HET_COMPONENTS_H
#define FAIRWAY_MEMORY_HET_COMPONENTS_H

#include "common/cluster/cluster.h"

/* A component with several partitions has node_count 0, and is ignored. */
struct fw_het_component {
	size_t partition_index; /* in the cluster's partitions */
	uint32_t node_count;
	uint64_t memory_per_node; /* a lower bound */
};

/* The counts are of nodes with at least this much memory. */
struct fw_het_fit_failure {
	uint64_t memory;
	uint64_t required_nodes;
	uint64_t available_nodes;
};

/*
 * Returns false, with failure, if the count components are proved not to fit together. All but the
 * last must have passed this test.
 */
[[nodiscard]] bool fw_fit_het_components(const struct fw_cluster *cluster,
					 const struct fw_het_component *components, size_t count,
					 struct fw_het_fit_failure *failure);

#endif
