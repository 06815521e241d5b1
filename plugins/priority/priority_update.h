/*
 * Updates the priority of every pending job.
 *
 * The jobs are scored in slices, with the locks released in between, and the new priorities are
 * staged. One final lock hold publishes them together with the fair-share factors, so the scheduler
 * never compares an old priority with a new one. A job that was changed or submitted in the
 * meantime (a late job) is scored again within that hold.
 */
#ifndef FAIRWAY_PRIORITY_PRIORITY_UPDATE_H
#define FAIRWAY_PRIORITY_PRIORITY_UPDATE_H

#include <stdatomic.h>

#include "common/priority/job/update_throttle.h"
#include "plugins/config/priority_settings.h"
#include "plugins/priority/assoc_tree.h"
#include "plugins/priority/job_snapshot.h"

/* Guarded by the job write lock. Starts zeroed, except for settings and throttle. */
struct priority_updater {
	const struct priority_settings *settings;
	list_t *late_job_ids; /* nullptr outside a cycle */
	/* Set while the jobs have its factors and the associations do not; otherwise nullptr. */
	const struct assoc_tree *tree;
	uint32_t recent_job_id;	    /* the latest value of Slurm's id sequence that was seen */
	uint32_t first_new_id;	    /* recent_job_id at the start of the cycle */
	bool has_late_fixed_job;    /* an admin may have fixed a priority at its current value */
	list_t *jobs_awaiting_rows; /* ids of new jobs that may still become job arrays */
	atomic_bool has_jobs_awaiting_rows; /* may be read without the lock */
	struct fw_update_throttle throttle; /* only the cycle's thread uses it */
	/* The staged priorities. Only the cycle's thread uses them, and it reuses the memory. */
	struct priority_change *changes;
	uint32_t *new_rows;
};

/* Starts to record late jobs. Call it before the snapshot is taken. */
void prepare_priority_refresh(struct priority_updater *updater);

/* Returns the number of jobs whose priority changed. Takes its own locks. */
size_t refresh_priorities(struct priority_updater *updater, const struct job_snapshot *snapshot,
			  const struct assoc_tree *tree, time_t now);

/*
 * Call each second. Creates the priority arrays that new jobs await, and announces the changes that
 * were deferred for backfill. Takes its own locks.
 */
void run_deferred_priority_work(struct priority_updater *updater);

/* Scores a job that is submitted, updated or released. Needs the job write lock. */
uint32_t score_single_job(struct priority_updater *updater, job_record_t *job);

void free_priority_updater(struct priority_updater *updater);

#endif
