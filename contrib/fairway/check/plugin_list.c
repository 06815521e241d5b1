#include "contrib/fairway/check/plugin_list.h"

bool consume_plugin_name(const char **list, struct fw_span *name)
{
	struct fw_span prefix;

	if (!fw_read_list_item(list, name))
		return false;
	if (!fw_split_span(name, '/', &prefix))
		*name = prefix;
	return true;
}

bool has_plugin(const char *list, const char *name)
{
	for (struct fw_span item; consume_plugin_name(&list, &item);)
		if (fw_span_equals_string(item, name))
			return true;
	return false;
}
