#include "plugins/priority/usage/recount.h"

#include <string.h>

#include "common/priority/usage/run_minutes.h"
#include "common/util/saturating_math.h"
#include "plugins/compat/qos_counters.h"
#include "plugins/compat/usage_fields.h"
#include "plugins/priority/assoc_walk.h"
#include "plugins/priority/job_snapshot.h"
#include "plugins/priority/prefetch.h"
#include "plugins/priority/usage/usage_records.h"
#include "plugins/records/priority_records.h"

struct recount {
	struct usage_table *table;
	enum recount_target target;
	struct fw_usage_store store;
};

static int compare_account_ids(const void *left, const void *right)
{
	uint32_t a = ((const struct running_job *)left)->account_id;
	uint32_t b = ((const struct running_job *)right)->account_id;

	return FW_COMPARE(a, b);
}

void sort_running_jobs(struct usage_table *table)
{
	if (table->running_count)
		qsort(table->running_jobs, table->running_count, sizeof(*table->running_jobs),
		      compare_account_ids);
}

static void count_job(const struct recount *recount, job_record_t *job, struct usage_entry *entry)
{
	struct fw_job_view view = view_job_usage(job);
	bool counts_assocs = recount->target == RECOUNT_ASSOCS;

	if (counts_assocs) {
		entry->counted_seconds = entry->usage.elapsed.charged_seconds;
		compat_set_booked_usage_factor(job, get_usage_factor(job->qos_ptr));
	}
	fw_add_run_minutes(&recount->store,
			   counts_assocs ? FW_RUN_MINUTES_ASSOCS : FW_RUN_MINUTES_BOTH_QOS, &view,
			   &entry->usage.allocation, entry->counted_seconds);
}

/* For a job whose entry may be missing or stale. */
static int update_and_count_job(void *item, void *context)
{
	job_record_t *job = item;
	const struct recount *recount = context;

	if (is_job_allocated(job))
		count_job(recount, job, update_usage_entry(recount->table, job, 0));
	return 0;
}

static void count_slice(struct recount *recount, const struct running_job *running_jobs,
			size_t count)
{
	job_record_t *jobs[JOBS_PER_SLICE];

	for (size_t i = 0; i < count; i++) {
		const struct running_job *ahead =
			&running_jobs[MIN(i + PREFETCH_DISTANCE, count - 1)];

		prefetch_recount_fields(ahead->address);
		prefetch_range(ahead->entry, sizeof(*ahead->entry) + CACHE_LINE_BYTES);
		prefetch_range(running_jobs[i].entry->usage.allocation.tres, sizeof(uint64_t));
		jobs[i] = find_job_record(running_jobs[i].entry->job_id);
	}
	for (size_t i = 0; i < count; i++) {
		prefetch_job_assocs(&jobs[i], count - i);
		if (jobs[i] && running_jobs[i].entry->has_run_ended)
			(void)update_and_count_job(jobs[i], recount);
		else if (jobs[i] && is_job_allocated(jobs[i]))
			count_job(recount, jobs[i], running_jobs[i].entry);
	}
}

static void count_running_jobs(struct recount *recount, bool is_scan_stale)
{
	const struct usage_table *table = recount->table;

	if (is_scan_stale) {
		(void)list_for_each_ro(job_list, update_and_count_job, recount);
		return;
	}
	for (size_t first = 0; first < table->running_count; first += JOBS_PER_SLICE)
		count_slice(recount, &table->running_jobs[first],
			    MIN(JOBS_PER_SLICE, table->running_count - first));
}

static void clear_assoc_run_seconds(slurmdb_assoc_rec_t *assoc, [[maybe_unused]] void *context)
{
	slurmdb_assoc_usage_t *usage = assoc->usage;

	memset(usage->grp_used_tres_run_secs, 0, usage->tres_cnt * sizeof(uint64_t));
}

void recount_run_minutes(struct usage_table *table, enum recount_target target, bool is_scan_stale)
{
	struct recount recount = { table, target, controller_usage_store };

	if (target == RECOUNT_ASSOCS)
		walk_assocs(clear_assoc_run_seconds, nullptr);
	else
		recount.store.context = compat_clear_qos_counters();
	count_running_jobs(&recount, is_scan_stale);
	if (recount.store.context)
		compat_free_qos_counter_index(recount.store.context);
}
