/*
 * Scans a command line or a batch script for memory options, since Slurm passes a filter only the
 * job's parsed amount. Only the first 256 KiB and 256 options of a text are read.
 */
#ifndef FAIRWAY_MEMORY_OPTION_SCAN_H
#define FAIRWAY_MEMORY_OPTION_SCAN_H

#include "common/memory/rule.h"

constexpr size_t FW_MAX_SCANNED_BYTES = (size_t)256 * 1024;

/* The sources of sbatch's memory options, in order of precedence. */
struct fw_option_sources {
	struct fw_span command_line;
	struct fw_span variable; /* the value of the matching SBATCH_MEM_PER_* */
	struct fw_span script;
};

/* Whether the sources show that memory.amount was typed as a number with no unit. */
bool fw_lacks_unit(const struct fw_option_sources *sources, struct fw_memory memory);

/*
 * Raises amounts to the requests in the srun lines of script. A value that is not a size, such as a
 * shell variable, counts as UINT64_MAX.
 */
void fw_find_step_memory(struct fw_span script, uint64_t amounts[FW_PER_COUNT]);

#endif
