/*
 * Formats a fit failure for the user, and suggests a smaller request.
 */
#ifndef FAIRWAY_FEASIBILITY_MESSAGES_H
#define FAIRWAY_FEASIBILITY_MESSAGES_H

#include "common/cluster/suggestion.h"
#include "common/feasibility/fit_result.h"

/*
 * Appends the predicate of a sentence: "has 2 nodes (n[1-2]); this job needs 3". scope is empty, or
 * qualifies the resources: " in partition main".
 */
void fw_format_fit_failure(struct fw_string_buffer *buffer, const struct fw_fit_result *fit,
			   const struct fw_request *request,
			   const struct fw_available_resources *resources, const char *scope,
			   bool is_update);

/* Returns the option to change, or FW_OPTION_NONE if no smaller request would fit. */
struct fw_suggestion fw_suggest_for_fit_failure(const struct fw_fit_result *fit,
						const struct fw_request *request);

/* Appends "2 nodes (n[1-2])". A long host list is omitted. */
void fw_format_node_set(struct fw_string_buffer *buffer, const struct fw_node_table *table,
			struct fw_node_set nodes);

#endif
