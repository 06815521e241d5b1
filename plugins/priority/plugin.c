/*
 * The entry points of priority/multifactor_fairway. sshare loads the plugin as well, on any host,
 * and calls only priority_p_calc_fs_factor.
 */
#include "plugins/compat/controller.h"
#include "plugins/compat/priority_entry.h"
#include "plugins/priority/decay_thread.h"
#include "plugins/priority/record_check.h"
#include "plugins/priority/sprio_rows.h"

const char plugin_name[] = "Fairway multifactor priority plugin";
const char plugin_type[] = "priority/multifactor_fairway";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static struct decay_thread decay_thread = { .timer = TIMER_THREAD_INITIALIZER };

bool load_priority_plugin(void)
{
	if (!compat_load_site_factor())
		return false;
	init_decay_thread(&decay_thread);
	info("Fairway %s refreshes priorities every %u seconds", PACKAGE_VERSION,
	     decay_thread.settings.cycle_seconds);
	return true;
}

void start_priority_plugin(void)
{
	start_decay_thread(&decay_thread);
}

int fini(void)
{
	if (running_in_slurmctld()) {
		stop_decay_thread(&decay_thread);
		compat_unload_site_factor();
	}
	return SLURM_SUCCESS;
}

uint32_t priority_p_set([[maybe_unused]] uint32_t last_priority, job_record_t *job)
{
	require_record_layouts();
	return score_single_job(&decay_thread.priorities, job);
}

/*
 * is_full_reconfigure is false when scontrol sets the dampening factor or the debug flags. Slurm
 * then holds locks that a cycle needs.
 */
void priority_p_reconfig(bool is_full_reconfigure)
{
	if (is_full_reconfigure)
		request_reconfigure(&decay_thread);
	else
		request_refresh(&decay_thread);
}

/* Slurm calls this for an association marked for lazy evaluation. This plugin marks none. */
void priority_p_set_assoc_usage([[maybe_unused]] slurmdb_assoc_rec_t *assoc)
{
}

double priority_p_calc_fs_factor(long double effective_usage, long double norm_shares)
{
	return fw_compute_fairshare_factor((double)effective_usage, (double)norm_shares,
					   slurm_conf.fs_dampening_factor);
}

void priority_p_job_end(job_record_t *job)
{
	require_record_layouts();
	handle_job_end(&decay_thread.usage, job);
}

list_t *get_sprio_response(const struct sprio_request *request)
{
	require_record_layouts();
	return build_sprio_rows(&decay_thread.settings, request);
}
