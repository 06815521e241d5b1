#include "common/cluster/request.h"

#include "common/util/saturating_math.h"

uint64_t fw_count_tasks(const struct fw_request *request)
{
	return request->tasks ? request->tasks
			      : fw_max(request->min_nodes, 1) * fw_max(request->tasks_per_node, 1);
}

uint64_t fw_count_cpus(const struct fw_request *request)
{
	return fw_max(fw_saturating_mul(fw_count_tasks(request), fw_max(request->cpus_per_task, 1)),
		      fw_saturating_mul(request->cpus_per_node, fw_max(request->min_nodes, 1)));
}
