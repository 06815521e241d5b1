/*
 * Whether, when and with what time limit a pending job fits under its TRESRunMins limits.
 */
#ifndef FAIRWAY_COMMAND_EXPLAIN_JOB_RUN_LIMITS_H
#define FAIRWAY_COMMAND_EXPLAIN_JOB_RUN_LIMITS_H

#include "contrib/fairway/client/pending_queue.h"
#include "contrib/fairway/output/notices.h"

/*
 * Adds a notice for each limit that blocks entry, and one with the forecast. Returns the same as a
 * JSON object, or JSON's null if no limit blocks it.
 */
[[nodiscard]] json_t *explain_job_run_limits(const struct pending_queue *queue,
					     const struct queue_entry *entry,
					     struct notices notices);

#endif
