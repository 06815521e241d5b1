/*
 * Explains in one sentence why a pending job is ahead of another, or is not in the queue.
 */
#ifndef FAIRWAY_COMMAND_EXPLAIN_JOB_COMPARISON_H
#define FAIRWAY_COMMAND_EXPLAIN_JOB_COMPARISON_H

#include "contrib/fairway/client/pending_queue.h"

struct job_comparison {
	const struct queue_entry *ahead;
	const struct queue_entry *behind;
	const char *decided_by;	     /* a fixed keyword for the JSON output */
	const char *main_factor;     /* nullptr unless a factor explains the priorities */
	const char *common_ancestor; /* an account; nullptr unless that factor is fair-share */
};

/* Appends the explanation to message. */
struct job_comparison compare_jobs(struct fw_string_buffer *message,
				   const struct pending_queue *queue,
				   const struct queue_entry *first,
				   const struct queue_entry *second);

/* Appends why the scheduler does not consider job, as a predicate: "is held by an admin". */
void append_ineligible_reason(struct fw_string_buffer *message, const job_info_t *job);

#endif
