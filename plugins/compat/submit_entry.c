#include "plugins/compat/submit_entry.h"

#include "job_submit_table.h"

#if SLURM_AT_LEAST(23, 2)

#if SLURM_AT_LEAST(26, 11)
int job_modify(rpc_sender submitter, job_desc_msg_t *update, job_record_t *job, char **message)
#else
int job_modify(job_desc_msg_t *update, job_record_t *job, rpc_sender submitter, char **message)
#endif
{
	return submit_hooks.filter_update(update, job, submitter, message);
}

#else

/* The last message that job_modify logged. The job write lock protects it. */
static char *last_message;

/*
 * This release sends the user only the error code, so the message is logged instead: once for
 * consecutive tasks of an array that get the same message.
 */
int job_modify(job_desc_msg_t *update, job_record_t *job, rpc_sender submitter)
{
	static uint32_t last_array_id;
	char *message = nullptr;
	int code = submit_hooks.filter_update(update, job, submitter, &message);

	if (message && (!job->array_job_id || job->array_job_id != last_array_id ||
			xstrcmp(message, last_message) != 0)) {
		info("update of job %u %s: %s", job->job_id, code ? "refused" : "accepted",
		     message);
		last_array_id = job->array_job_id;
		xfree(last_message);
		last_message = xstrdup(message);
	}
	xfree(message);
	return code;
}

#endif

int job_submit(JOB_SUBMIT_LIST(rpc_sender submitter, job_desc_msg_t *job, char **message))
{
	return submit_hooks.filter_submission(job, submitter, message);
}

int init(void)
{
	submit_hooks.load_filter();
	return SLURM_SUCCESS;
}

int fini(void)
{
	submit_hooks.unload_filter();
#if !SLURM_AT_LEAST(23, 2)
	xfree(last_message);
#endif
	return SLURM_SUCCESS;
}
