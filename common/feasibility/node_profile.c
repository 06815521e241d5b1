#include "common/feasibility/node_profile.h"

#include "common/cluster/tres_list.h"
#include "common/util/saturating_math.h"

struct fw_node_class fw_classify_node(const struct fw_node *node)
{
	return (struct fw_node_class){
		.cpus = node->cpus,
		/* slurm.conf may define a CPU as a core, whatever the number of threads. */
		.cpus_per_core = node->cpus > node->cores && node->threads_per_core
					 ? node->threads_per_core
					 : 1,
		.sockets = node->sockets ? node->sockets : 1,
		.gpus = (uint32_t)fw_min(fw_sum_gpus(node->gres), UINT32_MAX),
		.min_memory = node->memory,
		.max_memory = node->memory,
	};
}

static bool is_same_class(const struct fw_node_class *a, const struct fw_node_class *b)
{
	return a->cpus == b->cpus && a->cpus_per_core == b->cpus_per_core &&
	       a->sockets == b->sockets && a->gpus == b->gpus &&
	       fw_has_real_memory(a) == fw_has_real_memory(b);
}

void fw_add_node_class(struct fw_node_profile *profile, const struct fw_node_class *added)
{
	struct fw_node_class *merged;
	size_t index = 0;

	if (!added->cpus)
		return;
	while (index < profile->class_count && !is_same_class(&profile->classes[index], added))
		index++;
	if (index == profile->class_count && index < FW_MAX_NODE_CLASSES) {
		profile->classes[profile->class_count++] = *added;
		return;
	}
	merged = &profile->classes[fw_min(index, FW_MAX_NODE_CLASSES - 1)];
	merged->cpus = (uint32_t)fw_max(merged->cpus, added->cpus);
	merged->cpus_per_core = (uint32_t)fw_max(merged->cpus_per_core, added->cpus_per_core);
	merged->gpus = (uint32_t)fw_max(merged->gpus, added->gpus);
	merged->min_memory = fw_min(merged->min_memory, added->min_memory);
	merged->max_memory = fw_max(merged->max_memory, added->max_memory);
}

void fw_profile_nodes(struct fw_node_profile *profile, const struct fw_node_table *table,
		      struct fw_node_set nodes)
{
	profile->class_count = 0;
	for (uint32_t index = 0; fw_find_next_node(nodes, &index); index++) {
		struct fw_node node = fw_get_node(table, index);
		struct fw_node_class added = fw_classify_node(&node);

		fw_add_node_class(profile, &added);
	}
}
