#include "common/memory/het_components.h"

#include "common/feasibility/fit.h"
#include "common/util/saturating_math.h"

/*
 * Tests, as one request, the components that require at least failure->memory on each node. Unless
 * spans_partitions, only those in the last component's partition count. Sets the counts in failure.
 */
static bool can_fit_group(const struct fw_cluster *cluster,
			  const struct fw_het_component *components, size_t count,
			  bool spans_partitions, struct fw_het_fit_failure *failure)
{
	struct fw_available_resources resources = { .node_table = &cluster->nodes,
						    .nodes =
							    fw_create_node_set(cluster->nodes.size),
						    .deadline = cluster->deadline };
	struct fw_request request = { .memory_per_node = failure->memory };
	struct fw_fit_result fit;

	if (!resources.nodes.words)
		return true;
	failure->required_nodes = 0;
	for (const struct fw_het_component *component = components; component < &components[count];
	     component++) {
		if (!component->node_count || component->memory_per_node < failure->memory ||
		    (!spans_partitions &&
		     component->partition_index != components[count - 1].partition_index))
			continue;
		fw_add_nodes(&resources.nodes,
			     cluster->partitions[component->partition_index].nodes);
		failure->required_nodes += component->node_count;
	}
	request.min_nodes = (uint32_t)fw_min(failure->required_nodes, UINT32_MAX);
	fit = fw_check_fit(&request, &resources);
	failure->available_nodes = fit.eligible_count;
	fw_free_node_set(&resources.nodes);
	return !fit.failure;
}

bool fw_fit_het_components(const struct fw_cluster *cluster,
			   const struct fw_het_component *components, size_t count,
			   struct fw_het_fit_failure *failure)
{
	const struct fw_het_component *last = &components[count - 1];
	uint64_t amounts[] = { last->memory_per_node, last->memory_per_node, 0 };

	if (count == 1 || !last->node_count || fw_has_expired(cluster->deadline))
		return true;
	for (const struct fw_het_component *component = components; component < last; component++)
		if (component->node_count)
			amounts[1] = fw_min(amounts[1], component->memory_per_node);
	for (size_t i = 0; i < sizeof(amounts) / sizeof(*amounts); i++) {
		failure->memory = amounts[i];
		if (!can_fit_group(cluster, components, count, false, failure) ||
		    !can_fit_group(cluster, components, count, true, failure))
			return false;
	}
	return true;
}
