#include "common/priority/usage/charge.h"

struct fw_charge_targets fw_get_charge_targets(const struct fw_job_view *job)
{
	return (struct fw_charge_targets){
		.assoc = job->assoc,
		.qos = job->qos,
		.partition_qos = job->partition_qos == job->qos ? nullptr : job->partition_qos,
	};
}

double fw_get_qos_usage_factor(const struct fw_usage_store *store, void *qos)
{
	return qos ? store->view_qos(qos).usage_factor : 1;
}

/* The run time of one charge, and the decay during it. */
struct interval {
	double weighted_seconds; /* times the UsageFactor */
	struct fw_decay_step decay;
};

static void add_usage(const struct fw_usage_counters *counters,
		      const struct fw_job_allocation *allocation, const struct interval *interval)
{
	double seconds = interval->weighted_seconds * interval->decay.factor;

	*counters->raw_usage += seconds * allocation->billing;
	*counters->wall_seconds += seconds;
	for (uint32_t i = 0; i < allocation->tres_count && i < counters->tres_count; i++)
		if (allocation->tres[i])
			counters->tres_seconds[i] +=
				(long double)(interval->weighted_seconds *
					      fw_get_tres_decay_factor(counters, i,
								       interval->decay)) *
				allocation->tres[i];
}

static void charge_qos(const struct fw_usage_store *store, void *qos,
		       const struct fw_job_allocation *allocation, struct interval interval)
{
	if (!qos)
		return;
	struct fw_qos_view view = store->view_qos(qos);

	if (view.no_decay)
		interval.decay = (struct fw_decay_step){ .factor = 1 };
	add_usage(&view.usage, allocation, &interval);
}

/* Slurm saves only the leaf usage of an account, and adds up the rest when it loads the state. */
static void charge_leaf_usage(const struct fw_usage_store *store, void *account,
			      const struct fw_job_allocation *allocation,
			      const struct interval *interval)
{
	struct fw_usage_counters leaf_usage = store->view_leaf_usage(account);

	if (leaf_usage.raw_usage != store->view_assoc(account).usage.raw_usage)
		add_usage(&leaf_usage, allocation, interval);
}

/* Charges assoc and its ancestors, and returns the new RawUsage of assoc. */
static long double charge_assoc_path(const struct fw_usage_store *store, void *assoc,
				     const struct fw_job_allocation *allocation,
				     const struct interval *interval)
{
	struct fw_assoc_view view = store->view_assoc(assoc);

	add_usage(&view.usage, allocation, interval);
	for (void *ancestor = view.parent; ancestor;) {
		struct fw_assoc_view ancestor_view = store->view_assoc(ancestor);

		add_usage(&ancestor_view.usage, allocation, interval);
		ancestor = ancestor_view.parent;
	}
	return *view.usage.raw_usage;
}

struct fw_charge fw_apply_charge(const struct fw_usage_store *store,
				 const struct fw_decay_settings *settings,
				 const struct fw_charge_targets *targets,
				 const struct fw_job_allocation *allocation, int64_t seconds)
{
	if (!seconds || !targets->assoc)
		return (struct fw_charge){};

	double usage_factor = fw_get_qos_usage_factor(store, targets->qos);
	struct interval interval = { (double)seconds * usage_factor,
				     { .factor = fw_get_decay_factor(settings->half_life_seconds,
								     seconds),
				       .seconds = seconds } };

	charge_qos(store, targets->qos, allocation, interval);
	charge_qos(store, targets->partition_qos, allocation, interval);
	if (targets->is_fallback)
		charge_leaf_usage(store, targets->assoc, allocation, &interval);
	return (struct fw_charge){
		.seconds = seconds,
		.targets = *targets,
		.billing = allocation->billing,
		.usage_factor = usage_factor,
		.added_usage =
			interval.weighted_seconds * interval.decay.factor * allocation->billing,
		.total_usage = charge_assoc_path(store, targets->assoc, allocation, &interval),
	};
}
