#include "plugins/priority/priority_update.h"

#include <string.h>

#include "common/util/clock.h"
#include "plugins/compat/priority_array.h"
#include "plugins/priority/prefetch.h"
#include "plugins/priority/score.h"
#include "plugins/util/arrays.h"

/* More new jobs than this within one refresh can only mean that the ids wrapped around. */
static constexpr uint32_t MAX_NEW_JOB_COUNT = 100'000;

struct priority_change {
	const job_record_t *address; /* only for prefetching */
	uint32_t id;
	uint32_t old_priority;
	uint32_t new_priority;
	uint32_t row_count; /* in new_rows, after those of the previous change */
};

struct refresh {
	struct priority_updater *updater;
	const struct assoc_tree *tree;
	struct scorer scorer;
	time_t start_time;
	size_t changed_job_count;
	size_t change_count;
	size_t row_count;
	bool has_split_array; /* a job id has a different record than in the snapshot */
};

static const slurmctld_lock_t job_locks = {
	.conf = READ_LOCK, .job = WRITE_LOCK, .node = READ_LOCK, .part = READ_LOCK, .fed = READ_LOCK
};

static void lock_jobs_and_assocs(void)
{
	lock_slurmctld(job_locks);
	assoc_mgr_lock(&(assoc_mgr_lock_t){ .assoc = READ_LOCK, .qos = READ_LOCK });
}

static void unlock_jobs_and_assocs(void)
{
	assoc_mgr_unlock(&(assoc_mgr_lock_t){ .assoc = READ_LOCK, .qos = READ_LOCK });
	unlock_slurmctld(job_locks);
}

static bool is_refreshable(const struct priority_settings *settings, const job_record_t *job)
{
	return job && is_job_scored(settings, job) && !IS_JOB_POWER_UP_NODE(job);
}

static void score_in_place(struct refresh *refresh, job_record_t *job)
{
	if (is_refreshable(refresh->updater->settings, job))
		job->priority = score_job(&refresh->scorer, job);
}

static uint32_t *reserve_new_rows(struct refresh *refresh, size_t count)
{
	struct priority_updater *updater = refresh->updater;

	if (!count)
		return nullptr;
	updater->new_rows = reserve_array_capacity(updater->new_rows,
						   (refresh->row_count + count) * sizeof(uint32_t));
	return &updater->new_rows[refresh->row_count];
}

static void stage_job_priority(struct refresh *refresh, job_record_t *job)
{
	struct priority_change *change = &refresh->updater->changes[refresh->change_count];
	const uint32_t *old_rows;
	uint32_t *rows;
	size_t count;

	/*
	 * The scheduler may read a new priority array before the refresh is published, so that
	 * array is filled from the fair-share factors published so far.
	 */
	if (!compat_resize_priority_array(job) || has_admin_priority(job))
		(void)score_job(&refresh->scorer, job);
	if (has_admin_priority(job))
		return;
	old_rows = compat_get_priority_array(job, &count);
	rows = reserve_new_rows(refresh, count);
	*change = (struct priority_change){
		job, job->job_id, job->priority,
		score_job_with_fairshare(&refresh->scorer, job,
					 get_job_fairshare_factor(refresh->tree, job), rows),
		(uint32_t)count
	};
	if (change->new_priority == job->priority &&
	    (!count || !memcmp(rows, old_rows, count * sizeof(*rows))))
		return;
	refresh->change_count++;
	refresh->row_count += count;
}

/* A pipeline: a job's record is prefetched, then what it points to, and then it is scored. */
static void stage_slice(struct refresh *refresh, const struct job_snapshot *snapshot, size_t first,
			size_t count)
{
	const size_t lag = PREFETCH_DISTANCE / 2;
	job_record_t *jobs[JOBS_PER_SLICE];

	for (size_t i = 0; i < count + lag; i++) {
		if (first + i + lag < snapshot->count)
			prefetch_score_fields(snapshot->addresses[first + i + lag]);
		if (i < count) {
			job_record_t *job = find_job_record(snapshot->ids[first + i]);

			refresh->has_split_array |= job && job != snapshot->addresses[first + i];
			jobs[i] = is_refreshable(refresh->updater->settings, job) ? job : nullptr;
			if (jobs[i])
				prefetch_score_details(job);
			else if (job)
				compat_drop_stale_qos_list(job);
		}
		if (i >= lag && jobs[i - lag])
			stage_job_priority(refresh, jobs[i - lag]);
	}
}

