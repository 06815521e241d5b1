/*
 * Applies the MaxTime, MaxNodes and AllowQOS of fairway.conf to the jobs in a reservation.
 */
#ifndef FAIRWAY_RESERVATION_RULES_H
#define FAIRWAY_RESERVATION_RULES_H

#include "common/reservation/result.h"

/*
 * Sets result->reject_reason if job violates the rule of any of its reservations, since it may run
 * in any. Otherwise sets the changes that keep it within the rules. An update may retain the values
 * that original had in the same reservation. original is null for a submission.
 */
void fw_apply_reservation_rules(const struct fw_cluster *cluster, const struct fw_job *job,
				const struct fw_job *original,
				struct fw_reservation_result *result);

#endif
