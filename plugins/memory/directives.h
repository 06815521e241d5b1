/*
 * Translates the #$ lines at the top of a batch script that has no #SBATCH line. Slurm alone
 * ignores them, so they must not get a job refused or keep it from starting: an option that would
 * is omitted.
 */
#ifndef FAIRWAY_PLUGIN_DIRECTIVES_H
#define FAIRWAY_PLUGIN_DIRECTIVES_H

#include "plugins/memory/validation.h"

/*
 * Reports the lines in result, and returns the options that they add to job, the job as submitted.
 * The translation's slots are 0 if it must not be applied.
 */
struct fw_ge_translation translate_directives(const struct validator *validator,
					      const struct fw_memory_job *job,
					      struct filter_result *result);

/*
 * As open_memory_job, for the submitted job with the added options and their soft limits. The job
 * borrows from *description, which is overwritten.
 */
[[nodiscard]] struct fw_memory_job open_translated_job(const struct validator *validator,
						       const struct fw_ge_job *added,
						       job_desc_msg_t *description);

#endif
