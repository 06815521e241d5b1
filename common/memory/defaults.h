/*
 * Selects the memory of a job that requests none. Slurm treats an amount that a filter writes as
 * the user's request, and applies it in every partition, so an amount is written only if Slurm's
 * own default is missing or unusable.
 */
#ifndef FAIRWAY_MEMORY_DEFAULTS_H
#define FAIRWAY_MEMORY_DEFAULTS_H

#include "common/memory/partition_check.h"

enum fw_default_origin : uint8_t {
	FW_DEFAULT_FROM_SLURM, /* slurm.conf's DefMemPer*, or else all of each node's memory */
	FW_DEFAULT_FROM_SHARE, /* in proportion to the job's CPUs or GPUs */
	FW_DEFAULT_FROM_RULE,  /* fairway.conf's DefMemPer* */
};

struct fw_memory_default {
	struct fw_memory memory;
	enum fw_default_origin origin;
	/* If false, Slurm applies each partition's default, and memory is the first partition's. */
	bool is_written;
	bool is_required; /* the job would violate a rule without it */
	bool is_lowered;  /* from slurm.conf's default to a maximum */
};

/* Returns the default that Slurm gives request in the candidate partition. */
struct fw_memory fw_get_slurm_default(const struct fw_memory_candidate *candidate,
				      const struct fw_request *request);

/*
 * Returns one default for all count candidates, within the limits of each: the largest that is
 * configured for any of them, or else the smallest proportional one.
 */
struct fw_memory_default fw_choose_default(const struct fw_memory_candidate *candidates,
					   size_t count, const struct fw_memory_job *job);

#endif