void prepare_priority_refresh(struct priority_updater *updater)
{
	lock_slurmctld(job_locks);
	updater->first_new_id = updater->recent_job_id;
	updater->late_job_ids = list_create(xfree_ptr);
	updater->has_late_fixed_job = false;
	unlock_slurmctld(job_locks);
}

static void begin_refresh(struct refresh *refresh, time_t now)
{
	const struct priority_settings *settings = refresh->updater->settings;

	lock_slurmctld(job_locks);
	site_factor_g_update();
	refresh->scorer = create_scorer(settings, nullptr, now, settings->increase_only);
	refresh->start_time = time(nullptr);
	unlock_slurmctld(job_locks);
}

static void stage_all_priorities(struct refresh *refresh, const struct job_snapshot *snapshot)
{
	struct priority_updater *updater = refresh->updater;

	updater->changes = reserve_array_capacity(
		updater->changes, (snapshot->count + 1) * sizeof(*updater->changes));
	for (size_t first = 0; first < snapshot->count; first += JOBS_PER_SLICE) {
		lock_jobs_and_assocs();
		stage_slice(refresh, snapshot, first, MIN(JOBS_PER_SLICE, snapshot->count - first));
		unlock_jobs_and_assocs();
	}
}

/*
 * scontrol top and the scheduler change priorities without notifying the plugin. Each further field
 * that is read here lengthens the longest lock hold by half, so the job state is not tested: a job
 * that has started or ended meanwhile still gets its staged priority.
 */
static bool is_change_current(const struct priority_updater *updater, const job_record_t *job,
			      const struct priority_change *change)
{
	return job->priority == change->old_priority &&
	       !(updater->has_late_fixed_job && job->direct_set_prio);
}

static bool publish_rows(const struct refresh *refresh, const struct priority_change *change,
			 const job_record_t *job, const uint32_t *new_rows)
{
	size_t count;
	uint32_t *rows = compat_get_priority_array(job, &count);

	if (count != change->row_count || last_part_update >= refresh->start_time)
		return false;
	memcpy(rows, new_rows, count * sizeof(*rows));
	return true;
}

static void publish_change(struct refresh *refresh, const struct priority_change *change,
			   size_t first_row)
{
	job_record_t *job = find_job_record(change->id);

	if (!job)
		return;
	refresh->has_split_array |= job != change->address;
	if (is_change_current(refresh->updater, job, change) &&
	    (!change->row_count ||
	     publish_rows(refresh, change, job, &refresh->updater->new_rows[first_row])))
		job->priority = change->new_priority;
	else
		score_in_place(refresh, job);
	refresh->changed_job_count++;
}

static void publish_changes(struct refresh *refresh)
{
	const struct priority_change *changes = refresh->updater->changes;
	size_t first_row = 0;

	for (size_t i = 0; i < refresh->change_count; i++) {
		size_t ahead = MIN(i + (4 * PREFETCH_DISTANCE), refresh->change_count - 1);

		prefetch_publish_fields(changes[ahead].address);
		publish_change(refresh, &changes[i], first_row);
		first_row += changes[i].row_count;
	}
}

static int score_late_job(void *id, void *context)
{
	struct refresh *refresh = context;

	score_in_place(refresh, find_job_record(*(uint32_t *)id));
	refresh->changed_job_count++;
	return 0;
}

/*
 * A task that is split off an array gets a new id and the array's priority, without a call to
 * priority_p_set. get_next_job_id accesses StateSaveLocation, so it is called only after a split.
 */
static void score_split_tasks(struct refresh *refresh)
{
	uint32_t end = get_next_job_id(true);
	uint32_t count = MIN(end - refresh->updater->first_new_id, MAX_NEW_JOB_COUNT);

	for (uint32_t id = end - count; id != end; id++) {
		job_record_t *job = find_job_record(id);

		if (job && job->array_job_id)
			(void)score_late_job(&id, refresh);
	}
	refresh->updater->recent_job_id = end;
}

/*
 * Backfill sets bf_active before it takes the job lock, and compares last_job_update across each
 * yield. While the job lock is held here, an active pass is therefore in a yield or about to begin.
 */
static bool would_abort_backfill(void)
{
	return __atomic_load_n(&slurmctld_diag_stats.bf_active, __ATOMIC_RELAXED) &&
	       !xstrcasestr(slurm_conf.sched_params, "bf_continue");
}

