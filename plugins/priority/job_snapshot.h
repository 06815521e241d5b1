/*
 * The ids of the jobs of one cycle, collected in slices, so that no hold of the job lock grows with
 * the queue and Slurm's list is traversed only once.
 *
 * Jobs may be added or purged between slices. A job that exists throughout is included exactly
 * once; one that is added meanwhile may be missing.
 */
#ifndef FAIRWAY_PRIORITY_JOB_SNAPSHOT_H
#define FAIRWAY_PRIORITY_JOB_SNAPSHOT_H

#include "plugins/compat/slurm.h"

constexpr size_t JOBS_PER_SLICE = 1024;

/* Starts zeroed. Once the job lock is released, a job must be looked up by its id. */
struct job_snapshot {
	list_itr_t *iterator;
	size_t count;
	uint32_t *ids;
	job_record_t **addresses; /* only for prefetching once the lock is released */
};

/* begin_job_snapshot, extend_job_snapshot and end_job_snapshot need the job lock. */
void begin_job_snapshot(struct job_snapshot *snapshot);

/* Appends the next slice, and returns the number of jobs in it; 0 at the end of the list. */
size_t extend_job_snapshot(struct job_snapshot *snapshot);

void end_job_snapshot(struct job_snapshot *snapshot);

void free_job_snapshot(struct job_snapshot *snapshot);

#endif
