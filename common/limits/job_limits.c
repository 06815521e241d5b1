#include "common/limits/job_limits.h"

#include <math.h>

#include "common/cluster/candidate_partitions.h"
#include "common/cluster/tres_list.h"
#include "common/util/saturating_math.h"

struct fw_job_limits fw_create_job_limits(void)
{
	struct fw_job_limits limits = { .is_enforced = true,
					.max_minutes = UINT64_MAX,
					.billing_weights[FW_TRES_CPU] = 1 };

	for (enum fw_tres tres = 0; tres < FW_TRES_COUNT; tres++)
		limits.max_per_job[tres] = limits.max_per_node[tres] =
			limits.max_tres_minutes[tres] = UINT64_MAX;
	return limits;
}

static uint64_t count_gpus(const struct fw_request *request, uint64_t node_count)
{
	return fw_max(
		fw_max(fw_sum_gpus(request->gres_per_job),
		       fw_saturating_mul(fw_sum_gpus(request->gres_per_node), node_count)),
		fw_saturating_mul(fw_sum_gpus(request->gres_per_task), fw_count_tasks(request)));
}

static void count_tres(const struct fw_job_limits *limits, const struct fw_request *request,
		       uint64_t counts[FW_TRES_COUNT])
{
	uint64_t nodes = fw_max(request->min_nodes, 1);
	uint64_t gpus = count_gpus(request, nodes);
	uint64_t cpus = fw_max(request->overcommit ? nodes : fw_count_cpus(request),
			       fw_saturating_mul(gpus, request->cpus_per_gpu));
	double billing = 0;

	counts[FW_TRES_NODE] = nodes;
	counts[FW_TRES_GPU] = gpus;
	counts[FW_TRES_CPU] = cpus;
	counts[FW_TRES_MEMORY] = fw_max(fw_max(fw_saturating_mul(request->memory_per_node, nodes),
					       fw_saturating_mul(request->memory_per_cpu, cpus)),
					fw_saturating_mul(request->memory_per_gpu, gpus));
	for (enum fw_tres tres = 0; tres < FW_TRES_BILLING; tres++)
		billing += limits->billing_weights[tres] * (double)counts[tres];
	counts[FW_TRES_BILLING] = (uint64_t)fmin(fmax(billing, 0), 0x1p62);
}

uint64_t fw_get_max_minutes(const struct fw_job_limits *limits, const struct fw_request *request)
{
	uint64_t minutes = limits->max_minutes;
	uint64_t counts[FW_TRES_COUNT];

	if (!limits->is_enforced)
		return UINT64_MAX;
	count_tres(limits, request, counts);
	for (enum fw_tres tres = 0; tres < FW_TRES_COUNT; tres++)
		if (counts[tres] && limits->max_tres_minutes[tres] != UINT64_MAX)
			minutes = fw_min(minutes, limits->max_tres_minutes[tres] / counts[tres]);
	return minutes;
}

bool fw_is_within_limits(const struct fw_job_limits *limits, const struct fw_request *request)
{
	uint64_t counts[FW_TRES_COUNT];

	if (!limits->is_enforced)
		return true;
	count_tres(limits, request, counts);
	for (enum fw_tres tres = 0; tres < FW_TRES_COUNT; tres++)
		if (counts[tres] > limits->max_per_job[tres] ||
		    counts[tres] < limits->min_per_job[tres] ||
		    fw_divide_up(counts[tres], counts[FW_TRES_NODE]) > limits->max_per_node[tres])
			return false;
	return !limits->is_exhausted;
}

uint32_t fw_resolve_minutes(const struct fw_partition *partition,
			    const struct fw_job_limits *limits, const struct fw_request *request)
{
	uint64_t max_minutes = fw_get_max_minutes(limits, request);

	if (partition->default_minutes || !max_minutes)
		return fw_get_default_minutes(partition);
	return (uint32_t)fw_min(partition->max_minutes, max_minutes);
}

bool fw_is_job_allowed(const struct fw_job *job, const struct fw_request *request,
		       const struct fw_partition *partition, const struct fw_admission *admission)
{
	uint64_t min_nodes = fw_max(request->min_nodes, 1);
	uint32_t minutes = job->min_minutes ? job->min_minutes : job->minutes;

	if (!minutes)
		minutes = fw_resolve_minutes(partition, &admission->limits, request);
	if (admission->is_denied || !fw_is_within_limits(&admission->limits, request) ||
	    minutes > fw_get_max_minutes(&admission->limits, request) ||
	    min_nodes < partition->min_nodes)
		return false;
	if (admission->has_partition_association && fw_has_multiple_items(job->partitions))
		return false;
	/* Slurm refuses whole nodes where MaxCPUsPerNode withholds a part of them. */
	if (job->request.exclusive && partition->max_cpus_per_node)
		return false;
	/* Nor does it reliably allocate whole nodes to tasks that MaxMemPerCPU has enlarged. */
	if (job->request.exclusive &&
	    request->cpus_per_task > fw_max(job->request.cpus_per_task, 1))
		return false;
	return job->may_exceed_partition ||
	       (minutes <= partition->max_minutes &&
		fw_max(min_nodes, request->max_nodes) <= partition->max_nodes);
}
