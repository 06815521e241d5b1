/*
 * Parses one logical line of fairway.conf into its selectors and values, and validates it as a
 * whole. The result borrows the line's text. Nothing here allocates.
 */
#ifndef FAIRWAY_CONFIG_LINE_H
#define FAIRWAY_CONFIG_LINE_H

#include "common/config/keys.h"

struct fw_config_line {
	/* For a line that combines selectors, the last of them in enum fw_selector. */
	enum fw_selector selector;
	const char *names[FW_SELECTOR_COUNT]; /* lists; nullptr if absent or DEFAULT */
	bool has_selector[FW_SELECTOR_COUNT];
	uint64_t combination_count; /* the product of the lengths of the lists, except Node's */
	uint64_t node_count;
	struct fw_value values[FW_KEY_COUNT];
	bool has_key[FW_KEY_COUNT];
};

/* Returns false, with the first error, if any part of text is invalid. */
[[nodiscard]] bool fw_parse_config_line(char *text, struct fw_config_line *line,
					struct fw_string_buffer *error);

#endif
