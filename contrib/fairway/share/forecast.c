#include "contrib/fairway/share/forecast.h"

#include <math.h>

#include "common/priority/fairshare/fairshare_analysis.h"
#include "common/util/value_format.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/notices.h"

static const int half_life_counts[] = { 1, 2, 4 };

/* Returns the seconds until the usage of node decays to its share; NAN if it has, or never does. */
static double get_seconds_to_share(const struct assoc_info *assoc_info, uint32_t node)
{
	double remaining_fraction = fw_get_break_even_decay_factor(&assoc_info->tree, node);

	if (remaining_fraction <= 0 || remaining_fraction >= 1)
		return NAN;
	return log(remaining_fraction) /
	       log(fw_get_decay_factor(assoc_info->settings.half_life, 1));
}

static json_t *explain_idle_node(const struct assoc_info *assoc_info, uint32_t user_node,
				 uint32_t node, struct notices notices)
{
	const struct priority_settings *settings = &assoc_info->settings;
	double seconds_to_share = get_seconds_to_share(assoc_info, node);
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	json_t *samples = json_array();

	fw_append_format(&message, "If %s runs nothing, the factor is",
			 format_assoc_name(assoc_info, node).data);
	for (size_t i = 0; i < ARRAY_SIZE(half_life_counts); i++) {
		int64_t seconds = (int64_t)settings->half_life * half_life_counts[i];
		struct fw_idle_subtree scenario = { node, fw_get_decay_factor(settings->half_life,
									      seconds) };
		double factor = fw_forecast_fairshare_factor(
			&assoc_info->tree, get_fairshare_policy(settings), scenario, user_node);

		fw_append_format(&message, "%s %.3f after %s", i ? "," : "", factor,
				 fw_format_approximate_duration((double)seconds).chars);
		(void)json_array_append_new(samples,
					    json_pack("{sI so}", "seconds", (json_int_t)seconds,
						      "factor", create_json_number(factor)));
	}
	if (!isnan(seconds_to_share))
		fw_append_format(&message, "; it is back at its share after %s",
				 fw_format_approximate_duration(seconds_to_share).chars);
	add_notice(notices, "%s.", fw_get_string(&message));
	return json_pack("{so so so}", "pausing",
			 create_json_string(format_assoc_name(assoc_info, node).data),
			 "at_share_in_seconds", create_json_number(round(seconds_to_share)),
			 "factors", samples);
}

static void add_decay_notices(const struct priority_settings *settings, struct notices notices)
{
	static const char *const period_names[] = { [FW_RESET_DAILY] = "day",
						    [FW_RESET_WEEKLY] = "week",
						    [FW_RESET_MONTHLY] = "month",
						    [FW_RESET_QUARTERLY] = "quarter",
						    [FW_RESET_YEARLY] = "year" };

	static_assert(ARRAY_SIZE(period_names) == FW_RESET_YEARLY + 1);
	if (!settings->half_life)
		add_notice(notices,
			   "Usage does not decay here: the factor rises only as others run.");
	if (settings->reset_period)
		add_notice(notices, "All usage is cleared at the start of each %s.",
			   period_names[settings->reset_period]);
}

json_t *explain_forecast(const struct assoc_info *assoc_info, uint32_t user_node,
			 uint32_t over_served_node, struct notices notices)
{
	const uint32_t nodes[] = { user_node,
				   over_served_node == user_node ? FW_NO_NODE : over_served_node };
	json_t *forecasts = json_array();

	for (size_t i = 0; assoc_info->settings.half_life && i < ARRAY_SIZE(nodes); i++)
		if (nodes[i] != FW_NO_NODE && assoc_info->tree.nodes[nodes[i]].usage >= 1)
			(void)json_array_append_new(
				forecasts,
				explain_idle_node(assoc_info, user_node, nodes[i], notices));
	if (json_array_size(forecasts))
		add_notice(
			notices,
			"That assumes that all others run enough to keep their usage. Usage is "
			"relative: on an idle cluster all usage decays at the same rate, and the "
			"factor does not change.");
	add_decay_notices(&assoc_info->settings, notices);
	return forecasts;
}
