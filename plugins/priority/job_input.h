/*
 * Copies the fields that a priority depends on from slurmctld's records into struct
 * fw_priority_input. All functions require the job, node and partition locks.
 */
#ifndef FAIRWAY_PLUGIN_JOB_INPUT_H
#define FAIRWAY_PLUGIN_JOB_INPUT_H

#include "plugins/compat/priority_array.h"
#include "plugins/config/priority_settings.h"

struct fw_scoring_context read_scoring_context(const struct priority_settings *settings,
					       time_t now);

/* Returns the buffer for read_placement_input. Free it with xfree. */
[[nodiscard]] struct fw_tres_input *allocate_tres_inputs(const struct priority_settings *settings);

/* Sets the members that are the same in all rows of job, except assoc and fairshare. */
void read_job_input(const job_record_t *job, struct fw_priority_input *input);

/* Requires the association lock. */
struct fw_normalized_priority read_assoc_priority(const struct priority_settings *settings,
						  const job_record_t *job);

/*
 * Sets the members that depend on the row, as if job had been submitted to placement alone, and
 * points input->tres to tres_inputs. Requires the QOS lock if placement has a QOS.
 */
void read_placement_input(const struct priority_settings *settings, job_record_t *job,
			  struct placement placement, struct fw_priority_input *input,
			  struct fw_tres_input *tres_inputs);

#endif
