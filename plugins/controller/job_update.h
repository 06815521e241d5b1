/*
 * Describes a pending job as a submission, before and after an update, so that both are validated
 * like a new job. The descriptions borrow their strings and must not be freed.
 */
#ifndef FAIRWAY_CONTROLLER_JOB_UPDATE_H
#define FAIRWAY_CONTROLLER_JOB_UPDATE_H

#include "plugins/compat/slurm.h"

/* The string fields that describe_job_record sets. */
extern const struct job_string_field {
	size_t offset;	  /* in job_desc_msg_t */
	const char *name; /* for messages; nullptr if Slurm accepts any length */
} job_string_fields[];
extern const size_t job_string_field_count;

/* Returns the name of a field of job that is longer than Slurm accepts, or nullptr. */
const char *find_oversized_string(const job_desc_msg_t *job);

/* Equal jobs give equal bytes, except for the string pointers. Needs the job lock. */
void describe_job_record(job_desc_msg_t *description, const job_record_t *job);

/* Copies the fields of update that decide which nodes fit job. Returns whether any is set. */
bool merge_resource_update(job_desc_msg_t *job, const job_desc_msg_t *update);

/* The same for the times, the licenses and the reservation. */
bool merge_schedule_update(job_desc_msg_t *job, const job_desc_msg_t *update);

#endif
