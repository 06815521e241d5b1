/*
 * The run-seconds that a QOS keeps for its TRESRunMins limits: one array of counters for the whole
 * QOS and, in newer releases, one for each user and each account.
 *
 * Everything here needs the QOS write lock.
 */
#ifndef FAIRWAY_COMPAT_QOS_COUNTERS_H
#define FAIRWAY_COMPAT_QOS_COUNTERS_H

#include "plugins/compat/slurm.h"

constexpr size_t MAX_QOS_COUNTER_ARRAYS = 3;

/* Hash tables over each QOS's lists of users and accounts. Valid while the lock is held. */
struct qos_counter_index;

/* Sets every counter of every QOS to 0, and returns an index of them. */
[[nodiscard]] struct qos_counter_index *compat_clear_qos_counters(void);

void compat_free_qos_counter_index(struct qos_counter_index *index);

/*
 * Fills arrays with the counters of qos that job counts against, and returns their number. index
 * may be nullptr.
 */
size_t compat_list_qos_counters(const struct qos_counter_index *index, slurmdb_qos_rec_t *qos,
				const job_record_t *job, uint64_t *arrays[MAX_QOS_COUNTER_ARRAYS]);

#endif
