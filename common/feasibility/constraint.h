/*
 * Evaluates a --constraint expression against a node's features. In doubt, a node matches.
 */
#ifndef FAIRWAY_FEASIBILITY_CONSTRAINT_H
#define FAIRWAY_FEASIBILITY_CONSTRAINT_H

#include "common/util/span.h"

constexpr size_t FW_MAX_CONSTRAINT_LENGTH = 1024;

/*
 * A constraint with its feature names in a hash table, so that matching a node costs one lookup for
 * each of the node's features. It borrows text.
 */
struct fw_constraint {
	const char *text; /* null if every node matches */
	size_t token_count;
	/* An operator or bracket, or above UCHAR_MAX the index of a name in slots. */
	uint16_t tokens[FW_MAX_CONSTRAINT_LENGTH];
	struct fw_name_slot {
		uint16_t offset; /* in text */
		uint16_t length; /* 0 if the slot is empty */
	} slots[FW_MAX_CONSTRAINT_LENGTH];
	/* A bit for each slot whose name the last node had, and the result for that node. */
	uint64_t last_matches[FW_MAX_CONSTRAINT_LENGTH / 64];
	bool last_result;
};

/*
 * Every node matches if text has counts (gpu*2), which constrain only some of a job's nodes, or if
 * it is null, malformed or longer than FW_MAX_CONSTRAINT_LENGTH.
 */
void fw_compile_constraint(struct fw_constraint *constraint, const char *text);

/*
 * Returns false only if a node with these comma-separated features cannot be allocated to the job.
 */
bool fw_match_constraint(struct fw_constraint *constraint, const char *features);

/* Compiles constraint and matches it, for a single node. */
bool fw_may_satisfy_constraint(const char *features, const char *constraint);

/*
 * Parses the next feature with a node count, such as gpu*2, and advances *constraint. Returns false
 * at the end, and for a constraint with alternatives.
 */
bool fw_parse_next_feature_count(const char **constraint, struct fw_span *feature, uint64_t *count);

#endif
