/*
 * The jobs that a user may see under PrivateData=jobs: their own, and those of the accounts that
 * they coordinate or, with MCS privatedata, those with their label. Operators see all jobs.
 */
#ifndef FAIRWAY_PRIORITY_PRIVATE_DATA_H
#define FAIRWAY_PRIORITY_PRIVATE_DATA_H

#include "plugins/compat/identity.h"

struct job_visibility {
	rpc_sender sender;
	xhash_t *
		cache; /* by account or label, since lookups are slow; nullptr if sender sees all */
};

/* These two need the locks of sprio's request, and take the others. */
[[nodiscard]] struct job_visibility create_job_visibility(rpc_sender sender);
bool is_job_visible(const struct job_visibility *visibility, const job_record_t *job);

void free_job_visibility(struct job_visibility *visibility);

#endif
