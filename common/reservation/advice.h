/*
 * Finds the options with which a refused job would be accepted, or with which a notice would not
 * apply. For a job with a reject reason, an option is suggested only if the job passes the check
 * with it. The search ends at cluster->deadline.
 */
#ifndef FAIRWAY_RESERVATION_ADVICE_H
#define FAIRWAY_RESERVATION_ADVICE_H

#include "common/cluster/suggestion.h"
#include "common/reservation/check.h"

constexpr size_t FW_MAX_SUGGESTED_OPTIONS = 4;

struct fw_reservation_advice {
	const char *nearest_name; /* to an unknown reservation name, or null */
	/* Only one of partitions and options is filled. The options apply together. */
	struct fw_suggested_partitions partitions;
	struct fw_suggestion options[FW_MAX_SUGGESTED_OPTIONS];
	size_t option_count;
	bool can_omit_reservation;
};

/* job is the job that was checked, without result->changes. */
struct fw_reservation_advice fw_find_reservation_advice(const struct fw_cluster *cluster,
							const struct fw_requester *requester,
							const struct fw_job *job,
							const struct fw_reservation_result *result);

#endif
