/*
 * A cluster's nodes, partitions and reservations, as the filters see them. The plugins fill these
 * structs from slurmctld's records, and the command from Slurm's responses. All strings and node
 * sets are borrowed, lists are comma-separated, and any string but a name may be null. Memory is in
 * MiB.
 */
#ifndef FAIRWAY_CLUSTER_CLUSTER_H
#define FAIRWAY_CLUSTER_CLUSTER_H

#include "common/cluster/job.h"
#include "common/cluster/node.h"
#include "common/util/deadline.h"
#include "common/util/enforcement.h"

/* A limit on minutes or nodes that is not set. */
constexpr uint32_t FW_UNLIMITED = UINT32_MAX;

struct fw_reservation;

struct fw_partition {
	const char *name;
	const char *allow_accounts;
	const char *deny_accounts;
	const char *alternate;
	struct fw_node_set nodes;
	uint32_t max_minutes;
	uint32_t default_minutes; /* 0 if there is none */
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint32_t max_cpus_per_node; /* MaxCPUsPerNode, or 0 */
	uint32_t default_cpus_per_gpu;
	uint64_t default_memory_per_node;
	uint64_t default_memory_per_cpu;
	uint64_t default_memory_per_gpu;
	uint64_t max_memory_per_node; /* or 0 */
	uint64_t max_memory_per_cpu;  /* or 0 */
	bool is_memory_consumable;
	bool allocates_whole_cores;
	bool allocates_whole_sockets;
	bool allocates_whole_nodes;
	bool is_default;
	bool rejects_submissions; /* Slurm redirects them to alternate */
	bool is_down;		  /* it starts no job */
	bool is_public;		  /* a message may suggest it to any user */
};

/* The Reservation= rule of fairway.conf. A limit that is 0 or null is not set. */
struct fw_reservation_rule {
	struct fw_enforcement enforcement;
	uint32_t max_minutes;
	uint32_t max_nodes;
	const char *qos;
};

struct fw_cluster {
	time_t now;
	struct fw_deadline *deadline; /* shared by all searches for one request, or null */
	struct fw_node_table nodes;
	const struct fw_reservation *reservations;
	size_t reservation_count;
	const struct fw_partition *partitions;
	size_t partition_count;
	/* Returns the cluster's total of a license. context is nodes.context. */
	uint64_t (*count_licenses)(const void *context, struct fw_span name);
	/* Null if there are no rules. The reservation called name need not exist. */
	struct fw_reservation_rule (*get_reservation_rule)(const void *rules, struct fw_span name);
	const void *rules;
	const char *gpu_tres;	  /* as this release spells it: gres/gpu */
	uint32_t overrun_minutes; /* ResvOverRun */
	uid_t slurm_uid;
	bool requires_all_partitions;  /* EnforcePartLimits=ALL */
	bool may_underallocate_cpus;   /* Slurm may start a job with too few CPUs */
	bool max_cpus_may_count_cores; /* see fw_available_resources */
	bool enforces_associations;
	bool enforces_limits;
};

/* The nodes that a request is checked against, and how Slurm allocates them. */
struct fw_available_resources {
	const struct fw_node_table *node_table;
	struct fw_node_set nodes;
	const void *reserved_cores; /* for count_cores; null for whole nodes */
	struct fw_deadline *deadline;
	const char *tres_limits;       /* a TRES list that caps the GRES that it names */
	uint32_t max_cpus_per_node;    /* MaxCPUsPerNode, or 0 */
	bool max_cpus_may_count_cores; /* Slurm may apply the limit to cores */
	bool is_memory_consumable;     /* memory limits a node's usable CPUs */
	bool allocates_whole_cores;
	bool allocates_whole_sockets;
	bool excludes_down_nodes;
};

/* Each returns null if there is no such partition. */
const struct fw_partition *fw_find_partition(const struct fw_cluster *cluster, struct fw_span name);
const struct fw_partition *fw_find_partition_any_case(const struct fw_cluster *cluster,
						      const char *name);
const struct fw_partition *fw_find_default_partition(const struct fw_cluster *cluster);

/* Returns whether the partition's AllowAccounts and DenyAccounts let user_account submit. */
bool fw_is_account_allowed(const struct fw_partition *partition,
			   struct fw_user_account user_account);

/* Returns all of the partition's nodes. The result borrows from cluster and partition. */
struct fw_available_resources fw_get_partition_resources(const struct fw_cluster *cluster,
							 const struct fw_partition *partition);

/*
 * Returns the memory that Slurm tests against the partition's limits for a job that requests none.
 */
uint64_t fw_get_first_node_memory(const struct fw_cluster *cluster,
				  const struct fw_partition *partition);

/*
 * Adds CPUs to request, as Slurm does to keep a job within MaxMemPerCPU. node_memory is the job's
 * memory per node, or 0 for --mem-per-cpu. Returns whether request changed.
 */
bool fw_add_cpus_for_memory(struct fw_request *request, uint64_t node_memory,
			    const struct fw_cluster *cluster, const struct fw_partition *partition);

#endif
