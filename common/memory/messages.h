/*
 * Formats the memory filter's events for the user: the cause with its values, then the suggested
 * options.
 */
#ifndef FAIRWAY_MEMORY_MESSAGES_H
#define FAIRWAY_MEMORY_MESSAGES_H

#include "common/memory/advice.h"
#include "common/memory/events.h"

struct fw_memory_message_options {
	const struct fw_cluster *cluster;
	const struct fw_memory_job *job;
	/* For PrivateData: omits node sizes, limits, and partitions that the job does not name. */
	bool hides_nodes;
	bool reports_default; /* even if it was not lowered */
};

/* Appends nothing for an event that needs no message. advice is read only for a rejection. */
void fw_format_memory_event(struct fw_string_buffer *buffer,
			    const struct fw_memory_message_options *options,
			    const struct fw_memory_event *event,
			    const struct fw_memory_advice *advice);

#endif
