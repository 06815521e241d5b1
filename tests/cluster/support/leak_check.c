/*
 * job_submit/leak_check: runs LeakSanitizer, which must be preloaded, when a job named "leak_check"
 * is submitted. A check at exit would come after slurmctld has unloaded the plugins, and could not
 * name them.
 */
#include "tests/cluster/support/entry_points.h"

#include <sanitizer/lsan_interface.h>

const char plugin_name[] = "Leak check for Fairway's tests";
const char plugin_type[] = "job_submit/leak_check";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

int job_submit(JOB_SUBMIT_LIST([[maybe_unused]] rpc_sender submitter, job_desc_msg_t *job,
			       [[maybe_unused]] char **message))
{
	/* The deliberate leak shows that the check finds a leak of a plugin. */
	if (xstrcmp(job->name, "leak_check"))
		(void)xstrdup("deliberate leak");
	else
		(void)__lsan_do_recoverable_leak_check();
	return SLURM_SUCCESS;
}

int job_modify(void)
{
	return SLURM_SUCCESS;
}
