#include "contrib/fairway/grid_engine/environment.h"

#include "plugins/config/soft_options.h"

#include <stdlib.h>
#include <string.h>

#include "plugins/util/environment.h"

static const char always_inherited[] =
	"HOME,LANG,LOGNAME,PATH,SHELL,TZ,USER,SLURM_CONF,SLURM_CONF_SERVER";

static void set_job_variable(job_desc_msg_t *job, const char *name, const char *value)
{
	set_environment_value(&job->environment, &job->env_size, name, value);
}

/* -V omits the SLURM_ variables: inside a job, sbatch and the new job would misread them. */
static bool is_inherited(struct fw_span name, bool exports_all)
{
	struct fw_span rest = name;

	return fw_list_contains(always_inherited, name) || fw_skip_prefix(&rest, "SBATCH_") ||
	       (exports_all && !fw_skip_prefix(&rest, "SLURM_"));
}

static void inherit_variables(job_desc_msg_t *job, bool exports_all)
{
	job->environment = xcalloc((size_t)envcount(environ) + 1, sizeof(*job->environment));
	for (char **entry = environ; *entry; entry++)
		if (is_inherited((struct fw_span){ *entry, strcspn(*entry, "=") }, exports_all))
			job->environment[job->env_size++] = xstrdup(*entry);
}

/* Returns a copy of *list up to the first unquoted comma, without quotes, and advances *list. */
static char *consume_list_item(struct fw_span *list)
{
	char *item = xmalloc(list->length + 1);
	size_t length = 0;
	char quote = 0;

	while (list->length) {
		char next = *list->start;

		*list = (struct fw_span){ list->start + 1, list->length - 1 };
		if (!quote && next == ',')
			break;
		if (quote ? next == quote
			  : length && item[length - 1] == '=' && strchr("\"'", next))
			quote = (char)(quote ? 0 : next);
		else
			item[length++] = next;
	}
	return item;
}

/* Each item of list is NAME=VALUE, or NAME for its current value. */
static void add_variables(job_desc_msg_t *job, struct fw_span list)
{
	while (list.length) {
		struct fw_span value = fw_make_span(consume_list_item(&list));
		struct fw_span name_span;
		bool has_value = fw_split_span(&value, '=', &name_span);
		const char *name;

		name_span =
			fw_make_trimmed_span(name_span.start, name_span.start + name_span.length);
		name = xstrndup(name_span.start, name_span.length);
		if (name_span.length && (has_value || getenv(name)))
			set_job_variable(job, name, has_value ? value.start : getenv(name));
	}
}

char **build_job_environment(const struct fw_ge_options *options,
			     const struct fw_ge_translation *translation, const char *job_name,
			     const char *submit_directory)
{
	job_desc_msg_t job = { .script = "" };

	inherit_variables(&job, options->exports_all);
	for (size_t i = 0; i < options->variable_list_count; i++)
		add_variables(&job, options->variable_lists[i]);
	set_job_variable(&job, "JOB_NAME", job_name);
	set_job_variable(&job, "NSLOTS", xstrdup_printf("%u", translation->slots));
	set_job_variable(&job, "SGE_O_WORKDIR", submit_directory);
	write_job_soft_limits(&job, translation->added.soft);
	return job.environment;
}
