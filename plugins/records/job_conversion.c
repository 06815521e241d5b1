#include "plugins/records/job_conversion.h"

#include "common/cluster/candidate_partitions.h"
#include "common/cluster/tres_list.h"
#include "common/reservation/schedule.h"

static time_t decode_timestamp(time_t value)
{
	return value == (time_t)NO_VAL || value < 0 ? 0 : MIN(value, FW_FOREVER - 1);
}

static struct fw_request convert_request(const job_desc_msg_t *description)
{
	bool has_core_spec = description->core_spec != NO_VAL16;
	struct fw_request request = {
		.min_nodes = decode_count32(description->min_nodes),
		.max_nodes = decode_count32(description->max_nodes),
		.cpus = decode_count32(description->min_cpus),
		.tasks = decode_count32(description->num_tasks),
		.cpus_per_task = decode_count16(description->cpus_per_task),
		.tasks_per_node = decode_count16(description->ntasks_per_node),
		.cpus_per_node = decode_count16(description->pn_min_cpus),
		.cpus_per_gpu = decode_count16(
			(uint16_t)MIN(fw_sum_gpus(description->cpus_per_tres), NO_VAL16)),
		.tasks_per_gpu = decode_count16(description->ntasks_per_tres),
		.sockets_per_node = decode_count16(description->sockets_per_node),
		.threads_per_core = decode_count16(description->threads_per_core),
		.tmp_disk = decode_count32(description->pn_min_tmp_disk),
		.memory_per_gpu = fw_sum_gpus(description->mem_per_tres),
		.gres_per_job = description->tres_per_job,
		.gres_per_node = description->tres_per_node,
		.gres_per_task = description->tres_per_task,
		.gres_per_socket = description->tres_per_socket,
		.constraint = get_nonempty_string(description->features),
		.may_use_nodelist_subset = SLURM_ALLOWS_NODELIST_SUBSET,
		.has_one_task_per_core = description->ntasks_per_core == 1 ||
					 (slurm_conf.select_type_param & CR_ONE_TASK_PER_CORE &&
					  description->ntasks_per_core == NO_VAL16),
		.overcommit = description->overcommit && description->overcommit != NO_VAL8,
		.exclusive = description->shared == JOB_SHARED_NONE ||
			     (has_core_spec && slurm_conf.conf_flags & CONF_FLAG_ASRU),
		.has_core_spec = has_core_spec,
	};

	decode_memory(description->pn_min_memory, &request.memory_per_node,
		      &request.memory_per_cpu);
	return request;
}

/* A job with GRES counts too, since it may get DefMemPerGPU instead. */
static bool overrides_default_memory(const job_desc_msg_t *description)
{
	return description->pn_min_memory != NO_VAL64 || description->tres_per_job ||
	       description->tres_per_node || description->tres_per_socket ||
	       xstrstr(description->tres_per_task, "gres");
}

/* Returns nullptr if licenses is too long, or has a '|' so that no single license is required. */
static const char *get_required_licenses(const char *licenses)
{
	if (!licenses || strnlen(licenses, FW_MAX_LIST_LENGTH + 1) > FW_MAX_LIST_LENGTH)
		return nullptr;
	return strchr(licenses, '|') ? nullptr : licenses;
}

struct fw_job convert_job(const job_desc_msg_t *description)
{
	return (struct fw_job){
		.request = convert_request(description),
		.owner.uid = description->OWNER_UID,
		.owner.user_name = compat_get_owner(description).name,
		.reservations = get_nonempty_string(description->reservation),
		.partitions = get_nonempty_string(description->partition),
		.qos = get_nonempty_string(description->qos),
		.licenses = get_required_licenses(description->licenses),
		.prefer = get_nonempty_string(description->prefer),
		.begin = decode_timestamp(description->begin_time),
		.deadline = decode_timestamp(description->deadline),
		.minutes = description->time_limit ? decode_minutes(description->time_limit)
						   : FW_UNLIMITED,
		.min_minutes = decode_count32(description->time_min),
		.has_memory_request = overrides_default_memory(description),
		.may_overlap_reservations = description->warn_flags & KILL_JOB_RESV,
	};
}
