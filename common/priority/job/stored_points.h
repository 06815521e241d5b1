/*
 * Derives points from those that Slurm stores for a job and sprio shows: the points in another
 * partition or QOS, those of the factors that share a column, and those under another policy.
 */
#ifndef FAIRWAY_PRIORITY_JOB_STORED_POINTS_H
#define FAIRWAY_PRIORITY_JOB_STORED_POINTS_H

#include "common/priority/job/factors.h"

/*
 * A job stores one set of columns. Recomputes those that differ between its partitions and QOS, for
 * the pair in input. The others keep the values behind the job's current priority.
 */
void fw_update_row_columns(const struct fw_scoring_context *context,
			   const struct fw_priority_input *input, struct fw_factor_points *columns);

/*
 * The inverse of fw_merge_sprio_columns. A shared column is divided in proportion to the current
 * points of its factors, so the sum stays. No other formula is evaluated.
 */
void fw_split_sprio_columns(const struct fw_scoring_context *context,
			    const struct fw_priority_input *input, struct fw_factor_points *points);

/* Returns the fw_input_group bits that change->new_policy needs besides the old points. */
unsigned fw_get_rescore_inputs(const struct fw_policy_change *change);

/*
 * points holds what was computed from input under change->new_policy. Replaces each value that
 * follows from old_points, since slurmctld computed those from inputs that it does not all export.
 */
void fw_rescale_points(const struct fw_policy_change *change, const struct fw_priority_input *input,
		       const struct fw_factor_points *old_points, struct fw_factor_points *points);

#endif
