/*
 * The members for usage that only newer releases have in their association, QOS and job records.
 */
#ifndef FAIRWAY_COMPAT_USAGE_FIELDS_H
#define FAIRWAY_COMPAT_USAGE_FIELDS_H

#include "plugins/compat/slurm.h"

/* TresDecayHalfLife of an association or a QOS, in seconds by TRES, or nullptr if it has none. */
#if SLURM_AT_LEAST(26, 11)
#define GET_TRES_HALF_LIVES(record) ((record)->tres_decay_hl_ctld)
#define SLURM_USES_TRES_HALF_LIVES() assoc_mgr_tres_decay_hl_in_use()
#else
#define GET_TRES_HALF_LIVES(record) nullptr
#define SLURM_USES_TRES_HALF_LIVES() false
#endif

/* Whether Slurm simulated the start of job on copies of its association's and QOS's counters. */
static inline bool compat_is_simulated_on_copies(const job_record_t *job)
{
	return SLURM_AT_LEAST(26, 5) && job->tres_alloc_cnt == job->tres_req_cnt;
}

/* Whether that simulation also used a copy for the QOS of the job's partition. */
static inline bool compat_has_partition_qos_copy([[maybe_unused]] const job_record_t *job)
{
#if SLURM_AT_LEAST(26, 5)
	return job->part_ptr && job->part_ptr->qos_ptr && job->part_ptr->qos_ptr->usage_het;
#else
	return false;
#endif
}

/* Sets the factor with which Slurm adjusts run-minutes when the time limit of job changes. */
static inline void compat_set_booked_usage_factor([[maybe_unused]] job_record_t *job,
						  [[maybe_unused]] double usage_factor)
{
#if SLURM_AT_LEAST_PATCH(26, 5, 5)
	job->booked_usage_factor = usage_factor;
#endif
}

#endif
