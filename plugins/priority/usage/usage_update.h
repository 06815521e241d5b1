/*
 * Keeps the usage up to date: resets, decay, charges, run-minutes and the saved state.
 *
 * The functions take their own locks unless stated otherwise. Only one thread at a time may call
 * them, except for handle_job_end.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_USAGE_UPDATE_H
#define FAIRWAY_PRIORITY_USAGE_USAGE_UPDATE_H

#include "plugins/priority/job_snapshot.h"
#include "plugins/priority/usage/job_usage.h"

struct usage_updater {
	const struct priority_settings *settings;
	struct usage_table table;
	struct job_snapshot snapshot;
	char *state_directory; /* nullptr without slurmdbd, in which case no usage is recorded */
	struct fw_decay_times times;
	time_t usage_saved_at; /* the time of the save that the decay file corresponds to */
	time_t last_scan_time;
	bool is_reset_requested;
};

/* Reads the saved state. Takes no locks. */
void init_usage_updater(struct usage_updater *updater, const struct priority_settings *settings);

/* Decays and charges the usage up to now, and rebuilds updater->snapshot. */
void update_usage(struct usage_updater *updater, time_t now);

/*
 * Call at the start of each second that has no update. Records the runs that a requeue or resize
 * could erase before the next update, and writes the decay file if Slurm has saved the usage.
 */
void poll_usage(struct usage_updater *updater);

/* Charges the run of job that Slurm reports as ended. Needs the job write lock. */
void handle_job_end(struct usage_updater *updater, job_record_t *job);

/* Updates the usage and saves it, so that the next start resumes from an exact time. */
void save_usage(struct usage_updater *updater);

/* Needs the job write lock. */
void free_usage_updater(struct usage_updater *updater);

#endif
