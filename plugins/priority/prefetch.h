/*
 * All of the plugin's prefetching. A cycle is bound by memory latency, since Slurm's records are
 * far apart, so each loop over jobs prefetches the fields that a later iteration reads.
 *
 * No function has a visible effect, and a parameter named address may point to a freed record. Add
 * a prefetch only if `make bench BENCH=cycle` shows a gain.
 */
#ifndef FAIRWAY_PRIORITY_PREFETCH_H
#define FAIRWAY_PRIORITY_PREFETCH_H

#include "plugins/compat/priority_array.h"

/* How many jobs ahead a loop prefetches. */
constexpr size_t PREFETCH_DISTANCE = 16;

constexpr size_t CACHE_LINE_BYTES = 64;

/* Inlined, since the compiler may delete a call to a function that has no side effect. */
#define PREFETCH_FUNCTION [[gnu::always_inline]] static inline void

PREFETCH_FUNCTION prefetch_range(const void *address, size_t size)
{
	for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES)
		__builtin_prefetch((const char *)address + offset);
}

PREFETCH_FUNCTION prefetch_snapshot_fields(const job_record_t *address)
{
	__builtin_prefetch(&address->job_id);
	__builtin_prefetch(&address->job_state);
}

static inline const slurmdb_assoc_rec_t *get_assoc_at(job_record_t *const *jobs, size_t count,
						      size_t index)
{
	return index < count && jobs[index] ? jobs[index]->assoc_ptr : nullptr;
}

/*
 * Call before jobs[0] is charged or counted; an element may be nullptr. Each of three stages
 * follows the pointers that the stage before it fetched.
 */
PREFETCH_FUNCTION prefetch_job_assocs(job_record_t *const *jobs, size_t count)
{
	const slurmdb_assoc_rec_t *assoc = get_assoc_at(jobs, count, 12);

	if (assoc) {
		__builtin_prefetch(&assoc->acct);
		__builtin_prefetch(&assoc->id);
		__builtin_prefetch(&assoc->parent_id);
		__builtin_prefetch(&assoc->usage);
	}
	assoc = get_assoc_at(jobs, count, 8);
	if (assoc) {
		__builtin_prefetch(assoc->acct);
		prefetch_range(assoc->usage, sizeof(*assoc->usage) + CACHE_LINE_BYTES);
	}
	assoc = get_assoc_at(jobs, count, 4);
	if (assoc) {
		__builtin_prefetch(assoc->usage->grp_used_tres_run_secs);
		__builtin_prefetch(assoc->usage->usage_tres_raw);
	}
}

/* Call before jobs[0] is charged. */
PREFETCH_FUNCTION prefetch_charge_inputs(job_record_t *const *jobs, size_t count)
{
	prefetch_range(jobs[MIN(PREFETCH_DISTANCE, count - 1)], sizeof(job_record_t));
	__builtin_prefetch(jobs[MIN(4, count - 1)]->tres_alloc_cnt);
	prefetch_job_assocs(jobs, count);
}

PREFETCH_FUNCTION prefetch_recount_fields(const job_record_t *address)
{
	__builtin_prefetch(&address->assoc_ptr);
	__builtin_prefetch(&address->job_id);
	__builtin_prefetch(&address->job_state);
	__builtin_prefetch(&address->part_ptr);
	__builtin_prefetch(&address->qos_ptr);
	__builtin_prefetch(&address->time_limit);
	__builtin_prefetch(&address->user_id);
}

PREFETCH_FUNCTION prefetch_score_fields(const job_record_t *address)
{
	__builtin_prefetch(&address->job_id);
	__builtin_prefetch(&address->job_state);
	__builtin_prefetch(&address->priority);
	__builtin_prefetch(&address->assoc_id);
	__builtin_prefetch(&address->assoc_ptr);
	__builtin_prefetch(&address->details);
	__builtin_prefetch(&address->direct_set_prio);
	__builtin_prefetch(&address->part_ptr_list);
	__builtin_prefetch(&address->part_ptr);
	__builtin_prefetch(&address->prio_factors);
	__builtin_prefetch(&address->qos_ptr);
	__builtin_prefetch(&address->site_factor);
	__builtin_prefetch(&address->time_limit);
	__builtin_prefetch(&address->total_cpus);
	__builtin_prefetch(&address->tres_req_cnt);
	__builtin_prefetch(&address->tres_alloc_cnt);
}

/* The second stage after prefetch_score_fields: the data that those fields point to. */
PREFETCH_FUNCTION prefetch_score_details(const job_record_t *job)
{
	__builtin_prefetch(&job->details->accrue_time);
	__builtin_prefetch(&job->details->max_cpus);
	__builtin_prefetch(&job->details->min_nodes);
	__builtin_prefetch(&job->details->nice);
	__builtin_prefetch(job->tres_req_cnt);
	__builtin_prefetch(&job->tres_req_cnt[TRES_ARRAY_BILLING]);
	__builtin_prefetch(&job->prio_factors->priority_age);
	__builtin_prefetch(&job->prio_factors->priority_site);
	if (job->part_ptr_list) {
		__builtin_prefetch(compat_get_priority_array_owner(job));
		prefetch_range(job->part_ptr_list, 3 * CACHE_LINE_BYTES);
	}
}

PREFETCH_FUNCTION prefetch_publish_fields(const job_record_t *address)
{
	__builtin_prefetch(&address->job_id);
	__builtin_prefetch(&address->priority);
}

#endif
