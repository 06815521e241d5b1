/*
 * fairway check: reads the configuration as a restart would, and requires no slurmctld.
 */
#include "contrib/fairway/check/command.h"

#include <errno.h>
#include <stdlib.h>

#include "contrib/fairway/check/checks.h"
#include "contrib/fairway/check/slurm_parser.h"
#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/output/diagnostics_output.h"

static const char help[] =
	"Usage: fairway check [--json] [SLURM.CONF]\n"
	"\n"
	"Checks this host's Slurm configuration before a restart: the plugins' files, the\n"
	"priority settings, fairway.conf, and what the task plugins and soft limits need.\n"
	"On a node with GPUs, it also prints the configuration lines that give each job\n"
	"the cores local to its GPUs.\n";

static void read_slurm_conf(void)
{
	(void)slurm_conf_init(nullptr);
}

static enum exit_status run_check(struct invocation *invocation)
{
	const char *path;
	struct diagnostics_output output;
	struct fw_reporter reporter;

	(void)parse_next_option(invocation, COMMON_SHORT_OPTIONS,
				(const struct option[]){ COMMON_LONG_OPTIONS });
	if (invocation->argument_count > 1)
		exit_with_error(STATUS_BAD_USAGE,
				"name one slurm.conf at most; see fairway check --help");
	path = invocation->argument_count ? invocation->arguments[0] : getenv("SLURM_CONF");
	/* Slurm would wait a minute for the file to appear. */
	if (path &&
	    (access(path, R_OK) || setenv("SLURM_CONF", realpath(path, nullptr) ?: path, 1)))
		exit_with_error(STATUS_BAD_USAGE, "cannot read %.200s: %s", path, strerror(errno));
	silence_slurm_log();
	reporter = open_diagnostics_output(&output, invocation->is_json);
	if (!check_with_slurm_parser(reporter, "slurm.conf", read_slurm_conf,
				     "Correct slurm.conf")) {
		report_diagnostic(
			reporter, FW_ERROR, "slurm.conf",
			"Slurm cannot start with this slurm.conf. Correct it and check again");
		return close_diagnostics_output(&output, "slurm.conf alone");
	}
	read_slurm_conf();
	check_priority(reporter);
	check_dependencies(reporter, check_plugin_files(reporter));
	check_gpu_locality(reporter);
	return close_diagnostics_output(&output, "the configuration");
}

const struct subcommand check_subcommand = {
	.name = "check",
	.summary = "check the configuration before a restart",
	.help = help,
	.run = run_check,
};
