#include "common/priority/usage/run_minutes.h"

#include "common/priority/usage/charge.h"
#include "common/util/saturating_math.h"

struct adjustment {
	const struct fw_usage_store *store;
	const struct fw_job_view *job;
	const struct fw_job_allocation *allocation;
	bool is_subtraction;
	uint64_t seconds;
};

static uint64_t scale_seconds(uint64_t seconds, double factor)
{
	double scaled = (double)seconds * factor;

	return scaled < (double)INT64_MAX ? (uint64_t)scaled : INT64_MAX;
}

uint64_t fw_get_remaining_run_seconds(uint32_t time_limit_minutes, int64_t elapsed_seconds,
				      double usage_factor)
{
	uint64_t limit_seconds = (uint64_t)time_limit_minutes * 60;
	uint64_t used_seconds =
		elapsed_seconds > 0 ? fw_min((uint64_t)elapsed_seconds, limit_seconds) : 0;

	/* The limit is rounded separately, since that is what Slurm adds when the job starts. */
	return scale_seconds(limit_seconds, usage_factor) -
	       scale_seconds(used_seconds, usage_factor);
}

static void adjust_counters(const struct adjustment *adjustment, uint64_t *run_seconds)
{
	const struct fw_job_allocation *allocation = adjustment->allocation;

	for (uint32_t i = 0; i < allocation->tres_count; i++) {
		uint64_t amount = allocation->tres[i] * adjustment->seconds;

		run_seconds[i] = adjustment->is_subtraction
					 ? fw_saturating_sub(run_seconds[i], amount)
					 : run_seconds[i] + amount;
	}
}

static void adjust_assoc_path(const struct adjustment *adjustment, void *assoc)
{
	while (assoc) {
		struct fw_assoc_view view = adjustment->store->view_assoc(assoc);

		adjust_counters(adjustment, view.run_seconds);
		assoc = view.parent;
	}
}

static void adjust_qos(const struct adjustment *adjustment, void *qos)
{
	const struct fw_usage_store *store = adjustment->store;
	uint64_t *arrays[FW_MAX_QOS_RUN_SECONDS_ARRAYS];
	size_t count =
		store->list_qos_run_seconds(store->context, qos, adjustment->job->record, arrays);

	for (size_t i = 0; i < count; i++)
		adjust_counters(adjustment, arrays[i]);
}

static void apply_adjustment(struct adjustment adjustment, enum fw_run_minutes_scope scope,
			     int64_t elapsed_seconds)
{
	struct fw_charge_targets targets = fw_get_charge_targets(adjustment.job);

	if (!targets.assoc)
		return;
	adjustment.seconds = fw_get_remaining_run_seconds(
		adjustment.job->time_limit_minutes, elapsed_seconds,
		fw_get_qos_usage_factor(adjustment.store, targets.qos));
	if (scope & FW_RUN_MINUTES_ASSOCS)
		adjust_assoc_path(&adjustment, targets.assoc);
	if ((scope & FW_RUN_MINUTES_JOB_QOS) && targets.qos)
		adjust_qos(&adjustment, targets.qos);
	if ((scope & FW_RUN_MINUTES_PARTITION_QOS) && targets.partition_qos)
		adjust_qos(&adjustment, targets.partition_qos);
}

void fw_add_run_minutes(const struct fw_usage_store *store, enum fw_run_minutes_scope scope,
			const struct fw_job_view *job, const struct fw_job_allocation *allocation,
			int64_t elapsed_seconds)
{
	apply_adjustment((struct adjustment){ store, job, allocation, .is_subtraction = false },
			 scope, elapsed_seconds);
}

void fw_subtract_run_minutes(const struct fw_usage_store *store, enum fw_run_minutes_scope scope,
			     const struct fw_job_view *job,
			     const struct fw_job_allocation *allocation, int64_t elapsed_seconds)
{
	apply_adjustment((struct adjustment){ store, job, allocation, .is_subtraction = true },
			 scope, elapsed_seconds);
}
