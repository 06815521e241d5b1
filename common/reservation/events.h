/*
 * Converts a reservation result into events for the log.
 */
#ifndef FAIRWAY_RESERVATION_EVENTS_H
#define FAIRWAY_RESERVATION_EVENTS_H

#include "common/reservation/result.h"
#include "common/util/event.h"

/* Returns the event for the reject reason, or else the notice. An unproved one is a warning. */
struct fw_event fw_describe_reservation_result(const struct fw_reservation_result *result);

constexpr size_t FW_MAX_RESERVATION_CHANGES = 3;

/* Fills events with one event for each change, and returns their number. */
size_t fw_list_reservation_changes(const struct fw_cluster *cluster,
				   const struct fw_reservation_changes *changes,
				   struct fw_event events[FW_MAX_RESERVATION_CHANGES]);

#endif
