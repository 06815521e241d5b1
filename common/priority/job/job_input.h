/*
 * What a job's priority in one partition and QOS depends on. The plugin and the command only copy
 * fields of Slurm's records into these structs. The functions here choose among the fields; they
 * are inline because a cycle calls them for each job.
 */
#ifndef FAIRWAY_PRIORITY_JOB_JOB_INPUT_H
#define FAIRWAY_PRIORITY_JOB_JOB_INPUT_H

#include <stdint.h>
#include <time.h>

/* The value of a count or time limit that is not set. It equals Slurm's NO_VAL. */
static constexpr uint32_t FW_INPUT_UNSET = UINT32_MAX - 1;

/* The priority of an association, partition or QOS. */
struct fw_normalized_priority {
	double normalized; /* raw as a fraction of the highest of its kind */
	uint32_t raw;
};

/* In minutes, or FW_INPUT_UNSET. */
struct fw_time_limits {
	uint32_t job;
	uint32_t partition_default;
	uint32_t partition_max;
};

/* One TRES that has a weight. */
struct fw_tres_input {
	uint64_t requested; /* in this partition */
	uint64_t allocated;
	uint64_t partition_total;
	bool is_allocated;
	bool is_energy;
};

struct fw_priority_input {
	time_t accrue_time; /* 0 while the job accrues no age */
	time_t submit_time; /* may be 0 in slurmctld, which applies ACCRUE_ALWAYS to accrue_time */
	double fairshare;
	struct fw_normalized_priority assoc;
	struct fw_normalized_priority partition;
	struct fw_normalized_priority qos;
	uint32_t min_nodes;
	uint32_t min_cpus;
	uint32_t max_cpus;   /* or FW_INPUT_UNSET */
	uint32_t total_cpus; /* as the scheduler counted them, or 0 */
	struct fw_time_limits time_limits;
	int32_t site_factor;
	int32_t nice;
	bool has_multiple_partitions;
	bool has_multiple_qos;
	const struct fw_tres_input
		*tres; /* one for each TRES weight of the policy, in that order */
};

/* Groups of the members above, as bits. A factor lists those that its formula reads. */
enum fw_input_group : uint16_t {
	FW_INPUT_ACCRUE_TIME = 1 << 0,
	FW_INPUT_FAIRSHARE = 1 << 1,
	FW_INPUT_ASSOC = 1 << 2,
	FW_INPUT_PARTITION = 1 << 3,
	FW_INPUT_QOS = 1 << 4,
	FW_INPUT_SIZE = 1 << 5, /* includes the time limit under SMALL_RELATIVE_TO_TIME */
	FW_INPUT_TIME_LIMIT = 1 << 6,
	FW_INPUT_TRES = 1 << 7,
	FW_INPUT_SITE_FACTOR = 1 << 8,
	FW_INPUT_NICE = 1 << 9,
};

static inline struct fw_normalized_priority fw_normalize_priority(uint32_t priority,
								  uint32_t max_priority)
{
	return (struct fw_normalized_priority){ max_priority ? (double)priority / max_priority : 0,
						priority };
}

/* Returns when the job began to accrue age, or 0 if it has not. */
static inline time_t fw_get_accrue_start(const struct fw_priority_input *input, bool accrue_always)
{
	return input->accrue_time || !accrue_always ? input->accrue_time : input->submit_time;
}

/* Returns 0 if the count is unknown. */
static inline uint32_t fw_get_job_cpu_count(const struct fw_priority_input *input)
{
	if (input->total_cpus)
		return input->total_cpus;
	return input->max_cpus != FW_INPUT_UNSET ? input->max_cpus : input->min_cpus;
}

/*
 * Returns the job's time limit in the partition, in minutes. Slurm copies DefaultTime into a job
 * with one partition at submission, so only a job with several has applies_default set.
 */
static inline uint32_t fw_resolve_time_limit(struct fw_time_limits limits, bool applies_default)
{
	if (limits.job != FW_INPUT_UNSET)
		return limits.job;
	return applies_default && limits.partition_default != FW_INPUT_UNSET
		       ? limits.partition_default
		       : limits.partition_max;
}

static inline uint32_t fw_get_job_time_limit(const struct fw_priority_input *input)
{
	return fw_resolve_time_limit(input->time_limits, input->has_multiple_partitions);
}

/* Energy counts as 0: Slurm stores a marker in its place until the job ends. */
static inline uint64_t fw_get_tres_amount(const struct fw_tres_input *tres)
{
	if (tres->is_energy)
		return 0;
	return tres->is_allocated ? tres->allocated : tres->requested;
}

#endif
