#include "common/util/deadline.h"

void fw_update_deadline(struct fw_deadline *deadline)
{
	int64_t reading = deadline->read_clock ? deadline->read_clock() : 0;

	deadline->remaining -=
		deadline->last_reading ? reading - deadline->last_reading : deadline->unmeasured;
	deadline->last_reading = reading;
	deadline->unmeasured = 0;
}
