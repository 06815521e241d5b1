/*
 * The path from the root of the fair-share tree to a user's association, with the shares and usage
 * of each level, as a table or as JSON.
 */
#ifndef FAIRWAY_COMMAND_SHARE_PATH_H
#define FAIRWAY_COMMAND_SHARE_PATH_H

#include <jansson.h>

#include "contrib/fairway/client/assoc_info.h"
#include "contrib/fairway/output/notices.h"

/* The last node is the user's. It is the only one if PrivateData hides the accounts. */
struct share_path {
	const struct assoc_info *assoc_info;
	uint32_t *nodes; /* from the top, without the root; the caller frees it with xfree */
	uint32_t length;
};

[[nodiscard]] struct share_path create_share_path(const struct assoc_info *assoc_info,
						  uint32_t user_node);

void print_share_path(const struct share_path *path);
[[nodiscard]] json_t *create_share_path_json(const struct share_path *path);

/*
 * Adds a notice that names the over-served node nearest the root, which lowers the user's factor
 * most. Returns that node, or FW_NO_NODE.
 */
uint32_t explain_over_served_node(const struct share_path *path, struct notices notices);

#endif
