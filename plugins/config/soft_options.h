/*
 * Parses and writes the --mem-soft options. Slurm stores each SPANK option in the job's control
 * environment, which the filter reads and the job record keeps. sbatch and salloc also export it
 * with SPANK_VARIABLE_PREFIX, for the steps of srun. A user can set any of these variables, so they
 * determine only when that user's own job gets a signal.
 */
#ifndef FAIRWAY_CONFIG_SOFT_OPTIONS_H
#define FAIRWAY_CONFIG_SOFT_OPTIONS_H

#include "common/memory/soft_limit.h"
#include "plugins/compat/slurm.h"

#define SPANK_VARIABLE_PREFIX "SLURM_SPANK_"

enum soft_option : uint8_t {
	SOFT_OPTION_PER_NODE,
	SOFT_OPTION_PER_TASK,
	SOFT_OPTION_SIGNAL,
	SOFT_OPTION_COUNT
};

struct soft_option_spec {
	char *name;
	/* The control environment has this name without SPANK_VARIABLE_PREFIX. */
	const char *variable;
	const char *syntax;
};

extern const struct soft_option_spec soft_options[];

/* Starts zeroed. */
struct soft_request {
	struct fw_soft_limits limits;
	int signal;	   /* or 0 */
	bool is_specified; /* either limit is specified, even as none */
};

/* Returns false, and appends the reason to message, if value is invalid for option. */
[[nodiscard]] bool parse_soft_option(struct soft_request *request, enum soft_option option,
				     const char *value, struct fw_string_buffer *message);

/* The control environment takes precedence over the variables. */
struct soft_option_sources {
	char *const *controls;
	uint32_t control_count;
	char *const *variables;
	uint32_t variable_count;
};

/* As parse_soft_option, for each option that is set. They stop at the first invalid one. */
bool parse_soft_options(struct soft_request *request, const struct soft_option_sources *source,
			struct fw_string_buffer *message);
bool parse_job_soft_options(struct soft_request *request, const job_desc_msg_t *job,
			    struct fw_string_buffer *message);

/*
 * Adds soft limits that the user did not specify to a new batch job. Other jobs are unchanged: the
 * cgroup plugin looks up their DefMemSoft on the node.
 */
void write_job_soft_limits(job_desc_msg_t *job, struct fw_soft_limits soft);

#endif
