#include "plugins/priority/job_snapshot.h"

#include "plugins/priority/prefetch.h"
#include "plugins/util/arrays.h"

/* Slurm advances a list's iterators when it deletes an item, so this one stays valid unlocked. */
void begin_job_snapshot(struct job_snapshot *snapshot)
{
	snapshot->iterator = list_iterator_create(job_list);
	snapshot->count = 0;
}

size_t extend_job_snapshot(struct job_snapshot *snapshot)
{
	size_t max_count = snapshot->count + JOBS_PER_SLICE;
	size_t first = snapshot->count;

	snapshot->ids = reserve_array_capacity(snapshot->ids, max_count * sizeof(*snapshot->ids));
	snapshot->addresses =
		reserve_array_capacity(snapshot->addresses, max_count * sizeof(job_record_t *));
	for (job_record_t *job;
	     snapshot->count < max_count && (job = list_next(snapshot->iterator));) {
		prefetch_snapshot_fields(job);
		snapshot->addresses[snapshot->count++] = job;
	}
	for (size_t i = first; i < snapshot->count; i++)
		snapshot->ids[i] = snapshot->addresses[i]->job_id;
	return snapshot->count - first;
}

void end_job_snapshot(struct job_snapshot *snapshot)
{
	list_iterator_destroy(snapshot->iterator);
}

void free_job_snapshot(struct job_snapshot *snapshot)
{
	xfree(snapshot->ids);
	xfree(snapshot->addresses);
}
