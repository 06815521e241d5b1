/*
 * job_submit/concurrent_submit: passes each job to the filter in the file that $CONCURRENT_FILTER
 * names, from several threads at once. slurmctld's own threads synchronize on so many mutexes that
 * ThreadSanitizer would consider nearly any two of its calls ordered.
 */
#include "tests/cluster/support/entry_points.h"

#include <dlfcn.h>
#include <stdlib.h>

static constexpr int THREAD_COUNT = 4;
static constexpr int CALLS_PER_THREAD = 5;

const char plugin_name[] = "Concurrent submissions for Fairway's tests";
const char plugin_type[] = "job_submit/concurrent_submit";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

static job_submit_function filter_job_submit;

/* Slurm loads the filter as well, and initialises it. */
int init(void)
{
	/* NOLINTNEXTLINE(clang-analyzer-optin.taint.GenericTaint): the test sets the variable */
	filter_job_submit = dlsym(dlopen(getenv("CONCURRENT_FILTER"), RTLD_LAZY), "job_submit");
	return filter_job_submit ? SLURM_SUCCESS : SLURM_ERROR;
}

struct submission {
	rpc_sender submitter;
	const job_desc_msg_t *job;
};

static void *submit_copies(void *context)
{
	const struct submission *submission = context;

	for (int call = 0; call < CALLS_PER_THREAD; call++) {
		job_desc_msg_t job = *submission->job;
		char *message = nullptr;

		(void)filter_job_submit(JOB_SUBMIT_LIST(submission->submitter, &job, &message));
		xfree(message);
	}
	return nullptr;
}

int job_submit(JOB_SUBMIT_LIST(rpc_sender submitter, job_desc_msg_t *job,
			       [[maybe_unused]] char **message))
{
	struct submission submission = { submitter, job };
	pthread_t threads[THREAD_COUNT];

	for (int i = 0; i < THREAD_COUNT; i++)
		if (pthread_create(&threads[i], nullptr, submit_copies, &submission))
			abort();
	for (int i = 0; i < THREAD_COUNT; i++)
		(void)pthread_join(threads[i], nullptr);
	return SLURM_SUCCESS;
}

int job_modify(void)
{
	return SLURM_SUCCESS;
}
