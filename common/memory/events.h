/*
 * Converts a memory result into events: one for each rejection, warning, change and notice.
 */
#ifndef FAIRWAY_MEMORY_EVENTS_H
#define FAIRWAY_MEMORY_EVENTS_H

#include "common/memory/check.h"
#include "common/util/event.h"

enum fw_memory_event_kind : uint8_t {
	FW_MEMORY_EVENT_REJECTION,
	FW_MEMORY_EVENT_DEFAULT,
	FW_MEMORY_EVENT_ROUTE,
	FW_MEMORY_EVENT_SPREAD,
	FW_MEMORY_EVENT_DROPPED_PARTITION,
	FW_MEMORY_EVENT_DEFAULT_SOFT_LIMIT,
	FW_MEMORY_EVENT_ADDED_CPUS,
	FW_MEMORY_EVENT_KIND_COUNT
};

struct fw_memory_event {
	struct fw_event event;
	enum fw_memory_event_kind kind;
	const struct fw_memory_decision *decision; /* borrowed from the result */
};

/* Each kind can have one applied and one withheld event. */
constexpr size_t FW_MAX_MEMORY_EVENTS = (size_t)2 * FW_MEMORY_EVENT_KIND_COUNT;

/* Returns the number of events. An enforced rejection is always the only event. */
size_t fw_list_memory_events(const struct fw_memory_job *job, const struct fw_memory_result *result,
			     struct fw_memory_event events[FW_MAX_MEMORY_EVENTS]);

#endif
