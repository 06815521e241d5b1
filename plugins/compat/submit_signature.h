/*
 * The signature of job_submit, for the filters and for the plugins that test them.
 */
#ifndef FAIRWAY_COMPAT_SUBMIT_SIGNATURE_H
#define FAIRWAY_COMPAT_SUBMIT_SIGNATURE_H

#include "plugins/compat/identity.h"

/* The parameters or arguments of job_submit, in this release's order. */
#if SLURM_AT_LEAST(26, 11)
#define JOB_SUBMIT_LIST(submitter, job, message) submitter, job, message
#else
#define JOB_SUBMIT_LIST(submitter, job, message) job, submitter, message
#endif

int job_submit(JOB_SUBMIT_LIST(rpc_sender submitter, job_desc_msg_t *job, char **message));
typedef int (*job_submit_function)(JOB_SUBMIT_LIST(rpc_sender submitter, job_desc_msg_t *job,
						   char **message));

#endif
