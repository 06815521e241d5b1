/*
 * A copy of the association tree, so that fair-share is computed while no lock is held.
 */
#ifndef FAIRWAY_PRIORITY_ASSOC_TREE_H
#define FAIRWAY_PRIORITY_ASSOC_TREE_H

#include "plugins/compat/slurm.h"

#include "common/priority/fairshare/fairshare.h"

struct assoc_tree {
	struct fw_share_tree share_tree;
	enum fw_fairshare_algorithm algorithm;
	uint32_t *index_by_id; /* 1 + the index of an association's node; 0 if it has none */
	uint32_t max_id;
};

/* Copies the tree under the association lock, which it takes, then computes the factors. */
void compute_assoc_tree(struct assoc_tree *tree, struct fw_fairshare_policy policy);

/*
 * Returns the fair-share factor of job. If tree is nullptr or lacks the job's association, that is
 * the factor in Slurm's record.
 */
double get_job_fairshare_factor(const struct assoc_tree *tree, const job_record_t *job);

/* Stores the results where sshare and new jobs read them. Takes the association lock. */
void publish_assoc_tree(const struct assoc_tree *tree);

void free_assoc_tree(struct assoc_tree *tree);

/*
 * Sets the factor of each association that has none yet. The others keep theirs until the next
 * cycle. Takes the association lock.
 */
void init_new_assoc_factors(struct fw_fairshare_policy policy);

/* Calls init_new_assoc_factors if the association of job has no factor. */
void init_job_assoc_factor(const job_record_t *job, struct fw_fairshare_policy policy);

/* Returns the number of associations. Takes the association lock. */
uint32_t count_assocs(void);

#endif
