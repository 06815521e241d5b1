/*
 * Collects the TRESRunMins limits that apply to a user's association, with their current usage.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_RUN_LIMITS_H
#define FAIRWAY_COMMAND_CLIENT_RUN_LIMITS_H

#include <jansson.h>

#include "contrib/fairway/client/assoc_info.h"
#include "contrib/fairway/output/text.h"

enum run_limit_scope : uint8_t {
	RUN_LIMIT_QOS,
	RUN_LIMIT_QOS_PER_ACCOUNT,
	RUN_LIMIT_QOS_PER_USER,
	RUN_LIMIT_ASSOCIATION,
	RUN_LIMIT_SCOPE_COUNT,
};

/* The limit on one TRES. Minutes are TRES-minutes. */
struct run_limit {
	enum run_limit_scope scope;
	const slurmdb_qos_rec_t *qos; /* nullptr for RUN_LIMIT_ASSOCIATION */
	uint32_t node;		      /* the association, for RUN_LIMIT_ASSOCIATION */
	uint32_t tres_index;
	uint64_t max_minutes;
	uint64_t used_minutes;
};

/* The caller sets the first three members, and zeroes the rest. */
struct run_limits {
	const struct assoc_info *assoc_info;
	uint32_t user_node;    /* or FW_NO_NODE */
	bool omits_overridden; /* omit a limit that an earlier QOS overrides, as for one job */
	struct run_limit *items;
	size_t count;
};

/* Does nothing if qos is nullptr. */
void add_qos_run_limits(struct run_limits *limits, const slurmdb_qos_rec_t *qos);

/* Adds the limits of limits->user_node and of its ancestors. */
void add_assoc_run_limits(struct run_limits *limits);

/* Returns the unused TRES-minutes. */
uint64_t get_run_limit_headroom(const struct run_limit *limit);

/* Returns a description such as "GrpTRESRunMins cpu=1000 of account water". */
struct bounded_string format_run_limit(const struct run_limits *limits,
				       const struct run_limit *limit);

[[nodiscard]] json_t *create_run_limit_json(const struct run_limits *limits,
					    const struct run_limit *limit);

#endif
