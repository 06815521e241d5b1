/*
 * The variable of a job's control environment in which the SPANK plugin tells the filters what the
 * stderr of sbatch, salloc or srun is connected to. A user who forges it changes only which notices
 * that user receives.
 */
#ifndef FAIRWAY_RECORDS_STDERR_MARK_H
#define FAIRWAY_RECORDS_STDERR_MARK_H

#define STDERR_MARKER "FAIRWAY_STDERR"

#define STDERR_IS_TERMINAL "terminal"
#define STDERR_IS_STDOUT "stdout" /* one pipe or file, which a program may parse for the job id */
#define STDERR_IS_SEPARATE "separate"

#endif
