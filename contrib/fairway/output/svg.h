/*
 * The root element of an SVG image, and escaping of its text.
 */
#ifndef FAIRWAY_COMMAND_OUTPUT_SVG_H
#define FAIRWAY_COMMAND_OUTPUT_SVG_H

#include <stdio.h>

/* Opens the root element and fills it with the colour background. Sizes are in pixels. */
void begin_svg(FILE *file, int width, int height, int font_size, const char *background);
void end_svg(FILE *file);

/* Writes text as escaped UTF-8, truncated to max_length bytes. */
void write_svg_text(FILE *file, const char *text, int max_length);

#endif
