#include "common/memory/soft_limit.h"

#include <stdio.h>

#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

bool fw_parse_node_soft_limit(struct fw_span text, struct fw_node_soft_limit *soft)
{
	*soft = (struct fw_node_soft_limit){};
	if (fw_parse_percent(text, 99, &soft->percent))
		return soft->percent;
	if (fw_parse_mib(text, &soft->size))
		return soft->size;
	return fw_span_equals_string_ignore_case(text, "none");
}

struct fw_short_string fw_format_node_soft_limit(struct fw_node_soft_limit soft)
{
	struct fw_short_string formatted = { "none" };

	if (soft.percent)
		(void)snprintf(formatted.chars, sizeof(formatted.chars), "%u%%", soft.percent);
	return soft.size ? fw_format_mib(soft.size) : formatted;
}

uint64_t fw_resolve_node_soft_limit(struct fw_node_soft_limit soft, uint64_t hard_limit)
{
	return soft.percent ? fw_saturating_mul(hard_limit, soft.percent) / 100 : soft.size;
}
