#include "common/memory/routing.h"

static bool can_start_in(const struct fw_memory_job *job, const struct fw_memory_candidate *target)
{
	struct fw_request strict = job->job.request;
	struct fw_memory_evaluation evaluation;
	struct fw_admission admission;

	strict.is_strict = true;
	evaluation = fw_evaluate_memory(target, &strict, job->memory);
	if (evaluation.reject_reason || fw_has_expired(target->cluster->deadline))
		return false;
	admission = fw_get_admission(&job->job, target->partition);
	return fw_is_evaluation_allowed(&job->job, &evaluation, &admission);
}

/* A job that exceeds threshold only if its tasks are packed is routed only if origin rejects it. */
static bool exceeds_threshold(const struct fw_memory_job *job,
			      const struct fw_memory_candidate *origin, uint64_t threshold)
{
	struct fw_node_bounds bounds = fw_compute_candidate_bounds(origin, &job->job.request);

	if (fw_get_min_node_memory(&bounds, job->memory) > threshold)
		return true;
	return fw_get_max_node_memory(&bounds, job->memory) > threshold &&
	       fw_evaluate_memory(origin, &job->job.request, job->memory).reject_reason;
}

uint64_t fw_find_route(const struct fw_memory_policy *policy, const struct fw_memory_job *job,
		       const struct fw_memory_candidate *origin, struct fw_memory_candidate *target)
{
	if (!job->has_request || !job->memory.amount || job->job.reservations)
		return 0;
	for (size_t i = origin->rule.route_count; i-- > 0;) {
		const struct fw_route *route = &origin->rule.routes[i];
		const struct fw_partition *partition;

		if (!exceeds_threshold(job, origin, route->threshold))
			continue;
		partition = fw_find_partition_any_case(policy->cluster, route->partition);
		if (partition == origin->partition)
			return 0;
		if (!partition || !fw_is_partition_up(partition))
			continue;
		fw_init_candidate(target, policy, job, partition, origin->listed_nodes);
		if (can_start_in(job, target))
			return route->threshold;
	}
	return 0;
}
