#include "common/config/settings.h"

#include <string.h>

const struct fw_value *fw_get_value(const struct fw_settings *settings, enum fw_key key)
{
	static const struct fw_value unset;

	return settings->values[key] ?: &unset;
}

void fw_merge_values(struct fw_settings *settings, const struct fw_settings *later)
{
	for (enum fw_key key = 0; key < FW_KEY_COUNT; key++)
		if (later->values[key])
			settings->values[key] = later->values[key];
}

static void add_route(struct fw_settings *settings, struct fw_route route)
{
	struct fw_route *routes = settings->routes;
	size_t count = 0;

	for (size_t i = 0; i < settings->route_count; i++)
		if (routes[i].threshold != route.threshold &&
		    routes[i].partition != route.partition)
			routes[count++] = routes[i];
	if (count == FW_MAX_ROUTES)
		memmove(routes, routes + 1, --count * sizeof(*routes));
	routes[count] = route;
	settings->route_count = count + 1;
}

void fw_merge_routes(struct fw_settings *settings, const struct fw_settings *later)
{
	if (later->clears_routes) {
		settings->clears_routes = true;
		settings->route_count = 0;
	}
	for (size_t i = 0; i < later->route_count; i++)
		add_route(settings, later->routes[i]);
}
