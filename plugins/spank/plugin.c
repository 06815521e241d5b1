/*
 * spank_fairway.so: adds the --mem-soft options to sbatch, salloc and srun, and validates their
 * values. plugins/config/soft_options.h describes how Slurm propagates them. It also makes the
 * changes to the command's own environment that environment.h describes.
 */
#include "plugins/config/soft_options.h"
#include "plugins/records/stderr_mark.h"
#include "plugins/spank/environment.h"

#include <slurm/spank.h>
#include <stdlib.h>

SPANK_PLUGIN(fairway, 1)

static struct soft_request request;

/* srun inherits its job's options, which may be invalid if the filter has Action=warn. */
static bool is_inherited(enum soft_option option, const char *value)
{
	return spank_context() == S_CTX_LOCAL && getenv("SLURM_JOB_ID") &&
	       !xstrcmp(value, getenv(soft_options[option].variable));
}

static int parse_option_callback(int option, const char *value, int is_remote)
{
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (is_remote || is_inherited((enum soft_option)option, value) ||
	    parse_soft_option(&request, (enum soft_option)option, value, &message))
		return 0;
	slurm_error("%s", fw_get_string(&message));
	return -1;
}

/* A job that is submitted from inside another must not inherit that job's limits. */
static void clear_parent_variables(void)
{
	for (enum soft_option option = 0; option < SOFT_OPTION_COUNT; option++)
		(void)unsetenv(soft_options[option].variable);
	clear_parent_memory();
}

int slurm_spank_init(spank_t spank, [[maybe_unused]] int argc, [[maybe_unused]] char **argv)
{
	static char *const help_texts[][2] = {
		[SOFT_OPTION_PER_NODE] = { "SIZE|PERCENT", "signal the job when it uses this much "
							   "memory on a node" },
		[SOFT_OPTION_PER_TASK] = { "SIZE", "signal a task when it uses this much memory" },
		[SOFT_OPTION_SIGNAL] = { "SIG", "send this signal at a soft limit, even if it is "
						"not handled" },
	};
	static_assert(sizeof(help_texts) / sizeof(*help_texts) == SOFT_OPTION_COUNT);

	if (spank_context() == S_CTX_ALLOCATOR && getenv("SLURM_JOB_ID"))
		clear_parent_variables();
	if (spank_context() == S_CTX_LOCAL)
		hide_default_memory();
	for (enum soft_option option = 0; option < SOFT_OPTION_COUNT; option++)
		if (spank_option_register(spank, &(struct spank_option){ soft_options[option].name,
									 help_texts[option][0],
									 help_texts[option][1], 1,
									 (int)option,
									 parse_option_callback }))
			return -1;
	return 0;
}

/*
 * Slurm does not call the job_submit filters for a step in an existing allocation. This exits srun,
 * since Slurm ignores the error code of a plugin that plugstack.conf lists as optional.
 */
static void check_step_limits(void)
{
	uint64_t max_soft_limit = MAX(request.limits.node.size, request.limits.task);
	uint64_t hard_limit;

	if (getenv("SLURM_HET_SIZE") ||
	    !fw_parse_mib(fw_make_span(getenv("SLURM_MEM_PER_NODE")), &hard_limit) || !hard_limit ||
	    max_soft_limit < hard_limit)
		return;
	slurm_error("The soft limit of %s is not below the job's hard limit of %s on a node.",
		    fw_format_mib(max_soft_limit).chars, fw_format_mib(hard_limit).chars);
	exit(EXIT_FAILURE);
}

int slurm_spank_init_post_opt(spank_t spank, [[maybe_unused]] int argc,
			      [[maybe_unused]] char **argv)
{
	if (spank_context() == S_CTX_LOCAL && getenv("SLURM_JOB_ID")) {
		check_step_limits();
	} else if (spank_context() == S_CTX_LOCAL || spank_context() == S_CTX_ALLOCATOR) {
		mark_missing_request();
		(void)spank_job_control_setenv(spank, STDERR_MARKER, classify_stderr(), true);
	}
	return 0;
}
