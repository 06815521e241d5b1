#include "plugins/priority/decay_thread.h"

#include "common/util/clock.h"
#include "plugins/compat/controller.h"
#include "plugins/priority/qos_defaults.h"
#include "plugins/priority/record_check.h"

/*
 * How long Slurm is blocked for a cycle. The timeout is required: an older release can load the
 * plugin while it holds the locks that the cycle needs.
 */
static constexpr int CYCLE_TIMEOUT_SECONDS = 2;

/* Coordinators add and remove associations, so the cycles that this triggers are rate-limited. */
static constexpr int TREE_CYCLE_INTERVAL_SECONDS = 60;

enum request_flag : uint8_t {
	REFRESH_FLAG = 1 << 0,
	RECONFIGURE_FLAG = 1 << 1,
};

static void log_setting_error(const char *key, const char *message)
{
	(void)error("%s: %s: %s: %s. That item is ignored.", plugin_type, slurm_conf.slurm_conf,
		    key, message);
}

static void reload_settings(struct decay_thread *thread, bool is_reconfigure)
{
	slurmctld_lock_t locks = { .conf = READ_LOCK, .job = WRITE_LOCK };

	lock_slurmctld(locks);
	read_priority_settings(&thread->settings, slurmctld_tres_cnt, log_setting_error);
	if (is_reconfigure) {
		thread->usage.is_reset_requested = thread->settings.reset_now;
		compat_reconfigure_site_factor();
	}
	unlock_slurmctld(locks);
}

/* Adding or removing a TRES can change the positions of the others in Slurm's arrays. */
static bool has_tres_count_changed(const struct decay_thread *thread)
{
	assoc_mgr_lock_t locks = { .tres = READ_LOCK };
	bool has_changed;

	assoc_mgr_lock(&locks);
	has_changed = g_tres_count != (uint32_t)thread->settings.slurm_tres_count;
	assoc_mgr_unlock(&locks);
	return has_changed;
}

/* Ticks are about a second apart, so the one nearest to the due time runs the cycle. */
static bool is_cycle_due(const struct decay_thread *thread)
{
	return fw_get_monotonic_seconds() - thread->last_cycle_time >
	       thread->settings.cycle_seconds - 0.5;
}

/*
 * Returns whether added or removed associations trigger a cycle now. If not, it initializes the
 * factors of the new ones.
 */
static bool handle_tree_changes(struct decay_thread *thread)
{
	uint32_t assoc_count = count_assocs();
	double now = fw_get_monotonic_seconds();

	if (assoc_count != thread->cycle_assoc_count && now >= thread->next_tree_cycle_time) {
		thread->next_tree_cycle_time = now + TREE_CYCLE_INTERVAL_SECONDS;
		return true;
	}
	if (assoc_count != thread->polled_assoc_count)
		init_new_assoc_factors(get_fairshare_policy(&thread->settings));
	thread->polled_assoc_count = assoc_count;
	return false;
}

static void run_cycle(struct decay_thread *thread)
{
	time_t now = time(nullptr);
	struct assoc_tree tree;
	size_t changed_count;

	thread->last_cycle_time = fw_get_monotonic_seconds();
	log_record_mismatches();
	prepare_priority_refresh(&thread->priorities);
	update_usage(&thread->usage, now);
	compute_assoc_tree(&tree, get_fairshare_policy(&thread->settings));
	thread->cycle_assoc_count = thread->polled_assoc_count = tree.share_tree.count;
	changed_count =
		refresh_priorities(&thread->priorities, &thread->usage.snapshot, &tree, now);
	free_assoc_tree(&tree);
	log_flag(PRIO, "cycle took %.1f ms for %u associations; %zu jobs changed priority",
		 (fw_get_monotonic_seconds() - thread->last_cycle_time) * 1e3,
		 thread->cycle_assoc_count, changed_count);
}

static void run_tick(struct decay_thread *thread, unsigned request_flags)
{
	if (has_tres_count_changed(thread) || (request_flags & RECONFIGURE_FLAG)) {
		reload_settings(thread, request_flags & RECONFIGURE_FLAG);
		request_flags |= REFRESH_FLAG;
	}
	/* The cycle recounts the run-minutes of any job that Slurm started with the bad factor. */
	if (restore_qos_defaults())
		request_flags |= REFRESH_FLAG;
	run_deferred_priority_work(&thread->priorities);
	if (request_flags || is_cycle_due(thread) || handle_tree_changes(thread))
		run_cycle(thread);
	else
		poll_usage(&thread->usage);
}

static bool is_shutting_down(void)
{
	return __atomic_load_n(&slurmctld_config.shutdown_time, __ATOMIC_RELAXED);
}

/* slurmctld skips its final save of all state if any thread holds one of its locks just then. */
static void handle_tick(void *context, unsigned request_flags)
{
	struct decay_thread *thread = context;

	if (is_shutting_down())
		return;
	run_tick(thread, request_flags);
	thread->has_overlapped_shutdown = is_shutting_down();
}

void init_decay_thread(struct decay_thread *thread)
{
	read_priority_settings(&thread->settings, slurmctld_tres_cnt, log_setting_error);
	init_usage_updater(&thread->usage, &thread->settings);
	thread->priorities = (struct priority_updater){ .settings = &thread->settings,
							.throttle.last_announcement =
								fw_get_monotonic_seconds() };
	thread->has_overlapped_shutdown = false;
	thread->last_cycle_time = 0;
	thread->next_tree_cycle_time = 0;
	thread->cycle_assoc_count = thread->polled_assoc_count = 0;
}

void start_decay_thread(struct decay_thread *thread)
{
	int error_number = start_timer_thread(&thread->timer, handle_tick, thread);

	if (error_number)
		fatal("%s: cannot start a thread: %s", plugin_type, slurm_strerror(error_number));
	request_timer_callback(&thread->timer, REFRESH_FLAG, CYCLE_TIMEOUT_SECONDS);
}

void request_reconfigure(struct decay_thread *thread)
{
	request_timer_callback(&thread->timer, RECONFIGURE_FLAG, CYCLE_TIMEOUT_SECONDS);
}

void request_refresh(struct decay_thread *thread)
{
	request_timer_callback(&thread->timer, REFRESH_FLAG, 0);
}

void stop_decay_thread(struct decay_thread *thread)
{
	slurmctld_lock_t locks = { .job = WRITE_LOCK };

	if (stop_timer_thread(&thread->timer)) {
		if (thread->has_overlapped_shutdown)
			save_all_state();
		save_usage(&thread->usage);
	}
	lock_slurmctld(locks);
	free_usage_updater(&thread->usage);
	free_priority_updater(&thread->priorities);
	free_priority_settings(&thread->settings);
	unlock_slurmctld(locks);
}
