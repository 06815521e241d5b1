/*
 * Draws the account tree with each user's old and new fair-share factor.
 */
#ifndef FAIRWAY_COMMAND_PREVIEW_PRIORITY_DIFF_SVG_H
#define FAIRWAY_COMMAND_PREVIEW_PRIORITY_DIFF_SVG_H

#include "contrib/fairway/client/config_overrides.h"

/* accounts must have the complete tree. */
void write_priority_diff_svg(const struct assoc_info *assoc_info,
			     const struct config_overrides *overrides, const char *title,
			     FILE *file);

#endif
