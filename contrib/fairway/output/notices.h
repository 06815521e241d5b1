/*
 * Explanatory sentences. They are printed as paragraphs, or collected for the JSON field "remarks".
 */
#ifndef FAIRWAY_COMMAND_OUTPUT_NOTICES_H
#define FAIRWAY_COMMAND_OUTPUT_NOTICES_H

#include <jansson.h>

struct notices {
	json_t *json; /* the collected strings; nullptr if they are printed */
};

[[nodiscard]] struct notices create_notices(bool is_json);

[[gnu::format(printf, 2, 3)]] void add_notice(struct notices notices, const char *format, ...);

#endif
