/*
 * Checks whether a request could ever be allocated on a set of nodes, if they were idle and up.
 *
 * A failure is a proof: each test is a bound that any allocation must satisfy. FW_FIT_OK means only
 * that no such bound is violated. The scan stops at the first few nodes that satisfy the request.
 * Once resources->deadline has expired, the result is FW_FIT_OK.
 */
#ifndef FAIRWAY_FEASIBILITY_FIT_H
#define FAIRWAY_FEASIBILITY_FIT_H

#include "common/cluster/cluster.h"
#include "common/feasibility/fit_result.h"

[[nodiscard]] struct fw_fit_result fw_check_fit(const struct fw_request *request,
						const struct fw_available_resources *resources);

#endif
