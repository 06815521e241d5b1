#include "common/priority/job/update_throttle.h"

bool fw_poll_update_throttle(struct fw_update_throttle *throttle, bool aborts_backfill, double now,
			     uint32_t period_seconds)
{
	if (!throttle->is_pending)
		return false;
	if (aborts_backfill && now - throttle->last_announcement < period_seconds)
		return false;
	*throttle = (struct fw_update_throttle){ .last_announcement = now };
	return true;
}