/* A new last_job_update makes polling clients fetch the queue again, and backfill start a pass. */
static void announce_changes(struct priority_updater *updater, size_t changed_job_count)
{
	updater->throttle.is_pending |= changed_job_count > 0;
	if (fw_poll_update_throttle(&updater->throttle, would_abort_backfill(),
				    fw_get_monotonic_seconds(), slurm_conf.priority_calc_period))
		last_job_update = time(nullptr);
}

static void publish_refresh(struct refresh *refresh)
{
	lock_jobs_and_assocs();
	refresh->scorer.shares = refresh->updater->tree = refresh->tree;
	publish_changes(refresh);
	(void)list_for_each(refresh->updater->late_job_ids, score_late_job, refresh);
	FREE_NULL_LIST(refresh->updater->late_job_ids);
	if (refresh->has_split_array)
		score_split_tasks(refresh);
	announce_changes(refresh->updater, refresh->changed_job_count);
	unlock_jobs_and_assocs();
}

static void publish_fairshare(struct priority_updater *updater)
{
	publish_assoc_tree(updater->tree);
	lock_slurmctld(job_locks);
	updater->tree = nullptr;
	unlock_slurmctld(job_locks);
}

size_t refresh_priorities(struct priority_updater *updater, const struct job_snapshot *snapshot,
			  const struct assoc_tree *tree, time_t now)
{
	struct refresh refresh = { .updater = updater, .tree = tree };

	begin_refresh(&refresh, now);
	stage_all_priorities(&refresh, snapshot);
	publish_refresh(&refresh);
	publish_fairshare(updater);
	free_scorer(&refresh.scorer);
	return refresh.changed_job_count;
}

/* Returns how many jobs were scored. */
static size_t score_jobs_awaiting_rows(struct priority_updater *updater)
{
	struct refresh refresh = { .updater = updater };

	if (!updater->jobs_awaiting_rows)
		return 0;
	refresh.scorer = create_scorer(updater->settings, nullptr, time(nullptr),
				       updater->settings->increase_only);
	(void)list_for_each(updater->jobs_awaiting_rows, score_late_job, &refresh);
	free_scorer(&refresh.scorer);
	FREE_NULL_LIST(updater->jobs_awaiting_rows);
	updater->has_jobs_awaiting_rows = false;
	return refresh.changed_job_count;
}

void run_deferred_priority_work(struct priority_updater *updater)
{
	if (!updater->has_jobs_awaiting_rows && !updater->throttle.is_pending)
		return;
	lock_jobs_and_assocs();
	announce_changes(updater, score_jobs_awaiting_rows(updater));
	unlock_jobs_and_assocs();
}

static void append_job_id(list_t *ids, const job_record_t *job)
{
	uint32_t *id = xmalloc(sizeof(*id));

	*id = job->job_id;
	list_append(ids, id);
}

static void defer_rows(struct priority_updater *updater, const job_record_t *job)
{
	if (!updater->jobs_awaiting_rows)
		updater->jobs_awaiting_rows = list_create(xfree_ptr);
	append_job_id(updater->jobs_awaiting_rows, job);
	updater->has_jobs_awaiting_rows = true;
}

uint32_t score_single_job(struct priority_updater *updater, job_record_t *job)
{
	assoc_mgr_lock_t locks = { .assoc = READ_LOCK, .qos = READ_LOCK };
	struct scorer scorer =
		create_scorer(updater->settings, updater->tree, time(nullptr), false);
	uint32_t priority;

	if (updater->late_job_ids)
		append_job_id(updater->late_job_ids, job);
	if (job->priority == NO_VAL)
		updater->recent_job_id = job->job_id;
	updater->has_late_fixed_job |= has_admin_priority(job);
	site_factor_g_set(job);
	init_job_assoc_factor(job, get_fairshare_policy(updater->settings));
	assoc_mgr_lock(&locks);
	priority = score_job(&scorer, job);
	assoc_mgr_unlock(&locks);
	free_scorer(&scorer);
	if (compat_needs_priority_array(job))
		defer_rows(updater, job);
	return priority;
}

void free_priority_updater(struct priority_updater *updater)
{
	FREE_NULL_LIST(updater->jobs_awaiting_rows);
	xfree(updater->changes);
	xfree(updater->new_rows);
}
