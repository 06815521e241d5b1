/*
 * The resources that a job requests, and the totals that follow from them.
 */
#ifndef FAIRWAY_CLUSTER_REQUEST_H
#define FAIRWAY_CLUSTER_REQUEST_H

#include "common/cluster/node_set.h"

/* A member that is 0 or null is not requested. Memory and tmp_disk are in MiB. */
struct fw_request {
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint32_t cpus;
	uint32_t tasks;
	uint32_t cpus_per_task;
	uint32_t tasks_per_node;
	uint32_t cpus_per_node;
	uint32_t cpus_per_gpu;
	uint32_t tasks_per_gpu;
	uint32_t sockets_per_node; /* not checked by fw_check_fit */
	uint32_t threads_per_core;
	uint32_t tmp_disk;
	uint64_t memory_per_node;
	uint64_t memory_per_cpu;
	uint64_t memory_per_gpu;
	const char *gres_per_job;
	const char *gres_per_node;
	const char *gres_per_task;
	const char *gres_per_socket; /* not checked by fw_check_fit */
	const char *constraint;
	struct fw_node_set required_nodes;
	struct fw_node_set excluded_nodes;
	/* If required_nodes has more than min_nodes, Slurm selects among those alone. */
	bool may_use_nodelist_subset;
	bool has_one_task_per_core; /* checked only if is_strict */
	/*
	 * For suggestions and routing, which must succeed: tasks and memory per CPU use whole cores
	 * or sockets, where the partition allocates those. A fit failure is then no proof.
	 */
	bool is_strict;
	bool overcommit;
	bool exclusive;
	bool has_core_spec; /* not checked by fw_check_fit */
};

/* Returns the number of tasks, specified or implied. */
uint64_t fw_count_tasks(const struct fw_request *request);

/* Returns the total number of CPUs that request requires. */
uint64_t fw_count_cpus(const struct fw_request *request);

#endif
