/*
 * Output files that the user names. Both functions exit with STATUS_ERRORS if path cannot be
 * written.
 */
#ifndef FAIRWAY_COMMAND_OUTPUT_FILE_H
#define FAIRWAY_COMMAND_OUTPUT_FILE_H

#include <stdio.h>

[[nodiscard]] FILE *open_output_file(const char *path);
void close_output_file(FILE *file, const char *path);

#endif
