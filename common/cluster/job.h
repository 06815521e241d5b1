/*
 * A job as the filters see it, and the accounting limits that apply to it. Strings and node sets
 * are borrowed, lists are comma-separated, and any string may be null.
 */
#ifndef FAIRWAY_CLUSTER_JOB_H
#define FAIRWAY_CLUSTER_JOB_H

#include <time.h>

#include "common/cluster/access_list.h"
#include "common/cluster/request.h"

struct fw_partition;

enum fw_tres : uint8_t {
	FW_TRES_CPU,
	FW_TRES_MEMORY,
	FW_TRES_NODE,
	FW_TRES_GPU,
	FW_TRES_BILLING,
	FW_TRES_COUNT
};

/*
 * The association and QOS limits on one job. A maximum of UINT64_MAX is not set. The other members
 * are read only if is_enforced is true.
 */
struct fw_job_limits {
	bool is_enforced;
	bool is_exhausted; /* a limit on the job count is reached */
	uint64_t max_minutes;
	uint64_t max_per_job[FW_TRES_COUNT];
	uint64_t max_per_node[FW_TRES_COUNT];
	uint64_t max_tres_minutes[FW_TRES_COUNT];
	uint64_t min_per_job[FW_TRES_COUNT];
	double billing_weights[FW_TRES_COUNT];
};

/* A job's access to one partition, and its accounting limits there. */
struct fw_admission {
	bool is_denied;
	bool has_partition_association; /* Slurm then refuses the partition in a list */
	struct fw_job_limits limits;
};

struct fw_job {
	struct fw_request request;
	struct fw_user_account owner;
	const char *reservations;
	const char *partitions;
	const char *default_partition; /* its reservation's, or null for the cluster's */
	const char *qos;
	const char *licenses;
	const char *prefer;
	time_t begin;
	time_t deadline;
	uint32_t minutes;	       /* --time, or 0 for the default */
	uint32_t min_minutes;	       /* --time-min */
	bool has_memory_request;       /* so no default applies */
	bool may_overlap_reservations; /* --signal=R */
	bool may_exceed_partition;
	bool is_update;
	/* The nodes that earlier components of a heterogeneous job require of its reservation. */
	uint32_t earlier_component_nodes;
	/* If null, the job may use every partition, with no limit. */
	struct fw_admission (*get_admission)(const struct fw_job *job,
					     const struct fw_partition *partition);
	const void *admission_context;
};

#endif
