/*
 * Scores a job, and stores the results in its record. All functions require the job write lock, and
 * the node, partition, association and QOS locks.
 */
#ifndef FAIRWAY_PLUGIN_SCORE_H
#define FAIRWAY_PLUGIN_SCORE_H

#include "plugins/config/priority_settings.h"
#include "plugins/priority/assoc_tree.h"

struct scorer {
	const struct priority_settings *settings;
	const struct assoc_tree *shares; /* nullptr selects the factors in Slurm's associations */
	struct fw_scoring_context context;
	bool increase_only;
	struct fw_tres_input *tres_inputs; /* reused for each row */
};

/* With increase_only, no priority decreases. Free the result with free_scorer. */
[[nodiscard]] struct scorer create_scorer(const struct priority_settings *settings,
					  const struct assoc_tree *shares, time_t now,
					  bool increase_only);
void free_scorer(struct scorer *scorer);

/* Whether an administrator set the priority of job, which then overrides the factors. */
static inline bool has_admin_priority(const job_record_t *job)
{
	return job->direct_set_prio && job->priority;
}

/*
 * Stores the factors of job, which the scheduler does not sort by, and returns its priority. job
 * must have no fixed priority, and a priority array of the right length or none. new_rows receives
 * the priorities for that array, and is nullptr if there is none.
 */
uint32_t score_job_with_fairshare(const struct scorer *scorer, job_record_t *job, double fairshare,
				  uint32_t *new_rows);

/* The same for any job, with the fair-share factor of scorer and into the job's own array. */
uint32_t score_job(const struct scorer *scorer, job_record_t *job);

#endif
