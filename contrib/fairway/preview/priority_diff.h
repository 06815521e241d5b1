/*
 * The old and new priority and queue position of each pending job, and the factor of each user.
 */
#ifndef FAIRWAY_COMMAND_PREVIEW_PRIORITY_DIFF_H
#define FAIRWAY_COMMAND_PREVIEW_PRIORITY_DIFF_H

#include "contrib/fairway/preview/rescore.h"

/* The index of the two-element arrays below. */
enum diff_side : uint8_t {
	OLD,
	NEW
};

struct job_diff {
	const struct queue_entry *entry;
	uint32_t priority[2];
	uint32_t position[2]; /* in its partition, among the entries that the caller sees */
};

struct user_diff {
	const slurmdb_assoc_rec_t *record;
	double factor[2];
	uint32_t job_count;
	uint32_t best_position[2]; /* 0 without jobs */
	double magnitude;	   /* of the change, from 0 to 1 */
};

/* Both arrays are sorted by descending change. */
struct priority_diff {
	struct job_diff *jobs;
	size_t job_count;
	struct user_diff *users;
	size_t user_count;
};

void compute_priority_diff(struct priority_diff *diff, const struct rescorer *rescorer);

#endif
