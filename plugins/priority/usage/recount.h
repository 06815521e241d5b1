/*
 * Recounts the run-minutes in Slurm's association and QOS records from the running jobs of a usage
 * table. Associations and QOS are recounted in separate lock holds, to keep each hold short.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_RECOUNT_H
#define FAIRWAY_PRIORITY_USAGE_RECOUNT_H

#include "plugins/priority/usage/job_usage.h"

enum recount_target : uint8_t {
	RECOUNT_ASSOCS,
	RECOUNT_QOS
};

/* Sorts table->running_jobs by account, for cache locality in a recount. Needs no locks. */
void sort_running_jobs(struct usage_table *table);

/*
 * Recounts target; RECOUNT_ASSOCS must come first. is_scan_stale means that a job may have started
 * since the last scan, so that every job is searched. Needs the same locks as the table.
 */
void recount_run_minutes(struct usage_table *table, enum recount_target target, bool is_scan_stale);

#endif
