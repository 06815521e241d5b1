/*
 * Converts a job description into a struct fw_job, and resolves its nodes, reservation and
 * partition as Slurm will. Needs the node and partition locks.
 */
#ifndef FAIRWAY_CONTROLLER_JOB_REQUEST_H
#define FAIRWAY_CONTROLLER_JOB_REQUEST_H

#include "common/cluster/cluster.h"
#include "plugins/compat/controller.h"
#include "plugins/compat/slurm.h"

/*
 * The job borrows from description. Its owner's accounts and default QOS are not looked up. A host
 * list that is invalid or too costly to expand is ignored, so it never causes a rejection.
 */
struct fw_job open_job_request(const struct fw_cluster *cluster, const job_desc_msg_t *description);
void close_job_request(struct fw_job *job);

/* Returns the partition whose association Slurm assigns to job, or nullptr. */
const struct fw_partition *find_first_partition(const struct fw_cluster *cluster,
						const struct fw_job *job);

/* Returns the nodes of the job's only reservation if it is confined to them, else a null set. */
struct fw_node_set get_reserved_nodes(const job_desc_msg_t *description);

/* Returns the PRIVATE_DATA_ flags in categories that apply to requester. */
uint16_t get_private_data_flags(rpc_sender requester, uint16_t categories);

#endif
