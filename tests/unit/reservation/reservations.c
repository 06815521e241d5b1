#include "tests/unit/reservation/reservations.h"

#include <stdlib.h>

#include "tests/unit/support.h"

void set_time_zone(const char *time_zone)
{
	setenv("TZ", time_zone, 1);
	tzset();
}

bool is_active_between(const struct fw_schedule *schedule, time_t from, time_t until)
{
	time_t period = fw_get_schedule_period(schedule);
	time_t shift = period && from >= schedule->end
			       ? (((from - schedule->end) / period) + 1) * period
			       : 0;

	return schedule->start + shift < until && schedule->end + shift > from;
}

struct fw_reservation generate_reservation(uint64_t *nodes, uint64_t *state)
{
	enum fw_recurrence repeat =
		(enum fw_recurrence[]){ FW_RECUR_NONE, FW_RECUR_DAILY,
					FW_RECUR_WEEKLY }[draw_random(state, 3)];
	time_t start = MONDAY + (draw_random(state, 400) * FW_HOUR);
	time_t hours = 1 + draw_random(state, repeat == FW_RECUR_DAILY ? 20 : 150);

	*nodes = 1 + draw_random(state, 7);
	return (struct fw_reservation){ .name = "m",
					.maint = true,
					.nodes = { nodes, 3 },
					.node_count = (uint32_t)__builtin_popcountll(*nodes),
					.schedule = { .start = start,
						      .end = start + (hours * FW_HOUR),
						      .recurrence = repeat } };
}
