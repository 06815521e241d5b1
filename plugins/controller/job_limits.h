/*
 * Reads the limits of Slurm's associations and QOS into a struct fw_job_limits. Needs the
 * association, QOS and TRES locks, and the partition lock.
 */
#ifndef FAIRWAY_CONTROLLER_JOB_LIMITS_H
#define FAIRWAY_CONTROLLER_JOB_LIMITS_H

#include "common/limits/job_limits.h"
#include "plugins/compat/slurm.h"

/* Returns limits that allow any job, with partition's billing weights. */
struct fw_job_limits create_partition_limits(const part_record_t *partition);

/*
 * Narrows limits to those of a job with assoc and qos, either of which may be nullptr. For
 * each limit, the partition's QOS overrides the job's, which overrides the association's.
 */
void narrow_job_limits(struct fw_job_limits *limits, const slurmdb_assoc_rec_t *assoc,
		       const slurmdb_qos_rec_t *qos, const part_record_t *partition);

#endif
