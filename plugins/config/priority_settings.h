/*
 * The priority settings of slurm.conf, copied from Slurm's configuration into the policy's types.
 *
 * An invalid setting is reported with its cause, and the others still apply. Rejecting the whole
 * configuration would stop slurmctld or fail a reconfigure, which Slurm does not always survive.
 */
#ifndef FAIRWAY_CONFIG_PRIORITY_SETTINGS_H
#define FAIRWAY_CONFIG_PRIORITY_SETTINGS_H

#include "plugins/compat/slurm.h"

#include "common/priority/fairshare/fairshare.h"
#include "common/priority/job/factors.h"
#include "common/priority/usage/decay.h"

struct priority_settings {
	struct fw_priority_policy policy;
	double *tres_weights;	/* owns policy.tres_weights */
	uint32_t *tres_indexes; /* for each of those weights, its index in Slurm's TRES arrays */
	int slurm_tres_count;	/* the length of those arrays when the settings were read */
	enum fw_fairshare_algorithm algorithm;
	enum fw_reset_period reset_period;
	uint32_t half_life;
	uint32_t cycle_seconds;
	bool reset_now;
	bool calculate_running;
	bool increase_only;
};

/* Receives each invalid setting. key is spelled as in slurm.conf. */
struct settings_error_handler {
	void (*handle)(const char *key, const char *message, void *context);
	void *context;
};

/*
 * Replaces settings, which starts zeroed, with those of conf, for TRES arrays of tres_count
 * elements. Takes the TRES lock.
 */
void read_priority_settings_from(struct priority_settings *settings, const slurm_conf_t *conf,
				 int tres_count, struct settings_error_handler handler);

/* The same for the global slurm_conf. Requires the configuration lock. */
void read_priority_settings(struct priority_settings *settings, int tres_count,
			    void (*log_error)(const char *key, const char *message));

void free_priority_settings(struct priority_settings *settings);

/* Reads the dampening factor from slurm_conf, since scontrol changes it without a reconfigure. */
struct fw_fairshare_policy get_fairshare_policy(const struct priority_settings *settings);

/* Whether cycles score job and sprio lists it. A held job, which has priority 0, is excluded. */
static inline bool is_job_scored(const struct priority_settings *settings, const job_record_t *job)
{
	return (IS_JOB_PENDING(job) || (settings->calculate_running && !IS_JOB_FINISHED(job))) &&
	       job->priority;
}

/* False from a change in Slurm's TRES until the settings are read again. Requires the job lock. */
static inline bool has_current_tres_indexes(const struct priority_settings *settings)
{
	return settings->slurm_tres_count == slurmctld_tres_cnt;
}

#endif
