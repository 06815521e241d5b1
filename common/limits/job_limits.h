/*
 * Tests one job, regardless of any other, against the limits of its association, its QOS and one
 * partition.
 */
#ifndef FAIRWAY_LIMITS_JOB_LIMITS_H
#define FAIRWAY_LIMITS_JOB_LIMITS_H

#include "common/cluster/cluster.h"

/* Returns limits that are enforced and allow any request, with a billing weight of 1 per CPU. */
struct fw_job_limits fw_create_job_limits(void);

/* Returns the maximum time limit that limits allow for request, in minutes, or UINT64_MAX. */
uint64_t fw_get_max_minutes(const struct fw_job_limits *limits, const struct fw_request *request);

/* Returns whether request satisfies all of limits except those on time. */
bool fw_is_within_limits(const struct fw_job_limits *limits, const struct fw_request *request);

/* Returns the time limit of a request without --time. limits lower MaxTime, but not DefaultTime. */
uint32_t fw_resolve_minutes(const struct fw_partition *partition,
			    const struct fw_job_limits *limits, const struct fw_request *request);

/*
 * Returns whether the access lists, the partition's limits on time and nodes, and the accounting
 * limits let job start with request. The partition's state and nodes are not tested.
 */
bool fw_is_job_allowed(const struct fw_job *job, const struct fw_request *request,
		       const struct fw_partition *partition, const struct fw_admission *admission);

#endif
