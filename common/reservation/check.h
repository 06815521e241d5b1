/*
 * Validates a submitted or updated job against the reservations. A job is refused only if it is
 * proved infeasible in every reservation and partition that it names, or if a rule of fairway.conf
 * forbids it. The rules apply even after cluster->deadline has expired, and need no record of the
 * reservation.
 */
#ifndef FAIRWAY_RESERVATION_CHECK_H
#define FAIRWAY_RESERVATION_CHECK_H

#include "common/reservation/access.h"
#include "common/reservation/result.h"

/* original is the job without the update, or null for a submission. The caller frees result. */
void fw_check_reservations(const struct fw_cluster *cluster, const struct fw_job *job,
			   const struct fw_job *original, struct fw_reservation_result *result);

void fw_free_reservation_result(struct fw_reservation_result *result);

#endif
