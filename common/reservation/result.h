/*
 * The result of fw_check_reservations: whether and why a job is refused, and the changes to it.
 */
#ifndef FAIRWAY_RESERVATION_RESULT_H
#define FAIRWAY_RESERVATION_RESULT_H

#include "common/reservation/feasibility.h"

enum fw_reject_reason : uint8_t {
	FW_REJECT_NONE,
	FW_REJECT_UNKNOWN_RESERVATION,
	FW_REJECT_ACCESS_DENIED,
	FW_REJECT_MAX_TIME,
	FW_REJECT_MAX_NODES,
	FW_REJECT_QOS,
	FW_REJECT_INFEASIBLE, /* see evaluation.outcome */
};

/* The values to write into the job, where not 0, each with the reservation whose rule sets it. */
struct fw_reservation_changes {
	uint32_t minutes;
	uint32_t max_nodes;
	bool drops_prefer;
	struct fw_span minutes_source;
	struct fw_span nodes_source;
	struct fw_span prefer_source;
};

/* evaluation.job points to job, so a result must not be copied. */
struct fw_reservation_result {
	enum fw_reject_reason reject_reason;
	bool is_refused;
	bool is_repeated; /* an update did not change the reject reason or notice */
	/*
	 * The reservation that the reject reason or notice is about, or the blocking maintenance.
	 */
	struct fw_span reservation_name;
	struct fw_reservation_rule rule;
	struct fw_span forbidden_qos;
	struct fw_job job; /* with changes applied */
	/*
	 * The best one. Without a reject reason, any outcome but FW_OUTCOME_RUNNABLE is a notice.
	 */
	struct fw_reservation_evaluation evaluation;
	struct fw_reservation_changes changes;
	struct fw_reservation_changes
		withheld_changes; /* not applied, because of Action=warn or log */
};

#endif
