#include "common/priority/usage/run_minutes_forecast.h"

#include <math.h>

/* Slurm truncates to whole minutes before it compares with the limit. */
static double get_run_minutes(const struct fw_run_minutes_job *jobs, size_t count,
			      int64_t delay_seconds)
{
	double seconds = 0;

	for (size_t i = 0; i < count; i++)
		if (jobs[i].remaining_seconds > delay_seconds)
			seconds += jobs[i].amount *
				   (double)(jobs[i].remaining_seconds - delay_seconds);
	return floor(seconds / 60);
}

int64_t fw_forecast_run_minutes_delay(const struct fw_run_minutes_job *jobs, size_t count,
				      uint64_t max_minutes)
{
	int64_t low = 0;
	int64_t high = 0;

	for (size_t i = 0; i < count; i++)
		if (jobs[i].remaining_seconds > high)
			high = jobs[i].remaining_seconds;
	while (low < high) {
		int64_t middle = low + ((high - low) / 2);

		if (get_run_minutes(jobs, count, middle) > (double)max_minutes)
			low = middle + 1;
		else
			high = middle;
	}
	return high;
}
