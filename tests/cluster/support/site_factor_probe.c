/*
 * site_factor/probe: a site factor plugin through which the tests change and inspect jobs inside
 * slurmctld. PrioritySiteFactorParameters holds any of these options:
 *
 *   points     a job gets 100 points when it is scored alone, and 200 in a cycle
 *   backdate   each eligible job is aged by an amount that depends on its id
 *   report     each cycle logs last_job_update
 *   lockstep   each cycle raises all priorities by 1, and a thread logs the difference between the
 *              highest and the lowest, excluding nice
 *   slow_poll  that thread polls every 5 ms instead of every 0.05 ms
 *   stall      while the file /run/stall exists, a cycle does not release the job lock
 */
#include "tests/cluster/support/entry_points.h"

#include <stdatomic.h>
#include <unistd.h>

const char plugin_name[] = "Probe for Fairway's tests";
const char plugin_type[] = "site_factor/probe";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static pthread_t monitor_thread;
static atomic_bool is_monitoring;
static uint32_t cycle_count;

static bool has_option(const char *option)
{
	return xstrstr(slurm_conf.site_factor_params, option);
}

struct range {
	int64_t min;
	int64_t max;
};

static int extend_range(void *item, void *context)
{
	const job_record_t *job = item;
	struct range *range = context;

	if (IS_JOB_PENDING(job) && job->priority && !IS_JOB_COMPLETING(job)) {
		int64_t priority_without_nice =
			(int64_t)job->priority + job->details->nice - NICE_OFFSET;

		range->min = MIN(range->min, priority_without_nice);
		range->max = MAX(range->max, priority_without_nice);
	}
	return 0;
}

static void *monitor_priorities(void *unused)
{
	slurmctld_lock_t locks = { .job = READ_LOCK };
	struct range previous = {};

	while (is_monitoring) {
		struct range range = { INT64_MAX, 0 };

		lock_slurmctld(locks);
		if (job_list)
			(void)list_for_each_ro(job_list, extend_range, &range);
		unlock_slurmctld(locks);
		if (range.max && (range.min != previous.min || range.max != previous.max))
			info("priority spread=%ld", (long)(range.max - range.min));
		previous = range;
		(void)usleep(has_option("slow_poll") ? 5000 : 50);
	}
	return unused;
}

int init(void)
{
	is_monitoring = has_option("lockstep");
	return is_monitoring ? pthread_create(&monitor_thread, nullptr, monitor_priorities, nullptr)
			     : SLURM_SUCCESS;
}

int fini(void)
{
	return atomic_exchange(&is_monitoring, false) ? pthread_join(monitor_thread, nullptr)
						      : SLURM_SUCCESS;
}

void site_factor_p_reconfig(void)
{
	info("reconfigured");
}

void site_factor_p_set(job_record_t *job)
{
	if (has_option("points"))
		job->site_factor = NICE_OFFSET + 100;
	if (has_option("lockstep"))
		job->site_factor = NICE_OFFSET + cycle_count;
}

static int set_job_site_factor(void *item, [[maybe_unused]] void *context)
{
	job_record_t *job = item;

	if (has_option("points"))
		job->site_factor = NICE_OFFSET + 200;
	if (has_option("lockstep"))
		job->site_factor = NICE_OFFSET + cycle_count;
	if (has_option("backdate") && job->priority && job->details->begin_time <= time(nullptr))
		job->details->accrue_time =
			job->details->submit_time - 1000 - ((time_t)job->job_id * 37813 % 200000);
	return 0;
}

void site_factor_p_update(void)
{
	if (has_option("stall") && !access("/run/stall", F_OK)) {
		info("stalled");
		while (!access("/run/stall", F_OK))
			(void)usleep(10'000);
	}
	cycle_count++;
	(void)list_for_each(job_list, set_job_site_factor, nullptr);
	if (has_option("report"))
		info("last_job_update=%ld", (long)last_job_update);
}
