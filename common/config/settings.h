/*
 * The keys that some lines of fairway.conf set, and how later lines override earlier ones.
 */
#ifndef FAIRWAY_CONFIG_SETTINGS_H
#define FAIRWAY_CONFIG_SETTINGS_H

#include "common/config/keys.h"
#include "common/memory/rule.h"

/* All zeros sets nothing. Values and partition names are borrowed. */
struct fw_settings {
	const struct fw_value *values[FW_KEY_COUNT]; /* nullptr if the key is not set */
	struct fw_route routes[FW_MAX_ROUTES];	     /* the earliest first */
	size_t route_count;
	bool clears_routes; /* RouteAbove=none precedes routes */
};

/* Returns a value of all zeros if key is not set. */
const struct fw_value *fw_get_value(const struct fw_settings *settings, enum fw_key key);

void fw_merge_values(struct fw_settings *settings, const struct fw_settings *later);

/*
 * A later route replaces those with its threshold or its partition, whose names are compared by
 * address. Beyond FW_MAX_ROUTES, the earliest route is dropped.
 */
void fw_merge_routes(struct fw_settings *settings, const struct fw_settings *later);

#endif
