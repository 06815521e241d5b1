/*
 * priority_last_decay_ran in StateSaveLocation, in the format of priority/multifactor: two
 * big-endian 64-bit timestamps.
 *
 * The file records up to when Slurm's assoc_usage and qos_usage files are charged, so it is written
 * when those are and at no other time. Writing it in each cycle would lose usage in a crash.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_DECAY_FILE_H
#define FAIRWAY_PRIORITY_USAGE_DECAY_FILE_H

#include "common/priority/usage/decay.h"

/* Returns zeros if there is no file. A damaged file is logged, and yields the usage's save time. */
struct fw_decay_times read_decay_file(const char *directory);

/* Replaces the file atomically. A failure is logged. */
void write_decay_file(const char *directory, struct fw_decay_times times);

/*
 * Writes the times that correspond to Slurm's next save to a temporary file. read_decay_file
 * commits that file if slurmctld crashes right after the save. A failure is logged.
 */
void stage_decay_file(const char *directory, struct fw_decay_times times);

/* Returns when Slurm last saved the usage; 0 if it never has. */
time_t read_usage_save_time(const char *directory);

#endif
