/*
 * Forecasts a user's fair-share factor as past usage decays.
 */
#ifndef FAIRWAY_COMMAND_SHARE_FORECAST_H
#define FAIRWAY_COMMAND_SHARE_FORECAST_H

#include "contrib/fairway/client/assoc_info.h"
#include "contrib/fairway/output/notices.h"

/*
 * Adds notices for the cases that user_node, and that over_served_node, runs no more jobs, and
 * returns them as a JSON array. over_served_node may be FW_NO_NODE. The tree must be complete.
 */
[[nodiscard]] json_t *explain_forecast(const struct assoc_info *assoc_info, uint32_t user_node,
				       uint32_t over_served_node, struct notices notices);

#endif
