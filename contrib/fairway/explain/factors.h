/*
 * The breakdown of a job's priority into the points, weight and input of each factor.
 */
#ifndef FAIRWAY_COMMAND_EXPLAIN_FACTORS_H
#define FAIRWAY_COMMAND_EXPLAIN_FACTORS_H

#include "common/util/string_buffer.h"
#include "contrib/fairway/client/priority_input.h"
#include "contrib/fairway/output/json.h"

struct factor_breakdown {
	const struct queue_entry *entry;
	struct input_reader reader;
	struct fw_scoring_context context;
	struct fw_priority_input input;
	struct fw_factor_points points;
	const char **tres_names;
};

/* entry must have a sprio_row. */
void init_factor_breakdown(struct factor_breakdown *breakdown, const struct pending_queue *queue,
			   const struct queue_entry *entry);
void free_factor_breakdown(struct factor_breakdown *breakdown);

void append_factor_input(struct fw_string_buffer *buffer, const struct factor_breakdown *breakdown,
			 enum fw_factor_id id);

/* Prints the table of factors, unless entry has no sprio_row. */
void print_factors(const struct pending_queue *queue, const struct queue_entry *entry);

/* Returns the same rows as a JSON array. */
[[nodiscard]] json_t *build_factors_json(const struct pending_queue *queue,
					 const struct queue_entry *entry);

/* Returns the names of the factors whose weight is 0, as a JSON array. */
[[nodiscard]] json_t *list_disabled_factors(const struct fw_priority_policy *policy);

#endif
