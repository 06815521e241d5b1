/*
 * Reads the priorities and limits in slurmctld's responses, whose layout differs between releases.
 */
#ifndef FAIRWAY_COMPAT_QUEUE_INFO_H
#define FAIRWAY_COMPAT_QUEUE_INFO_H

#include "plugins/compat/slurm.h"

/* Loads one job, or all the components or array tasks that share id. */
[[nodiscard]] int compat_load_job(job_info_msg_t **response, uint32_t id);

/* Loads the rows of all jobs. */
[[nodiscard]] int compat_load_sprio_rows(priority_factors_response_msg_t **response);

/* Returns nullptr if an administrator set the priority. */
const priority_factors_t *compat_get_row_factors(const priority_factors_object_t *row);

/* Returns nullptr in the releases whose rows have no QOS. */
const char *compat_get_row_qos(const priority_factors_object_t *row);

/* Returns the scheduler's priority for job in partition, or 0 if Slurm does not export it. */
uint32_t compat_get_partition_priority(const job_info_t *job, const char *partition);

/* Returns the run-seconds by TRES of one user or account in a QOS, or nullptr before 24.05. */
const uint64_t *compat_get_run_seconds(const slurmdb_used_limits_t *used);

#define SLURM_HAS_PER_USER_RUN_MINUTES SLURM_AT_LEAST(24, 5)

#endif
