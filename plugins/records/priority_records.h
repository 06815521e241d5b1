/*
 * The conversions of Slurm's records that the priority plugin and the command share. They are
 * inline because a cycle calls them for each job.
 */
#ifndef FAIRWAY_RECORDS_PRIORITY_RECORDS_H
#define FAIRWAY_RECORDS_PRIORITY_RECORDS_H

#include "plugins/compat/slurm.h"

#include "common/priority/fairshare/fairshare.h"
#include "common/priority/job/factors.h"

static_assert(FW_INPUT_UNSET == NO_VAL);

/* Slurm stores a job's nice value and site factor with NICE_OFFSET added. */
static inline int32_t remove_nice_offset(uint32_t value)
{
	return (int32_t)((int64_t)value - NICE_OFFSET);
}

static inline uint32_t add_nice_offset(double value)
{
	return (uint32_t)((int64_t)value + NICE_OFFSET);
}

/* The TRES column is the sum over all TRES. */
static inline struct fw_factor_points read_sprio_columns(const priority_factors_t *record)
{
	struct fw_factor_points columns = { {
		[FW_FACTOR_AGE] = record->priority_age,
		[FW_FACTOR_ASSOC] = record->priority_assoc,
		[FW_FACTOR_FAIRSHARE] = record->priority_fs,
		[FW_FACTOR_JOB_SIZE] = record->priority_js,
		[FW_FACTOR_PARTITION] = record->priority_part,
		[FW_FACTOR_QOS] = record->priority_qos,
		[FW_FACTOR_SITE] = remove_nice_offset(record->priority_site),
		[FW_FACTOR_NICE] = 0.0 - remove_nice_offset(record->nice),
	} };

	for (uint32_t i = 0; record->priority_tres && i < record->tres_cnt; i++)
		columns.values[FW_FACTOR_TRES] += record->priority_tres[i];
	return columns;
}

/* Leaves the TRES arrays of record unchanged. */
static inline void write_sprio_columns(priority_factors_t *record,
				       const struct fw_factor_points *columns)
{
	record->priority_age = columns->values[FW_FACTOR_AGE];
	record->priority_assoc = columns->values[FW_FACTOR_ASSOC];
	record->priority_fs = columns->values[FW_FACTOR_FAIRSHARE];
	record->priority_js = columns->values[FW_FACTOR_JOB_SIZE];
	record->priority_part = columns->values[FW_FACTOR_PARTITION];
	record->priority_qos = columns->values[FW_FACTOR_QOS];
	record->priority_site = add_nice_offset(columns->values[FW_FACTOR_SITE]);
	record->nice = add_nice_offset(-columns->values[FW_FACTOR_NICE]);
}

/*
 * When sacctmgr clears a field with -1, slurmdbd stores the default but sends slurmctld INFINITE,
 * which stays in the record until a restart. The functions below return the default for it.
 */
static inline bool is_cleared(double value)
{
	return value >= NO_VAL;
}

/* qos may be nullptr. */
static inline double get_usage_factor(const slurmdb_qos_rec_t *qos)
{
	return qos && qos->usage_factor >= 0 && !is_cleared(qos->usage_factor) ? qos->usage_factor
									       : 1;
}

/* For the priority field of an association or a QOS. */
static inline uint32_t get_effective_priority(uint32_t priority)
{
	return is_cleared(priority) ? 0 : priority;
}

static inline int update_max_qos_priority(void *item, void *context)
{
	const slurmdb_qos_rec_t *qos = item;
	uint32_t *max_priority = context;

	*max_priority = MAX(*max_priority, get_effective_priority(qos->priority));
	return 0;
}

static inline uint32_t find_max_qos_priority(list_t *qos_list)
{
	uint32_t max_priority = 0;

	(void)list_for_each_ro(qos_list, update_max_qos_priority, &max_priority);
	return max_priority;
}

/* priority is the field of an association, partition or QOS, and max_priority the highest such. */
static inline struct fw_normalized_priority normalize_priority(uint32_t priority,
							       uint32_t max_priority)
{
	return fw_normalize_priority(get_effective_priority(priority), max_priority);
}

static inline struct fw_share_node convert_assoc_to_share_node(const slurmdb_assoc_rec_t *assoc,
							       uint32_t parent)
{
	return (struct fw_share_node){
		.usage = assoc->usage->usage_raw,
		.parent = parent,
		.shares = assoc->shares_raw,
		.is_user = assoc->user != nullptr,
		.uses_parent = assoc->shares_raw == SLURMDB_FS_USE_PARENT,
	};
}

#endif
