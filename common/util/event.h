/*
 * One decision of a filter about a job, and its key=value form for slurmctld's log.
 */
#ifndef FAIRWAY_UTIL_EVENT_H
#define FAIRWAY_UTIL_EVENT_H

#include "common/util/enforcement.h"
#include "common/util/span.h"
#include "common/util/string_buffer.h"

enum fw_event_type : uint8_t {
	FW_EVENT_VIOLATION, /* the job breaks a rule, or cannot run */
	FW_EVENT_CHANGE,    /* the filter writes into the request */
	FW_EVENT_NOTICE,    /* information for the user, which is not logged */
};

/* Members that are 0, empty or null are left out of the log. */
struct fw_event {
	enum fw_event_type type;
	struct fw_enforcement enforcement;
	const char *rule; /* a key of fairway.conf or slurm.conf, or the name of a built-in check */
	const char *partition;
	struct fw_span reservation;
	const char *unit; /* of requested, limit and value */
	uint64_t requested;
	uint64_t limit;
	uint64_t value;		    /* that a change writes */
	const char *new_partitions; /* likewise */
};

/* Appends " KEY=VALUE". A value that is not a plain token is quoted, with \ before " and \. */
void fw_format_log_field(struct fw_string_buffer *line, const char *key, struct fw_span value);

/* "refused", "warned", "logged", "changed" or "withheld". */
const char *fw_get_event_result(const struct fw_event *event);

/* Appends the event's fields from rule on. */
void fw_format_event_fields(struct fw_string_buffer *line, const struct fw_event *event);

#endif
