/*
 * Converts Slurm's values to valid JSON, and prints JSON to stdout.
 */
#ifndef FAIRWAY_COMMAND_OUTPUT_JSON_H
#define FAIRWAY_COMMAND_OUTPUT_JSON_H

#include <jansson.h>

/*
 * Returns null for nullptr. If bytes is not valid UTF-8, which Slurm allows in a name, each byte
 * outside ASCII becomes '?'.
 */
[[nodiscard]] json_t *create_json_string(const char *bytes);

/* Returns null if number is not finite. */
[[nodiscard]] json_t *create_json_number(double number);

/* Prints one string member of an object that the caller streams, followed by a comma. */
void print_json_member(const char *key, const char *bytes);

void print_json(const json_t *document);

#endif
