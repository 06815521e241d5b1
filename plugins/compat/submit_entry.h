/*
 * A job_submit plugin's entry points. submit_entry.c defines them, with each release's signatures,
 * in terms of submit_hooks, which the plugin defines.
 */
#ifndef FAIRWAY_COMPAT_SUBMIT_ENTRY_H
#define FAIRWAY_COMPAT_SUBMIT_ENTRY_H

#include "plugins/compat/submit_signature.h"

/* No hook may be nullptr. */
struct submit_hooks {
	void (*load_filter)(void);
	void (*unload_filter)(void);

	/*
	 * These return Slurm's error code, or 0 to accept the request. They append to *message, an
	 * xmalloc'ed string that all job_submit plugins share.
	 */
	int (*filter_submission)(job_desc_msg_t *job, rpc_sender submitter, char **message);
	int (*filter_update)(job_desc_msg_t *update, job_record_t *record, rpc_sender submitter,
			     char **message);
};

extern const struct submit_hooks submit_hooks;

int init(void);
int fini(void);

#if SLURM_AT_LEAST(26, 11)
int job_modify(rpc_sender submitter, job_desc_msg_t *update, job_record_t *job, char **message);
#elif SLURM_AT_LEAST(23, 2)
int job_modify(job_desc_msg_t *update, job_record_t *job, rpc_sender submitter, char **message);
#else
int job_modify(job_desc_msg_t *update, job_record_t *job, rpc_sender submitter);
#endif

#endif
