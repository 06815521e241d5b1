/*
 * Replaces the INFINITE that a cleared Priority or UsageFactor leaves in slurmctld's QOS record
 * with the default that slurmdbd stored. Slurm reads both fields too, for limits and preemption.
 */
#ifndef FAIRWAY_PLUGIN_QOS_DEFAULTS_H
#define FAIRWAY_PLUGIN_QOS_DEFAULTS_H

#include "plugins/records/priority_records.h"

/* Returns whether a record was corrected. Takes the QOS lock, for writing only in that case. */
bool restore_qos_defaults(void);

/* The priority of qos, also before the records are corrected. Requires the QOS lock. */
static inline struct fw_normalized_priority get_qos_priority(const slurmdb_qos_rec_t *qos)
{
	return normalize_priority(qos->priority, is_cleared(g_qos_max_priority)
							 ? find_max_qos_priority(assoc_mgr_qos_list)
							 : g_qos_max_priority);
}

#endif
