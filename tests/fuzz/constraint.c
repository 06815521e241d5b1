/*
 * The input is a --constraint, then optionally a newline and a node's features.
 */
#include <ctype.h>
#include <string.h>

#include "common/feasibility/constraint.h"
#include "tests/fuzz/targets.h"

/* Returns whether constraint is alphanumeric names joined by one operator, as in a&b&c. */
static bool is_flat(const char *constraint, char operator_symbol)
{
	bool expects_name = true;

	for (; *constraint; constraint++) {
		if (!isalnum((unsigned char)*constraint) &&
		    (expects_name || *constraint != operator_symbol))
			return false;
		expects_name = *constraint == operator_symbol;
	}
	return !expects_name;
}

static void check_flat_constraint(const char *features, const char *constraint,
				  char operator_symbol)
{
	struct fw_span rest = fw_make_span(constraint);
	bool has_all = true;
	bool has_any = false;

	if (rest.length > FW_MAX_CONSTRAINT_LENGTH || !is_flat(constraint, operator_symbol))
		return;
	while (rest.length) {
		struct fw_span name;

		(void)fw_split_span(&rest, operator_symbol, &name);
		has_all &= fw_list_contains(features, name);
		has_any |= fw_list_contains(features, name);
	}
	REQUIRE(fw_may_satisfy_constraint(features, constraint) ==
		(operator_symbol == '&' ? has_all : has_any));
}

/* Without negation, a node that has every feature of the constraint satisfies it. */
static void check_node_with_all_features(const char *constraint)
{
	char *features;

	if (strpbrk(constraint, "!\t\v\f\r"))
		return;
	features = strdup(constraint);
	REQUIRE(features);
	for (char *next = features; (next = strpbrk(next, "&|()[]*"));)
		*next = ',';
	REQUIRE(fw_may_satisfy_constraint(features, constraint));
	free(features);
}

static void check_counts(const char *constraint)
{
	const char *end = constraint + strlen(constraint);
	struct fw_span feature;
	uint64_t count;

	for (const char *previous = constraint;
	     fw_parse_next_feature_count(&constraint, &feature, &count); previous = constraint) {
		REQUIRE(previous < constraint && constraint <= end);
		REQUIRE(feature.length && previous <= feature.start &&
			feature.start + feature.length < end);
		REQUIRE(count <= UINT32_MAX && strchr(feature.start, '*'));
	}
}

void fuzz_constraint(const char *input)
{
	const char *features = strchr(input, '\n');
	char *constraint = strndup(input, strcspn(input, "\n"));

	REQUIRE(constraint);
	if (!strchr(constraint, '!') && fw_may_satisfy_constraint(nullptr, constraint))
		REQUIRE(fw_may_satisfy_constraint(features, constraint));
	check_flat_constraint(features, constraint, '&');
	check_flat_constraint(features, constraint, '|');
	check_node_with_all_features(constraint);
	check_counts(constraint);
	free(constraint);
}
