/*
 * Converts a job into a struct fw_job, for the filters and the command. A job that is already in
 * the queue is first copied into a job_desc_msg_t, so that it is converted like a new submission.
 */
#ifndef FAIRWAY_RECORDS_JOB_CONVERSION_H
#define FAIRWAY_RECORDS_JOB_CONVERSION_H

#include <string.h>

#include "plugins/compat/identity.h"
#include "plugins/records/field_values.h"

/*
 * The result borrows the strings of description. The caller sets the owner's accounts,
 * may_exceed_partition, and the required and excluded nodes.
 */
struct fw_job convert_job(const job_desc_msg_t *description);

/*
 * Returns a queued job's cpus_per_tres or mem_per_tres, or nullptr if it is not the user's request.
 * Slurm stores DefCpuPerGPU and DefMemPerGPU in the same fields, without the "gres" prefix.
 */
static inline char *get_requested_tres(char *tres)
{
	return xstrncmp(tres, "gpu:", strlen("gpu:")) ? tres : nullptr;
}

/*
 * Designated initializers that copy a queued job's request into a job_desc_msg_t, without the
 * memory or the magnetic reservation that Slurm assigned. In slurmctld, job is a job_record_t and
 * details is job->details; in the command, both are the slurm_job_info_t. flags and memory are the
 * job's bit flags and pn_min_memory. The caller adds the fields in which those structs differ.
 */
/* clang-format off */
#define QUEUED_JOB_FIELDS(job, details, flags, memory)                                             \
	.core_spec = (details)->core_spec,                                                         \
	.cpus_per_tres = get_requested_tres((job)->cpus_per_tres),                                 \
	.deadline = (job)->deadline,                                                               \
	.features = (details)->features,                                                           \
	.licenses = (job)->licenses,                                                               \
	.max_nodes = (details)->max_nodes,                                                         \
	.mem_per_tres = get_requested_tres((job)->mem_per_tres),                                   \
	.ntasks_per_node = (details)->ntasks_per_node,                                             \
	.num_tasks = (details)->num_tasks,                                                         \
	.partition = (job)->partition,                                                             \
	.pn_min_memory = (flags) & JOB_MEM_SET ? (memory) : NO_VAL64,                              \
	.pn_min_tmp_disk = (details)->pn_min_tmp_disk,                                             \
	.prefer = (details)->prefer,                                                               \
	.reservation = (flags) & JOB_MAGNETIC && IS_JOB_PENDING(job) ? nullptr : (job)->resv_name, \
	.time_limit = (job)->time_limit,                                                           \
	.time_min = (job)->time_min,                                                               \
	.tres_per_job = (job)->tres_per_job,                                                       \
	.tres_per_node = (job)->tres_per_node,                                                     \
	.tres_per_socket = (job)->tres_per_socket,                                                 \
	.tres_per_task = (job)->tres_per_task,                                                     \
	JOB_OWNER_FIELDS(job)
/* clang-format on */

#endif
