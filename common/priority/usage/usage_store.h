/*
 * The policy's access to the caller's association, QOS and job records. A view points into a
 * record, so the policy updates the counters in place. Records are opaque here, and nullptr stands
 * for none. The caller keeps the records locked for as long as a call into the policy lasts.
 */
#ifndef FAIRWAY_PRIORITY_USAGE_USAGE_STORE_H
#define FAIRWAY_PRIORITY_USAGE_USAGE_STORE_H

#include <stddef.h>
#include <stdint.h>

/* A QOS counts run-seconds in total, for each user and for each account. */
constexpr size_t FW_MAX_QOS_RUN_SECONDS_ARRAYS = 3;

/* In tres_half_lives: the TRES decays by PriorityDecayHalfLife. */
constexpr uint64_t FW_DEFAULT_HALF_LIFE = UINT64_MAX - 1;

/* The TRES that a job consumes in each second. The caller owns tres. */
struct fw_job_allocation {
	double billing;
	uint64_t *tres; /* by position in Slurm's TRES arrays; 0 for a TRES that is not consumed */
	uint32_t tres_count;
};

/* The counters that decay, of an association or a QOS. */
struct fw_usage_counters {
	long double *raw_usage;	   /* RawUsage: billing times seconds */
	double *wall_seconds;	   /* for GrpWall */
	long double *tres_seconds; /* for GrpTRESMins; has tres_count elements */
	uint32_t tres_count;
	/* TresDecayHalfLife in seconds, by TRES; 0 for no decay. May be nullptr. */
	const uint64_t *tres_half_lives;
};

struct fw_assoc_view {
	uint32_t id;
	uint32_t parent_id;
	void *parent;
	struct fw_usage_counters usage; /* an account's includes that of its descendants */
	uint64_t *run_seconds;		/* for GrpTRESRunMins, by TRES */
};

struct fw_qos_view {
	uint32_t id;
	bool no_decay; /* Flags=NoDecay */
	double usage_factor;
	struct fw_usage_counters usage;
};

struct fw_job_view {
	void *record;
	void *assoc; /* nullptr once the association is deleted */
	void *qos;
	void *partition_qos; /* may be the same record as qos */
	uint32_t time_limit_minutes;
};

/* No record argument is nullptr, and no id is 0. */
struct fw_usage_store {
	void *context;
	void *(*find_assoc)(void *context, uint32_t id);
	void *(*find_qos)(void *context, uint32_t id);
	struct fw_assoc_view (*view_assoc)(void *assoc);
	struct fw_qos_view (*view_qos)(void *qos);
	/* Returns the usage of account that belongs to none of its children, created if absent. */
	struct fw_usage_counters (*view_leaf_usage)(void *account);
	/* Fills arrays with the run-seconds of qos that job counts against; returns their count. */
	size_t (*list_qos_run_seconds)(void *context, void *qos, void *job,
				       uint64_t *arrays[FW_MAX_QOS_RUN_SECONDS_ARRAYS]);
	/* Overwrites allocation, which is zeroed or from an earlier call, with that of job. */
	void (*read_allocation)(void *job, struct fw_job_allocation *allocation);
};

#endif
