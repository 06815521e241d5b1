/*
 * fairway qsub: translates Grid Engine's options into sbatch's, and executes sbatch.
 */
#include "contrib/fairway/grid_engine/command.h"

#include "plugins/config/config_rules.h"

#include <errno.h>
#include <pwd.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "contrib/fairway/grid_engine/environment.h"
#include "contrib/fairway/grid_engine/script.h"

static const char help[] =
	"Usage: fairway qsub [OPTION...] [SCRIPT [ARGUMENT...]]\n"
	"\n"
	"Submits a Grid Engine job with sbatch. The script's #$ lines take the same\n"
	"options, and the command line wins. A link named qsub does the same.\n"
	"\n"
	"  -l mem_free=SIZE,h_vmem=SIZE  memory for each slot; the larger is allocated\n"
	"  -l s_vmem=SIZE                the soft limit for each slot\n"
	"  -l h_rt=H:M:S                 the time limit\n"
	"  -pe NAME SLOTS                tasks for mpi, openmpi and orte; CPUs of one\n"
	"                                task for smp, threaded, omp and shm\n"
	"  -cwd                          run here, not in your home directory\n"
	"  -N NAME                       the job's name\n"
	"  -o PATH, -e PATH, -j y|n      output and errors, and whether they are joined\n"
	"  -q QUEUE[,QUEUE...]           partitions\n"
	"  -t FIRST[-LAST[:STEP]]        an array, with SGE_TASK_ID\n"
	"  -v NAME[=VALUE],..., -V       pass on those variables, or all\n"
	"  -S SHELL                      the interpreter\n";

struct submission {
	struct fw_ge_options options;
	struct fw_ge_translation translation;
	const char *job_name;
	const char *submit_directory;
	const char *home_directory;
	const char *working_directory; /* of the job */
	char **argv;
	size_t argc;
};

static void add_argument(struct submission *submission, char *argument)
{
	xrecalloc(submission->argv, submission->argc + 2, sizeof(*submission->argv));
	submission->argv[submission->argc++] = argument;
}

static void add_option(struct submission *submission, const char *option, struct fw_span value)
{
	if (value.length)
		add_argument(submission,
			     xstrdup_printf("--%s=%.*s", option, (int)value.length, value.start));
}

static void exit_on_parse_error(const struct fw_ge_options *options, const char *message_prefix)
{
	if (options->untranslated_names.length)
		exit_with_error(STATUS_BAD_USAGE, "%scannot translate %s; see fairway qsub --help",
				message_prefix, fw_get_string(&options->untranslated_names));
	if (options->error.length)
		exit_with_error(STATUS_BAD_USAGE, "%s%s", message_prefix,
				fw_get_string(&options->error));
}

/*
 * Returns the index of the script's path in the arguments. The command line names the script and
 * overrides its directives, so it is parsed both before and after them.
 */
static size_t parse_options(struct fw_ge_options *options, const struct invocation *invocation,
			    struct fw_span *script)
{
	size_t token_count = (size_t)invocation->argument_count;
	struct fw_span *tokens = xcalloc(token_count + 1, sizeof(*tokens));
	size_t consumed;

	for (size_t i = 0; i < token_count; i++)
		tokens[i] = fw_make_span(invocation->arguments[i]);
	consumed = fw_ge_parse_tokens(options, tokens, token_count);
	if (fw_list_contains(fw_get_string(&options->untranslated_names), fw_make_span("--help")) ||
	    fw_list_contains(fw_get_string(&options->untranslated_names), fw_make_span("-help")))
		print_help_and_exit(invocation);
	exit_on_parse_error(options, "");
	*script = read_script(invocation->arguments[consumed]);
	fw_ge_free_options(options);
	(void)fw_ge_parse_script(options, *script);
	exit_on_parse_error(options, "in the script's #$ lines, ");
	(void)fw_ge_parse_tokens(options, tokens, token_count);
	exit_on_parse_error(options, "");
	return consumed;
}

static void translate_resources(struct submission *submission)
{
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	FW_SCOPED_BUFFER struct fw_string_buffer notice = {};
	struct fw_ge_settings settings;
	struct config config;

	slurm_init(nullptr);
	load_config_without_users(&config);
	settings = get_grid_engine_settings(&config);
	if (!fw_ge_translate(&submission->options, &settings, &(struct fw_ge_job){},
			     &submission->translation, &error))
		exit_with_error(STATUS_BAD_USAGE, "%s", fw_get_string(&error));
	fw_ge_format_sbatch_options(&notice, &submission->translation.added);
	if (notice.length)
		(void)fprintf(stderr, "qsub: The Grid Engine options became%s.\n",
			      fw_get_string(&notice));
}

/* Omits the soft limits: their options need the SPANK plugin, so the environment carries them. */
static void add_resource_options(struct submission *submission)
{
	struct fw_ge_job job = submission->translation.added;
	struct fw_ge_sbatch_options list;

	job.soft = (struct fw_soft_limits){};
	list = fw_ge_list_sbatch_options(&job);
	for (size_t i = 0; i < list.count; i++)
		add_option(submission, list.items[i].name, fw_make_span(list.items[i].value.chars));
}

