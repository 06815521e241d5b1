#include "common/feasibility/constraint.h"

#include <limits.h>
#include <string.h>

static constexpr size_t MAX_NESTING_DEPTH = 3;

/*
 * Slurm evaluates a|b&c from left to right, but gives & precedence if features are changeable. So
 * each level is evaluated in both ways, and is true if either result is.
 */
struct nesting_level {
	bool left_to_right_value;
	bool earlier_terms_value;
	bool current_term_value;
	bool follows_or;
};

static const struct nesting_level initial_level = { .left_to_right_value = true,
						    .current_term_value = true };

static void apply_operand(struct nesting_level *level, bool value)
{
	if (level->follows_or) {
		level->left_to_right_value |= value;
		level->earlier_terms_value |= level->current_term_value;
		level->current_term_value = value;
	} else {
		level->left_to_right_value &= value;
		level->current_term_value &= value;
	}
}

static bool is_level_true(struct nesting_level level)
{
	return level.left_to_right_value || level.earlier_terms_value || level.current_term_value;
}

static constexpr uint16_t FIRST_NAME_TOKEN = UCHAR_MAX + 1;

/* Returns the slot that holds name, or else the empty one for it. At most half are in use. */
static size_t find_slot(const struct fw_constraint *constraint, struct fw_span name)
{
	uint32_t hash = 0;
	size_t index;

	for (size_t i = 0; i < name.length; i++)
		hash = (hash ^ (unsigned char)name.start[i]) * UINT32_C(0x9E3779B1);
	for (index = (hash >> 16) % FW_MAX_CONSTRAINT_LENGTH; constraint->slots[index].length;
	     index = (index + 1) % FW_MAX_CONSTRAINT_LENGTH) {
		struct fw_name_slot slot = constraint->slots[index];

		if (fw_span_equals(name,
				   (struct fw_span){ &constraint->text[slot.offset], slot.length }))
			break;
	}
	return index;
}

static bool evaluate_tokens(const struct fw_constraint *constraint)
{
	struct nesting_level levels[MAX_NESTING_DEPTH] = { initial_level };
	size_t depth = 0;

	for (size_t i = 0; i < constraint->token_count; i++) {
		uint16_t token = constraint->tokens[i];

		if (token >= FIRST_NAME_TOKEN) {
			size_t slot = token - FIRST_NAME_TOKEN;

			apply_operand(&levels[depth],
				      (constraint->last_matches[slot / 64] >> slot % 64) & 1);
		} else if (token == '(' || token == '[') {
			if (++depth == MAX_NESTING_DEPTH)
				return true;
			levels[depth] = initial_level;
		} else if (token == ')' || token == ']') {
			if (!depth--)
				return true;
			apply_operand(&levels[depth], is_level_true(levels[depth + 1]));
		} else {
			levels[depth].follows_or = token == '|';
		}
	}
	return depth || is_level_true(levels[0]);
}

void fw_compile_constraint(struct fw_constraint *constraint, const char *text)
{
	constraint->text = nullptr;
	constraint->token_count = 0;
	if (!text || strlen(text) > FW_MAX_CONSTRAINT_LENGTH || strpbrk(text, "* !"))
		return;
	*constraint = (struct fw_constraint){ .text = text };
	for (size_t offset = 0; text[offset];) {
		struct fw_span name = { &text[offset], strcspn(&text[offset], "&,|()[]") };
		uint16_t token = (unsigned char)text[offset];

		if (name.length) {
			size_t slot = find_slot(constraint, name);

			constraint->slots[slot] =
				(struct fw_name_slot){ (uint16_t)offset, (uint16_t)name.length };
			token = (uint16_t)(FIRST_NAME_TOKEN + slot);
		}
		constraint->tokens[constraint->token_count++] = token;
		offset += name.length ? name.length : 1;
	}
	constraint->last_result = evaluate_tokens(constraint);
}

bool fw_match_constraint(struct fw_constraint *constraint, const char *features)
{
	typeof(constraint->last_matches) matches = {};

	if (!constraint->text)
		return true;
	for (struct fw_span feature; fw_read_list_item(&features, &feature);) {
		size_t slot = find_slot(constraint, feature);

		if (constraint->slots[slot].length)
			matches[slot / 64] |= UINT64_C(1) << slot % 64;
	}
	if (memcmp(matches, constraint->last_matches, sizeof(matches)) != 0) {
		memcpy(constraint->last_matches, matches, sizeof(matches));
		constraint->last_result = evaluate_tokens(constraint);
	}
	return constraint->last_result;
}

bool fw_may_satisfy_constraint(const char *features, const char *constraint)
{
	struct fw_constraint compiled;

	fw_compile_constraint(&compiled, constraint);
	return fw_match_constraint(&compiled, features);
}

bool fw_parse_next_feature_count(const char **constraint, struct fw_span *feature, uint64_t *count)
{
	if (!*constraint || strlen(*constraint) > FW_MAX_CONSTRAINT_LENGTH ||
	    strpbrk(*constraint, "| !"))
		return false;
	while (**constraint) {
		const char *delimiter = *constraint + strcspn(*constraint, "*&,()[]");
		bool has_count = *delimiter == '*';

		*feature = fw_make_trimmed_span(*constraint, delimiter);
		*constraint = *delimiter ? delimiter + 1 : delimiter;
		if (has_count && feature->length &&
		    fw_parse_unsigned(
			    (struct fw_span){ *constraint, strcspn(*constraint, "&,()[]") },
			    UINT32_MAX, count))
			return true;
	}
	return false;
}
