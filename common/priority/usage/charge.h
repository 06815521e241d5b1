/*
 * Adds the usage of some seconds of a job to its association, every ancestor of that association,
 * its QOS and its partition's QOS. The UsageFactor of the job's QOS weights all of them.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_CHARGE_H
#define FAIRWAY_PRIORITY_USAGE_CHARGE_H

#include "common/priority/usage/decay.h"
#include "common/priority/usage/usage_store.h"

/* The records that a job is charged to. Any may be nullptr. */
struct fw_charge_targets {
	void *assoc;
	void *qos;
	void *partition_qos; /* nullptr if it is the job's QOS, which is charged once */
	bool is_fallback;    /* assoc is an account that replaces the job's deleted association */
};

/* The result of one charge, for the log. */
struct fw_charge {
	int64_t seconds; /* 0 if nothing was charged; the other members are then 0 too */
	struct fw_charge_targets targets;
	double billing;
	double usage_factor;
	double added_usage;
	long double total_usage; /* the RawUsage of targets.assoc after the charge */
};

struct fw_charge_targets fw_get_charge_targets(const struct fw_job_view *job);

/* Returns the UsageFactor of qos, or 1 if qos is nullptr. */
double fw_get_qos_usage_factor(const struct fw_usage_store *store, void *qos);

/*
 * Charges allocation for seconds. As in Slurm, the whole charge is decayed by its own duration,
 * except in a NoDecay QOS. Nothing is charged if targets->assoc is nullptr.
 */
struct fw_charge fw_apply_charge(const struct fw_usage_store *store,
				 const struct fw_decay_settings *settings,
				 const struct fw_charge_targets *targets,
				 const struct fw_job_allocation *allocation, int64_t seconds);

#endif
