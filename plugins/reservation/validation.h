/*
 * Converts a job description, checks it with fw_check_reservations, and reports the result.
 */
#ifndef FAIRWAY_PLUGIN_RESERVATION_VALIDATION_H
#define FAIRWAY_PLUGIN_RESERVATION_VALIDATION_H

#include "plugins/submit/filter.h"

/* earlier_component_nodes is as in fw_job. */
void validate_reservations(const struct filter_call *call, uint32_t earlier_component_nodes,
			   struct filter_result *result);

#endif
