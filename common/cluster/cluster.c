#include "common/cluster/cluster.h"

#include "common/util/saturating_math.h"

const struct fw_partition *fw_find_partition(const struct fw_cluster *cluster, struct fw_span name)
{
	for (size_t i = 0; i < cluster->partition_count; i++)
		if (fw_span_equals_string(name, cluster->partitions[i].name))
			return &cluster->partitions[i];
	return nullptr;
}

const struct fw_partition *fw_find_partition_any_case(const struct fw_cluster *cluster,
						      const char *name)
{
	for (size_t i = 0; name && i < cluster->partition_count; i++)
		if (fw_span_equals_string_ignore_case(fw_make_span(name),
						      cluster->partitions[i].name))
			return &cluster->partitions[i];
	return nullptr;
}

const struct fw_partition *fw_find_default_partition(const struct fw_cluster *cluster)
{
	for (size_t i = 0; i < cluster->partition_count; i++)
		if (cluster->partitions[i].is_default)
			return &cluster->partitions[i];
	return nullptr;
}

bool fw_is_account_allowed(const struct fw_partition *partition,
			   struct fw_user_account user_account)
{
	struct fw_span account;

	if (partition->allow_accounts)
		return fw_find_listed_account(partition->allow_accounts, user_account.accounts,
					      &account);
	return !fw_find_listed_account(partition->deny_accounts, user_account.accounts, &account);
}

struct fw_available_resources fw_get_partition_resources(const struct fw_cluster *cluster,
							 const struct fw_partition *partition)
{
	return (struct fw_available_resources){
		.node_table = &cluster->nodes,
		.nodes = partition->nodes,
		.max_cpus_per_node = partition->max_cpus_per_node,
		.max_cpus_may_count_cores = cluster->max_cpus_may_count_cores,
		.deadline = cluster->deadline,
		.is_memory_consumable = partition->is_memory_consumable,
		.allocates_whole_cores = partition->allocates_whole_cores,
		.allocates_whole_sockets = partition->allocates_whole_sockets
	};
}

uint64_t fw_get_first_node_memory(const struct fw_cluster *cluster,
				  const struct fw_partition *partition)
{
	uint32_t first_node = 0;

	return fw_find_next_node(partition->nodes, &first_node)
		       ? fw_get_node(&cluster->nodes, first_node).memory
		       : 0;
}

static uint32_t count_cpus_for_memory(uint64_t memory, uint64_t memory_per_cpu)
{
	return (uint32_t)fw_min(fw_divide_up(memory, memory_per_cpu), UINT16_MAX);
}

/* Rounds node_cpus up so that all tasks on request->min_nodes nodes get the same CPU count. */
static uint32_t round_up_to_equal_tasks(const struct fw_request *request, uint32_t node_cpus)
{
	uint64_t nodes = fw_max(request->min_nodes, 1);
	uint64_t tasks = request->tasks_per_node ? request->tasks_per_node * nodes : request->tasks;

	if (!tasks)
		return node_cpus;
	return (uint32_t)fw_min(fw_divide_up(node_cpus * nodes, tasks) * tasks / nodes, UINT16_MAX);
}

bool fw_add_cpus_for_memory(struct fw_request *request, uint64_t node_memory,
			    const struct fw_cluster *cluster, const struct fw_partition *partition)
{
	uint64_t task_cpus = fw_max(request->cpus_per_task, 1);
	uint32_t factor;
	uint32_t node_cpus;

	if (!partition->max_memory_per_cpu)
		return false;
	factor = count_cpus_for_memory(request->memory_per_cpu, partition->max_memory_per_cpu);
	if (factor > 1) {
		request->cpus_per_task = (uint32_t)task_cpus * factor;
		request->memory_per_cpu = fw_divide_up(request->memory_per_cpu, factor);
		/* Slurm may overwrite it with the new cpus_per_task. */
		request->cpus_per_node = 0;
		return true;
	}
	node_cpus = count_cpus_for_memory(node_memory, partition->max_memory_per_cpu);
	if (node_cpus <= fw_max(request->cpus_per_node, task_cpus))
		return false;
	request->cpus_per_node = cluster->may_underallocate_cpus
					 ? node_cpus
					 : round_up_to_equal_tasks(request, node_cpus);
	return true;
}
