#include "plugins/priority/usage/usage_update.h"

#include "plugins/priority/record_check.h"
#include "plugins/priority/usage/decay_file.h"
#include "plugins/priority/usage/recount.h"
#include "plugins/priority/usage/usage_records.h"

static constexpr int MAX_RESCAN_COUNT = 2;

static const slurmctld_lock_t job_locks = { .job = WRITE_LOCK, .part = READ_LOCK };

static void lock_usage(void)
{
	assoc_mgr_lock(&(assoc_mgr_lock_t){ .assoc = WRITE_LOCK, .qos = WRITE_LOCK });
}

static void unlock_usage(void)
{
	assoc_mgr_unlock(&(assoc_mgr_lock_t){ .assoc = WRITE_LOCK, .qos = WRITE_LOCK });
}

static void lock_usage_table(void)
{
	lock_slurmctld(job_locks);
	require_record_layouts();
	lock_usage();
}

static void unlock_usage_table(void)
{
	unlock_usage();
	unlock_slurmctld(job_locks);
}

void init_usage_updater(struct usage_updater *updater, const struct priority_settings *settings)
{
	*updater = (struct usage_updater){ .settings = settings,
					   .is_reset_requested = settings->reset_now };
	if (!slurm_with_slurmdbd())
		return;
	updater->state_directory = xstrdup(slurm_conf.state_save_location);

	struct fw_decay_times saved_times = read_decay_file(updater->state_directory);

	updater->usage_saved_at = read_usage_save_time(updater->state_directory);
	updater->times =
		fw_restore_decay_times(saved_times, updater->usage_saved_at, time(nullptr));
	init_usage_table(
		&updater->table, settings,
		(struct fw_saved_usage){ updater->times.charged_until, updater->usage_saved_at });
}

void free_usage_updater(struct usage_updater *updater)
{
	free_usage_table(&updater->table);
	free_job_snapshot(&updater->snapshot);
	xfree(updater->state_directory);
}

/* If Slurm has saved the usage since the last call, its files are complete up to the last update.
 */
static void sync_decay_file(struct usage_updater *updater)
{
	time_t saved_at = read_usage_save_time(updater->state_directory);

	if (!saved_at || saved_at == updater->usage_saved_at)
		return;
	updater->usage_saved_at = saved_at;
	write_decay_file(updater->state_directory, updater->times);
}

static void decay_or_reset_usage(struct usage_updater *updater, time_t now)
{
	struct fw_decay_settings settings = get_decay_settings(updater->settings);
	struct fw_decay_step step =
		fw_begin_decay_cycle(&updater->times, &settings, updater->is_reset_requested, now);

	updater->is_reset_requested = false;
	if (step.is_reset)
		info("usage is reset by PriorityUsageResetPeriod");
	decay_all_usage(step);
}

/*
 * Rebuilds the snapshot and charges each job up to until. Returns Slurm's count of started jobs
 * from before the first slice.
 */
static uint32_t scan_jobs(struct usage_updater *updater, time_t until)
{
	struct job_snapshot *snapshot = &updater->snapshot;

	lock_usage_table();
	uint32_t start_count = slurmctld_diag_stats.jobs_started;

	updater->last_scan_time = time(nullptr);
	begin_job_snapshot(snapshot);
	begin_usage_scan(&updater->table);
	for (size_t count; (count = extend_job_snapshot(snapshot));) {
		if (updater->state_directory)
			scan_job_slice(&updater->table,
				       &snapshot->addresses[snapshot->count - count], count, until);
		unlock_usage_table();
		lock_usage_table();
	}
	end_job_snapshot(snapshot);
	if (updater->state_directory)
		end_usage_scan(&updater->table);
	unlock_usage_table();
	return start_count;
}

/*
 * If a job has started since *start_count was read, the scan is repeated. After MAX_RESCAN_COUNT
 * repeats, the recount searches all jobs in one lock hold.
 */
static void rescan_and_recount(struct usage_updater *updater, enum recount_target target,
			       uint32_t *start_count)
{
	lock_usage_table();
	for (int i = 0; i < MAX_RESCAN_COUNT && *start_count != slurmctld_diag_stats.jobs_started;
	     i++) {
		unlock_usage_table();
		*start_count = scan_jobs(updater, 0);
		lock_usage_table();
	}
	recount_run_minutes(&updater->table, target,
			    *start_count != slurmctld_diag_stats.jobs_started);
	unlock_usage_table();
}

void update_usage(struct usage_updater *updater, time_t now)
{
	if (!updater->state_directory) {
		(void)scan_jobs(updater, now);
		return;
	}
	sync_decay_file(updater);
	decay_or_reset_usage(updater, now);

	uint32_t start_count = scan_jobs(updater, now);

	updater->times.charged_until = now;
	stage_decay_file(updater->state_directory, updater->times);

	if (!are_job_ends_reported())
		return;
	sort_running_jobs(&updater->table);
	rescan_and_recount(updater, RECOUNT_ASSOCS, &start_count);
	rescan_and_recount(updater, RECOUNT_QOS, &start_count);
}

/*
 * If Slurm reports no job ends, a requeue or resize erases a run without notice. Slurm counts whole
 * seconds, so a scan at the start of each second finds every run that has any usage.
 */
static bool is_scan_due(const struct usage_updater *updater)
{
	slurmctld_lock_t locks = { .job = READ_LOCK };

	lock_slurmctld(locks);
	bool is_due = !are_job_ends_reported() && (last_job_update >= updater->last_scan_time ||
						   time(nullptr) < updater->last_scan_time);

	unlock_slurmctld(locks);
	return is_due;
}

void poll_usage(struct usage_updater *updater)
{
	if (!updater->state_directory)
		return;
	if (is_scan_due(updater))
		(void)scan_jobs(updater, 0);
	sync_decay_file(updater);
}

void handle_job_end(struct usage_updater *updater, job_record_t *job)
{
	if (!updater->state_directory)
		return;
	lock_usage();
	charge_ended_run(&updater->table, job);
	unlock_usage();
}

void save_usage(struct usage_updater *updater)
{
	if (!updater->state_directory)
		return;
	update_usage(updater, time(nullptr));
	if (dump_assoc_mgr_state() == SLURM_SUCCESS)
		write_decay_file(updater->state_directory, updater->times);
}
