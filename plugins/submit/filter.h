/*
 * The interface between a job_submit filter and the shared layer. The layer describes the job as
 * the request would leave it, and the filter sets a result without writing to the request. The
 * layer applies the result's changes only if it accepts the job.
 */
#ifndef FAIRWAY_SUBMIT_FILTER_H
#define FAIRWAY_SUBMIT_FILTER_H

#include "plugins/compat/controller.h"
#include "plugins/config/config.h"
#include "plugins/submit/changes.h"

struct filter_call {
	const struct config *config;
	struct fw_deadline *deadline; /* shared by all filters, array tasks and components */
	rpc_sender submitter;
	const job_desc_msg_t *job; /* as it is submitted, or as it would be after the update */
	bool has_spank_plugin;
	bool has_terminal;
	/* For an update of a pending job; otherwise nullptr. */
	const job_desc_msg_t *update;
	const job_desc_msg_t *before;
	const job_record_t *record;
	bool changes_resources; /* not only times, licenses or reservations */
};

static inline bool is_submitted_by_owner(const struct filter_call *call)
{
	return compat_is_same_user(GET_SENDER_USER(call->submitter), compat_get_owner(call->job));
}

/* The layer zeroes it before the call, and frees its buffers. */
struct filter_result {
	int code;			      /* Slurm's closest error code, or 0 to accept */
	struct fw_string_buffer message;      /* for the submitter */
	struct fw_string_buffer rule_message; /* the rule's Message= */
	struct request_changes changes;
};

/*
 * May run in several threads at once, with the configuration, job, node and partition locks held.
 * It never runs concurrently with clear_filter_caches.
 */
void validate_job_request(const struct filter_call *call, struct filter_result *result);

/* Called when fairway.conf is read again, and when the plugin is unloaded. */
void clear_filter_caches(void);

#endif
