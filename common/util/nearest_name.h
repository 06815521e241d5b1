/*
 * Finds the candidate with the smallest edit distance to a misspelled name. The caller iterates
 * over the candidates, so they can be in any container.
 */
#ifndef FAIRWAY_UTIL_NEAREST_NAME_H
#define FAIRWAY_UTIL_NEAREST_NAME_H

#include "common/util/span.h"

/* Set target and zero the rest. */
struct fw_name_search {
	struct fw_span target;
	const char *nearest; /* borrowed; nullptr until the first candidate */
	size_t distance;
};

/* Returns whether candidate became search->nearest. The first candidate wins a tie. */
static inline bool fw_update_nearest_name(struct fw_name_search *search, const char *candidate)
{
	size_t distance = fw_compute_edit_distance(search->target, fw_make_span(candidate));

	if (search->nearest && distance >= search->distance)
		return false;
	search->nearest = candidate;
	search->distance = distance;
	return true;
}

#endif
