#include "common/priority/usage/decay.h"

#include <math.h>

static constexpr int64_t SECONDS_PER_DAY = 86'400;
/* Day 0, 1 January 1970, was four days after a Sunday. */
static constexpr int64_t EPOCH_WEEKDAY = 4;
/* Slurm's value for ln 2. The exact one would make usage drift from priority/multifactor's. */
static constexpr double SLURM_LN_2 = 0.693;

double fw_get_decay_factor(uint64_t half_life_seconds, int64_t seconds)
{
	if (!half_life_seconds || seconds <= 0)
		return 1;
	return pow(1 - (SLURM_LN_2 / (double)half_life_seconds), (double)seconds);
}

double fw_get_tres_decay_factor(const struct fw_usage_counters *counters, uint32_t tres_index,
				struct fw_decay_step step)
{
	if (!counters->tres_half_lives || step.is_reset ||
	    counters->tres_half_lives[tres_index] == FW_DEFAULT_HALF_LIFE)
		return step.factor;
	return fw_get_decay_factor(counters->tres_half_lives[tres_index], step.seconds);
}

/* Indexes the periods by the local date, so that a day may have any length. */
static int64_t get_period_index(enum fw_reset_period period, time_t timestamp)
{
	struct tm local;
	int64_t day;
	int64_t month;

	if (!localtime_r(&timestamp, &local))
		return 0;
	day = (timestamp + local.tm_gmtoff) / SECONDS_PER_DAY;
	month = ((int64_t)local.tm_year * 12) + local.tm_mon;

	switch (period) {
	case FW_RESET_DAILY:
		return day;
	case FW_RESET_WEEKLY:
		return (day + EPOCH_WEEKDAY) / 7;
	case FW_RESET_MONTHLY:
		return month;
	case FW_RESET_QUARTERLY:
		return month / 3;
	case FW_RESET_YEARLY:
		return local.tm_year;
	case FW_RESET_NEVER:
		break;
	}
	return 0;
}

bool fw_is_reset_due(enum fw_reset_period period, time_t last_reset, time_t now)
{
	return get_period_index(period, now) > get_period_index(period, last_reset);
}

struct fw_decay_times fw_restore_decay_times(struct fw_decay_times saved, time_t usage_saved_at,
					     time_t now)
{
	/* priority/multifactor saves its times in each cycle, so they can be newer than the usage.
	 */
	if (usage_saved_at && saved.charged_until > usage_saved_at)
		saved.charged_until = usage_saved_at;
	if (!saved.last_reset)
		saved.last_reset = now;
	return saved;
}

struct fw_decay_step fw_begin_decay_cycle(struct fw_decay_times *times,
					  const struct fw_decay_settings *settings,
					  bool is_reset_requested, time_t now)
{
	if (is_reset_requested || fw_is_reset_due(settings->reset_period, times->last_reset, now)) {
		times->last_reset = now;
		return (struct fw_decay_step){ .factor = 0, .is_reset = true };
	}
	int64_t seconds = times->charged_until ? now - times->charged_until : 0;

	return (struct fw_decay_step){ .factor = fw_get_decay_factor(settings->half_life_seconds,
								     seconds),
				       .seconds = seconds };
}

static void scale_counters(const struct fw_usage_counters *counters, struct fw_decay_step step)
{
	*counters->raw_usage *= step.factor;
	*counters->wall_seconds *= step.factor;
	for (uint32_t i = 0; i < counters->tres_count; i++)
		counters->tres_seconds[i] *= fw_get_tres_decay_factor(counters, i, step);
}

void fw_decay_assoc_usage(const struct fw_usage_counters *usage,
			  const struct fw_usage_counters *leaf_usage, struct fw_decay_step step)
{
	scale_counters(usage, step);
	/* An account's leaf usage is that of its deleted users, and it is what Slurm saves. */
	if (leaf_usage->raw_usage && leaf_usage->raw_usage != usage->raw_usage)
		scale_counters(leaf_usage, step);
}

void fw_decay_qos_usage(const struct fw_qos_view *qos, struct fw_decay_step step)
{
	if (!qos->no_decay)
		scale_counters(&qos->usage, step);
}
