/*
 * Parses PriorityParameters, a comma-separated list of KEY=VALUE. Letter case, white space and
 * empty items are ignored, and the last value of a repeated key applies.
 */
#ifndef FAIRWAY_PRIORITY_PARAMETERS_H
#define FAIRWAY_PRIORITY_PARAMETERS_H

#include "common/priority/job/factors.h"

/* A member whose key is not specified is 0. */
struct fw_priority_parameters {
	uint32_t calc_seconds;
	/* The weights and options of factors that have no key in slurm.conf. */
	struct fw_priority_policy policy;
};

/*
 * Parses list, which may be nullptr. If an item is invalid, returns false and appends the first
 * error to error. The valid items still apply.
 */
[[nodiscard]] bool fw_parse_priority_parameters(const char *list,
						struct fw_priority_parameters *parameters,
						struct fw_string_buffer *error);

#endif
