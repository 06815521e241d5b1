/*
 * The partitions in which Slurm will consider a job, and the job's access and limits in each.
 */
#ifndef FAIRWAY_CLUSTER_CANDIDATE_PARTITIONS_H
#define FAIRWAY_CLUSTER_CANDIDATE_PARTITIONS_H

#include "common/cluster/cluster.h"

/* Slurm refuses a longer list of partitions, QOS or reservations. */
constexpr size_t FW_MAX_LIST_LENGTH = 1024;

struct fw_partition_list {
	size_t count;
	const struct fw_partition *items[FW_MAX_LIST_LENGTH / 2];
};

/*
 * Fills list with each of the job's partitions once. One that rejects submissions is replaced by
 * its alternate. A job that names none gets its default partition. The list is empty if Slurm will
 * refuse job->partitions.
 */
void fw_list_partitions(const struct fw_cluster *cluster, const struct fw_job *job,
			struct fw_partition_list *list);

/* Returns job->get_admission for partition, or unrestricted access if that is null. */
struct fw_admission fw_get_admission(const struct fw_job *job,
				     const struct fw_partition *partition);

/* Returns the time limit of a job without --time, before any accounting limit. */
uint32_t fw_get_default_minutes(const struct fw_partition *partition);

/* Returns whether partition accepts and starts jobs now. */
static inline bool fw_is_partition_up(const struct fw_partition *partition)
{
	return !partition->rejects_submissions && !partition->is_down;
}

#endif
