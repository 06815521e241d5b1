/*
 * The plugin's state inside slurmctld, and the cycle that its thread runs: usage, then fair-share,
 * then the jobs' priorities.
 *
 * Only that thread changes the settings, and it holds the job write lock to do so. Any other thread
 * may therefore read them under the job lock.
 */
#ifndef FAIRWAY_PRIORITY_DECAY_THREAD_H
#define FAIRWAY_PRIORITY_DECAY_THREAD_H

#include "plugins/priority/priority_update.h"
#include "plugins/priority/timer_thread.h"
#include "plugins/priority/usage/usage_update.h"

struct decay_thread {
	struct timer_thread timer;
	struct priority_settings settings;
	struct usage_updater usage;
	struct priority_updater priorities;
	double last_cycle_time;	      /* seconds on the monotonic clock */
	double next_tree_cycle_time;  /* before it, changed associations trigger no cycle */
	uint32_t cycle_assoc_count;   /* as of the last cycle */
	uint32_t polled_assoc_count;  /* as of the last tick */
	bool has_overlapped_shutdown; /* a tick may have held a lock during the final state save */
};

/* Reads the settings and the saved state. Takes none of slurmctld's locks. */
void init_decay_thread(struct decay_thread *thread);

/* Starts the thread, and waits briefly for its first cycle so that no response is stale. */
void start_decay_thread(struct decay_thread *thread);

/* Requests a cycle with reloaded settings, and waits briefly for it. */
void request_reconfigure(struct decay_thread *thread);

/* Requests a cycle and returns immediately, so the caller may hold any lock. */
void request_refresh(struct decay_thread *thread);

/* Stops the thread, saves the usage and frees the state. The caller must hold no lock. */
void stop_decay_thread(struct decay_thread *thread);

#endif
