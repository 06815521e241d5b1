/*
 * The priorities of a job that names several partitions or QOS. The scheduler reads them from an
 * array, unchecked: one row for each partition and QOS, with the QOS changing fastest.
 *
 * All functions require the job and partition locks.
 */
#ifndef FAIRWAY_COMPAT_PRIORITY_ARRAY_H
#define FAIRWAY_COMPAT_PRIORITY_ARRAY_H

#include "plugins/compat/slurm.h"

/* Either may be nullptr: there is no QOS without slurmdbd, and a partition can be deleted. */
struct placement {
	part_record_t *partition;
	slurmdb_qos_rec_t *qos;
};

typedef void (*row_visitor)(struct placement placement, void *context);

/* Returns nullptr unless job requests several QOS and has not finished. */
list_t *compat_get_job_qos_list(const job_record_t *job);

/*
 * Frees the job's list of QOS if one of them was deleted after the job finished, since a requeue
 * would bring the freed record back into use. Requires the job write lock.
 */
void compat_drop_stale_qos_list(job_record_t *job);

/*
 * Returns the placement that job->priority is computed for. A job with several QOS and no array has
 * that priority in all its rows, so it gets the lowest QOS and partition.
 */
struct placement compat_get_job_placement(const job_record_t *job);

/* Whether job still lacks its array, which compat_resize_priority_array allocates after submission.
 */
bool compat_needs_priority_array(const job_record_t *job);

/* Visits the rows in the array's order, or the only placement of a job that names one. */
void compat_visit_job_rows(const job_record_t *job, row_visitor visit, void *context);

/*
 * Resizes the array for the job's current lists, or frees it if job can have none. Returns false
 * if that leaves a new array of zeros, which the caller must fill before it releases the job lock.
 */
bool compat_resize_priority_array(job_record_t *job);

/* Returns the record that points to the array, for prefetching. */
const void *compat_get_priority_array_owner(const job_record_t *job);

/* Returns the array and sets *count to its length: nullptr and 0 if there is none. */
uint32_t *compat_get_priority_array(const job_record_t *job, size_t *count);

#endif
