/*
 * The request that sprio sends and the rows of the response.
 */
#ifndef FAIRWAY_COMPAT_SPRIO_H
#define FAIRWAY_COMPAT_SPRIO_H

#include "plugins/compat/identity.h"
#include "plugins/compat/priority_array.h"

/* Newer releases filter in sprio itself, and set only the sender. */
struct sprio_request {
	rpc_sender sender;
	list_t *job_ids;
	list_t *user_ids;
	const char *partitions; /* comma-separated */
};

/* Returns an empty list that owns the rows added to it. */
[[nodiscard]] list_t *compat_create_sprio_rows(void);

/*
 * Appends a row to rows, and returns its copy of the stored factors of job. Returns nullptr if an
 * administrator set the priority.
 */
priority_factors_t *compat_add_sprio_row(list_t *rows, const job_record_t *job,
					 struct placement placement);

#endif
