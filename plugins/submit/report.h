/*
 * Reports a filter's events: one key=value line in slurmctld's log for each rejection, warning and
 * change, and a message for the submitter unless the rule has Action=log.
 */
#ifndef FAIRWAY_SUBMIT_REPORT_H
#define FAIRWAY_SUBMIT_REPORT_H

#include "common/util/event.h"
#include "plugins/submit/filter.h"

/*
 * Logs event with log_message, and appends message to result. message is subject to PrivateData,
 * and log_message is not. Either may be empty.
 */
void report_event(const struct filter_call *call, struct filter_result *result,
		  const struct fw_event *event, const char *message, const char *log_message);

/* Frees the messages of result, and leaves it zeroed. */
void free_filter_result(struct filter_result *result);

#endif
