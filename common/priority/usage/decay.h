/*
 * Reduces recorded usage: gradually by PriorityDecayHalfLife, or to 0 by PriorityUsageResetPeriod.
 * Once in each cycle, the caller gets a step from fw_begin_decay_cycle, applies it to every
 * association and QOS, charges the jobs, and sets charged_until.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_DECAY_H
#define FAIRWAY_PRIORITY_USAGE_DECAY_H

#include <time.h>

#include "common/priority/usage/usage_store.h"

enum fw_reset_period : uint8_t {
	FW_RESET_NEVER,
	FW_RESET_DAILY,
	FW_RESET_WEEKLY, /* on Sunday */
	FW_RESET_MONTHLY,
	FW_RESET_QUARTERLY,
	FW_RESET_YEARLY,
};

struct fw_decay_settings {
	uint32_t half_life_seconds; /* 0 disables decay */
	enum fw_reset_period reset_period;
};

/* The state that is saved with the usage. */
struct fw_decay_times {
	time_t charged_until; /* 0 before the first cycle */
	time_t last_reset;
};

struct fw_decay_step {
	double factor; /* 0 for a reset */
	bool is_reset;
	int64_t seconds; /* the interval that factor is for */
};

/* Returns the fraction of usage that remains after seconds; 1 if half_life_seconds is 0. */
double fw_get_decay_factor(uint64_t half_life_seconds, int64_t seconds);

/* Returns the factor for the half-life that the TRES has in counters, or else step.factor. */
double fw_get_tres_decay_factor(const struct fw_usage_counters *counters, uint32_t tres_index,
				struct fw_decay_step step);

/* Returns whether a new period began after last_reset, by the calendar of the local time zone. */
bool fw_is_reset_due(enum fw_reset_period period, time_t last_reset, time_t now);

/* Returns the times to resume from. usage_saved_at is 0 if Slurm has never saved the usage. */
struct fw_decay_times fw_restore_decay_times(struct fw_decay_times saved, time_t usage_saved_at,
					     time_t now);

/* Returns the decay since times->charged_until, or a reset, which it records in times. */
struct fw_decay_step fw_begin_decay_cycle(struct fw_decay_times *times,
					  const struct fw_decay_settings *settings,
					  bool is_reset_requested, time_t now);

/* leaf_usage may be all zeros, or point to the same counters as usage. */
void fw_decay_assoc_usage(const struct fw_usage_counters *usage,
			  const struct fw_usage_counters *leaf_usage, struct fw_decay_step step);

/* A NoDecay QOS is exempt from resets as well as from decay. */
void fw_decay_qos_usage(const struct fw_qos_view *qos, struct fw_decay_step step);

#endif
