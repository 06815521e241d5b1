/*
 * Finds a job's reservation. Slurm's linear search is too slow to repeat for each component of a
 * heterogeneous job if there are thousands of reservations, so the components share a hash table.
 * Needs the node lock.
 */
#ifndef FAIRWAY_CONTROLLER_RESERVATION_INDEX_H
#define FAIRWAY_CONTROLLER_RESERVATION_INDEX_H

#include "plugins/compat/slurm.h"

/* Returns nullptr if job names no reservation, several, or an unknown one. */
const slurmctld_resv_t *find_job_reservation(const job_desc_msg_t *job);

/*
 * Must be called at the first component of each heterogeneous job. Slurm holds the node lock until
 * the last, so no reservation is deleted while the table is in use.
 */
void clear_reservation_index(void);

#endif
