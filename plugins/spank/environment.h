/*
 * Changes the environment of sbatch, salloc and srun so that a default amount of memory does not
 * restrict a step or a nested job, and classifies their stderr.
 */
#ifndef FAIRWAY_SPANK_ENVIRONMENT_H
#define FAIRWAY_SPANK_ENVIRONMENT_H

/* In sbatch or salloc within a job: removes that job's SLURM_MEM_PER_* variables. */
void clear_parent_memory(void);

/*
 * In srun, before it parses its options: removes the variable with the job's default, which srun
 * would treat as the step's request. The step then gets all of the job's memory, as with no
 * default.
 */
void hide_default_memory(void);

/*
 * After the options of a new job are parsed: if none requests memory, marks the job's amount as a
 * default. The filter cannot add to the environment of salloc or srun.
 */
void mark_missing_request(void);

/* Returns one of the values in plugins/records/stderr_mark.h. */
const char *classify_stderr(void);

#endif
