#include "plugins/controller/job_update.h"

#include <string.h>

#include "common/cluster/candidate_partitions.h"
#include "plugins/records/job_conversion.h"

const struct job_string_field job_string_fields[] = {
	{ offsetof(job_desc_msg_t, account), "account" },
	{ offsetof(job_desc_msg_t, alloc_node), nullptr },
	{ offsetof(job_desc_msg_t, cpus_per_tres), "CPU count per GPU" },
	{ offsetof(job_desc_msg_t, exc_nodes), nullptr },
	{ offsetof(job_desc_msg_t, features), "constraint" },
	{ offsetof(job_desc_msg_t, licenses), nullptr },
	{ offsetof(job_desc_msg_t, mem_per_tres), "memory per GPU" },
	{ offsetof(job_desc_msg_t, partition), "partition list" },
	{ offsetof(job_desc_msg_t, prefer), "list of preferred features" },
	{ offsetof(job_desc_msg_t, qos), "QOS list" },
	{ offsetof(job_desc_msg_t, req_nodes), nullptr },
	{ offsetof(job_desc_msg_t, reservation), "reservation list" },
	{ offsetof(job_desc_msg_t, tres_per_job), "GRES list" },
	{ offsetof(job_desc_msg_t, tres_per_node), "GRES list" },
	{ offsetof(job_desc_msg_t, tres_per_socket), "GRES list" },
	{ offsetof(job_desc_msg_t, tres_per_task), "GRES list" },
};
const size_t job_string_field_count = ARRAY_SIZE(job_string_fields);

const char *find_oversized_string(const job_desc_msg_t *job)
{
	for (size_t i = 0; i < job_string_field_count; i++) {
		const char *string =
			*(char *const *)((const char *)job + job_string_fields[i].offset);

		if (string && job_string_fields[i].name &&
		    strnlen(string, FW_MAX_LIST_LENGTH + 1) > FW_MAX_LIST_LENGTH)
			return job_string_fields[i].name;
	}
	return nullptr;
}

/* Copies only what the user requested: Slurm derives the rest again for each partition. */
void describe_job_record(job_desc_msg_t *description, const job_record_t *job)
{
	const job_details_t *details = job->details;

	memset(description, 0, sizeof(*description));
	*description = (job_desc_msg_t){
		QUEUED_JOB_FIELDS(job, details, job->bit_flags, details->orig_pn_min_memory),
		.account = job->account,
		.alloc_node = job->alloc_node,
		.begin_time = details->begin_time,
		.bitflags = job->bit_flags & (JOB_NTASKS_SET | JOB_PART_ASSIGNED),
		.cpus_per_task = details->orig_cpus_per_task,
		.exc_nodes = details->exc_nodes,
		.min_cpus = details->orig_min_cpus,
		.min_nodes = details->min_nodes,
		.ntasks_per_core = details->mc_ptr && details->mc_ptr->ntasks_per_core != INFINITE16
					   ? details->mc_ptr->ntasks_per_core
					   : NO_VAL16,
		.ntasks_per_tres = details->ntasks_per_tres,
		.overcommit = details->overcommit,
		.pn_min_cpus = (uint16_t)details->orig_pn_min_cpus,
		.qos = GET_QOS_LIST(job) ?: (job->qos_ptr ? job->qos_ptr->name : nullptr),
		.req_nodes = details->req_nodes,
		.shared = REQUIRES_WHOLE_NODES(details) ? JOB_SHARED_NONE : NO_VAL16,
		.sockets_per_node = details->mc_ptr ? details->mc_ptr->sockets_per_node : NO_VAL16,
		.spank_job_env = job->spank_job_env,
		.spank_job_env_size = job->spank_job_env_size,
		.threads_per_core = details->mc_ptr ? details->mc_ptr->threads_per_core : NO_VAL16,
		.warn_flags = job->warn_flags,
	};
}

/* Copies field from update to job and evaluates to 1, or to 0 if its value in update is unset. */
#define MERGE_FIELD(field, unset) (update->field != (unset) ? (job->field = update->field, 1) : 0)

/* Slurm derives task and CPU counts from each other, so an update resets the derived ones. */
static int merge_size_update(job_desc_msg_t *job, const job_desc_msg_t *update)
{
	int change_count = MERGE_FIELD(min_nodes, NO_VAL) + MERGE_FIELD(ntasks_per_node, NO_VAL16);

	if (change_count && (job->ntasks_per_node || !(job->bitflags & JOB_NTASKS_SET)))
		job->num_tasks = NO_VAL;
	change_count += MERGE_FIELD(num_tasks, NO_VAL) + MERGE_FIELD(cpus_per_task, NO_VAL16) +
			MERGE_FIELD(max_nodes, NO_VAL);
	if (change_count) {
		job->min_cpus = NO_VAL;
		job->pn_min_cpus = NO_VAL16;
	}
	return change_count + MERGE_FIELD(min_cpus, NO_VAL) + MERGE_FIELD(pn_min_cpus, NO_VAL16) +
	       MERGE_FIELD(shared, NO_VAL16) + MERGE_FIELD(sockets_per_node, NO_VAL16) +
	       MERGE_FIELD(threads_per_core, NO_VAL16);
}

bool merge_resource_update(job_desc_msg_t *job, const job_desc_msg_t *update)
{
	if (update->partition)
		job->bitflags &= ~JOB_PART_ASSIGNED;
	return merge_size_update(job, update) + MERGE_FIELD(account, nullptr) +
	       MERGE_FIELD(cpus_per_tres, nullptr) + MERGE_FIELD(exc_nodes, nullptr) +
	       MERGE_FIELD(features, nullptr) + MERGE_FIELD(mem_per_tres, nullptr) +
	       MERGE_FIELD(partition, nullptr) + MERGE_FIELD(pn_min_memory, NO_VAL64) +
	       MERGE_FIELD(pn_min_tmp_disk, NO_VAL) + MERGE_FIELD(prefer, nullptr) +
	       MERGE_FIELD(qos, nullptr) + MERGE_FIELD(req_nodes, nullptr) +
	       MERGE_FIELD(tres_per_job, nullptr) + MERGE_FIELD(tres_per_node, nullptr) +
	       MERGE_FIELD(tres_per_socket, nullptr) + MERGE_FIELD(tres_per_task, nullptr);
}

bool merge_schedule_update(job_desc_msg_t *job, const job_desc_msg_t *update)
{
	return MERGE_FIELD(begin_time, 0) + MERGE_FIELD(deadline, 0) +
	       MERGE_FIELD(licenses, nullptr) + MERGE_FIELD(reservation, nullptr) +
	       MERGE_FIELD(time_limit, NO_VAL) + MERGE_FIELD(time_min, NO_VAL);
}
