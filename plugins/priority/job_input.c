#include "plugins/priority/job_input.h"

#include <string.h>

#include "plugins/compat/controller.h"
#include "plugins/priority/qos_defaults.h"
#include "plugins/records/priority_records.h"

struct fw_scoring_context read_scoring_context(const struct priority_settings *settings, time_t now)
{
	return (struct fw_scoring_context){ .policy = &settings->policy,
					    .now = now,
					    .cluster_nodes = compat_get_node_count(),
					    .cluster_cpus = cluster_cpus };
}

struct fw_tres_input *allocate_tres_inputs(const struct priority_settings *settings)
{
	return xcalloc(settings->policy.tres_weight_count, sizeof(struct fw_tres_input));
}

void read_job_input(const job_record_t *job, struct fw_priority_input *input)
{
	input->accrue_time = job->details->accrue_time;
	input->submit_time = 0;
	input->min_nodes = job->details->min_nodes;
	input->min_cpus = job->details->min_cpus;
	input->max_cpus = job->details->max_cpus;
	input->total_cpus = job->total_cpus;
	input->time_limits.job = job->time_limit;
	input->site_factor = remove_nice_offset(job->site_factor);
	input->nice = remove_nice_offset(job->details->nice);
	input->has_multiple_partitions = job->part_ptr_list != nullptr;
	input->has_multiple_qos = compat_get_job_qos_list(job) != nullptr;
}

/* Without a weight the record is not read, which saves two cache misses per job. */
struct fw_normalized_priority read_assoc_priority(const struct priority_settings *settings,
						  const job_record_t *job)
{
	if (!settings->policy.weights[FW_FACTOR_ASSOC] || !job->assoc_ptr)
		return (struct fw_normalized_priority){};
	return (struct fw_normalized_priority){ job->assoc_ptr->usage->priority_norm,
						job->assoc_ptr->priority };
}

/* A default, and a request for all of a node's memory, differ from partition to partition. */
static uint64_t read_requested_memory(job_record_t *job, part_record_t *partition)
{
	bool is_specified = job->bit_flags & JOB_MEM_SET;
	uint64_t default_memory = partition->def_mem_per_cpu ?: slurm_conf.def_mem_per_cpu;

	if (is_specified && job->details->orig_pn_min_memory)
		return job->tres_req_cnt[TRES_ARRAY_MEM];
	return job_get_tres_mem(nullptr, is_specified ? 0 : default_memory,
				(uint32_t)job->tres_req_cnt[TRES_ARRAY_CPU],
				(uint32_t)job->tres_req_cnt[TRES_ARRAY_NODE], partition,
				job->gres_list_req, is_specified, job_get_sockets_per_node(job),
				job->details->num_tasks);
}

static uint64_t read_requested_billing(job_record_t *job, part_record_t *partition)
{
	uint64_t *request = xcalloc(g_tres_count, sizeof(*request));
	double billing;

	memcpy(request, job->tres_req_cnt, (size_t)slurmctld_tres_cnt * sizeof(*request));
	request[TRES_ARRAY_MEM] = read_requested_memory(job, partition);
	billing = assoc_mgr_tres_weighted(request, partition->billing_weights,
					  slurm_conf.priority_flags, false);
	xfree(request);
	return (uint64_t)billing;
}

/* tres_req_cnt is for one of the job's partitions, so Slurm's functions compute the others. */
static uint64_t read_requested_tres(job_record_t *job, part_record_t *partition, uint32_t index)
{
	if (!job->tres_req_cnt)
		return 0;
	if (job->part_ptr_list && partition && index == TRES_ARRAY_MEM)
		return read_requested_memory(job, partition);
	if (job->part_ptr_list && partition && index == TRES_ARRAY_BILLING)
		return read_requested_billing(job, partition);
	return job->tres_req_cnt[index];
}

static struct fw_tres_input read_tres_input(job_record_t *job, part_record_t *partition,
					    uint32_t index)
{
	bool is_allocated = job->tres_alloc_cnt && job->tres_alloc_cnt[index] != NO_CONSUME_VAL64;

	return (struct fw_tres_input){
		.requested = is_allocated ? 0 : read_requested_tres(job, partition, index),
		.allocated = is_allocated ? job->tres_alloc_cnt[index] : 0,
		.partition_total =
			partition && partition->tres_cnt ? partition->tres_cnt[index] : 0,
		.is_allocated = is_allocated,
		.is_energy = index == TRES_ARRAY_ENERGY,
	};
}

void read_placement_input(const struct priority_settings *settings, job_record_t *job,
			  struct placement placement, struct fw_priority_input *input,
			  struct fw_tres_input *tres_inputs)
{
	part_record_t *partition = placement.partition;

	input->partition =
		partition ? (struct fw_normalized_priority){ partition->norm_priority,
							     partition->priority_job_factor }
			  : (struct fw_normalized_priority){};
	input->time_limits.partition_default = partition ? partition->default_time : NO_VAL;
	input->time_limits.partition_max = partition ? partition->max_time : NO_VAL;
	input->qos =
		placement.qos ? get_qos_priority(placement.qos) : (struct fw_normalized_priority){};
	input->tres = tres_inputs;
	for (size_t i = 0; i < settings->policy.tres_weight_count; i++)
		tres_inputs[i] =
			has_current_tres_indexes(settings)
				? read_tres_input(job, partition, settings->tres_indexes[i])
				: (struct fw_tres_input){};
}