/* Replaces Grid Engine's variables in path with sbatch's filename patterns. */
static char *translate_path(const struct submission *submission, struct fw_span path)
{
	bool is_array = submission->options.tasks.length;
	const char *const patterns[][2] = {
		{ "%", "%%" },	       { "$HOME", submission->home_directory },
		{ "$HOSTNAME", "%N" }, { "$JOB_ID", is_array ? "%A" : "%j" },
		{ "$JOB_NAME", "%x" }, { "$TASK_ID", is_array ? "%a" : "undefined" },
		{ "$USER", "%u" },     { nullptr },
	};
	char *pattern = xstrdup(fw_skip_prefix(&path, "~/")
					? xstrdup_printf("%s/", submission->home_directory)
					: "");

	while (path.length) {
		size_t i = 0;

		while (patterns[i][0] && !fw_skip_prefix(&path, patterns[i][0]))
			i++;
		if (patterns[i][0]) {
			xstrcat(pattern, patterns[i][1]);
		} else {
			xstrcatchar(pattern, *path.start);
			path = (struct fw_span){ path.start + 1, path.length - 1 };
		}
	}
	return pattern;
}

/* If path is empty or a directory, the file is NAME.oID or NAME.eID. */
static void add_file_option(struct submission *submission, const char *option, struct fw_span path)
{
	char *pattern = translate_path(submission, path);
	char *absolute_path =
		pattern[0] == '/' ? pattern
				  : xstrdup_printf("%s/%s", submission->working_directory, pattern);
	struct stat file_status;

	if (!stat(absolute_path, &file_status) && S_ISDIR(file_status.st_mode))
		xstrfmtcat(pattern, "%s%%x.%c%s", path.length ? "/" : "", option[0],
			   submission->options.tasks.length ? "%A.%a" : "%j");
	add_option(submission, option, fw_make_span(pattern));
}

static void add_partition_option(struct submission *submission, struct fw_span queues)
{
	const char *list = xstrndup(queues.start, queues.length);
	char *partitions = nullptr;

	for (struct fw_span queue; fw_read_list_item(&list, &queue);) {
		if (memchr(queue.start, '@', queue.length))
			exit_with_error(STATUS_BAD_USAGE, "cannot translate the host in -q %.*s",
					FW_QUOTE(queue));
		xstrfmtcat(partitions, "%s%.*s", partitions ? "," : "", (int)queue.length,
			   queue.start);
	}
	add_option(submission, "partition", fw_make_span(partitions));
}

static void add_other_options(struct submission *submission)
{
	const struct fw_ge_options *options = &submission->options;

	add_option(submission, "job-name", fw_make_span(submission->job_name));
	add_option(submission, "chdir", fw_make_span(submission->working_directory));
	add_option(submission, "array", options->tasks);
	add_option(submission, "open-mode", fw_make_span("append"));
	add_file_option(submission, "output", options->output_path);
	if (!options->joins_output)
		add_file_option(submission, "error", options->error_path);
	if (options->queues.length)
		add_partition_option(submission, options->queues);
}

static void set_job_name_and_directories(struct submission *submission, const char *path)
{
	const struct fw_ge_options *options = &submission->options;
	const struct passwd *user = getpwuid(getuid());

	submission->job_name = path ? basename(path) : "STDIN";
	if (options->job_name.length)
		submission->job_name = xstrndup(options->job_name.start, options->job_name.length);
	submission->submit_directory = get_current_dir_name();
	if (!submission->submit_directory || !user)
		exit_with_error(STATUS_UNAVAILABLE, "cannot find your %s directory",
				user ? "current" : "home");
	submission->home_directory = xstrdup(user->pw_dir);
	submission->working_directory =
		options->uses_cwd ? submission->submit_directory : submission->home_directory;
}

static enum exit_status run_qsub(struct invocation *invocation)
{
	struct submission submission = {};
	struct fw_span script;
	char **script_argv =
		&invocation->arguments[parse_options(&submission.options, invocation, &script)];

	set_job_name_and_directories(&submission, *script_argv);
	add_argument(&submission, "sbatch");
	add_other_options(&submission);
	translate_resources(&submission);
	add_resource_options(&submission);
	copy_script_to_stdin(script, &submission.options);
	add_argument(&submission, "/dev/stdin");
	for (size_t i = 1; *script_argv && script_argv[i]; i++)
		add_argument(&submission, script_argv[i]);
	(void)execvpe("sbatch", submission.argv,
		      build_job_environment(&submission.options, &submission.translation,
					    submission.job_name, submission.submit_directory));
	exit_with_error(STATUS_UNAVAILABLE, "cannot run sbatch: %s", strerror(errno));
}

const struct subcommand qsub_subcommand = {
	.name = "qsub",
	.summary = "submit a job with Grid Engine's options",
	.help = help,
	.run = run_qsub,
	.has_own_syntax = true,
};
