/*
 * job_submit/timer: times the filter in the file that $TIMER_FILTER names, inside
 * slurmctld. For each job it logs the job's name and the microseconds of a first call, then of a
 * repeated one.
 */
#include "tests/cluster/support/entry_points.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "common/util/clock.h"

static constexpr int REPEAT_COUNT = 20;

const char plugin_name[] = "Filter timer for Fairway's benchmark";
const char plugin_type[] = "job_submit/timer";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static job_submit_function timed_submit;

int init(void)
{
	const char *path = getenv("TIMER_FILTER");
	/* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the script sets the variable */
	void *filter = path ? dlopen(path, RTLD_LAZY) : nullptr;

	if (!filter) {
		error("%s: TIMER_FILTER names no plugin", plugin_type);
		return SLURM_ERROR;
	}
	timed_submit = dlsym(filter, "job_submit");
	return ((int (*)(void))dlsym(filter, "init"))();
}

static double measure_microseconds_per_call(job_desc_msg_t *job, rpc_sender submitter,
					    int call_count)
{
	uint64_t memory = job->pn_min_memory;
	double start_seconds = fw_get_monotonic_seconds();

	for (int i = 0; i < call_count; i++) {
		char *message = nullptr;

		(void)timed_submit(JOB_SUBMIT_LIST(submitter, job, &message));
		job->pn_min_memory = memory;
		xfree(message);
	}
	return (fw_get_monotonic_seconds() - start_seconds) * 1e6 / call_count;
}

/* It refuses each job, so that the queue stays empty. */
int job_submit(JOB_SUBMIT_LIST(rpc_sender submitter, job_desc_msg_t *job,
			       [[maybe_unused]] char **message))
{
	double first_call_microseconds = measure_microseconds_per_call(job, submitter, 1);

	info("timed %s %.1f %.1f", job->name, first_call_microseconds,
	     measure_microseconds_per_call(job, submitter, REPEAT_COUNT));
	return SLURM_ERROR;
}

int job_modify(void)
{
	return SLURM_SUCCESS;
}
