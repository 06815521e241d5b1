/*
 * Forecasts when a pending job fits under a TRESRunMins limit. A running job counts with its TRES
 * times the minutes that remain of its time limit, so the total falls as the jobs run.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_RUN_MINUTES_FORECAST_H
#define FAIRWAY_PRIORITY_USAGE_RUN_MINUTES_FORECAST_H

#include <stddef.h>
#include <stdint.h>

struct fw_run_minutes_job {
	double amount; /* of the TRES, times the UsageFactor of the job's QOS */
	int64_t remaining_seconds;
};

/* Returns the seconds until jobs count for at most max_minutes, if each runs to its limit. */
int64_t fw_forecast_run_minutes_delay(const struct fw_run_minutes_job *jobs, size_t count,
				      uint64_t max_minutes);

#endif
