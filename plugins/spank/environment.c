#include "plugins/spank/environment.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/compat/client_options.h"
#include "plugins/records/job_memory.h"
#include "plugins/records/stderr_mark.h"

#define HET_SUFFIX "_HET_GROUP_"

/* Returns the first entry of the environment that starts with name and then suffix, or nullptr. */
static const char *find_variable(const char *name, const char *suffix)
{
	for (char **entry = environ; *entry; entry++) {
		struct fw_span rest = fw_make_span(*entry);

		if (fw_skip_prefix(&rest, name) && fw_skip_prefix(&rest, suffix) &&
		    strchr(*entry, '='))
			return *entry;
	}
	return nullptr;
}

static void unset_variables(const char *name, const char *suffix)
{
	for (const char *entry; (entry = find_variable(name, suffix));) {
		char *full_name = xstrndup(entry, strcspn(entry, "="));

		(void)unsetenv(full_name);
		xfree(full_name);
	}
}

void clear_parent_memory(void)
{
	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++)
		unset_variables(memory_variables[per], "");
	(void)unsetenv(DEFAULT_MEMORY_VARIABLE);
}

/* srun reads the first component's variable as well as that of the component that it runs in. */
static void hide_conflicting_components(void)
{
	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++)
		for (enum fw_memory_scope other = FW_PER_NODE; other < FW_PER_COUNT; other++)
			if (other != per && find_variable(memory_variables[other], HET_SUFFIX))
				(void)unsetenv(memory_variables[per]);
}

static void hide_variable(enum fw_memory_scope per)
{
	(void)unsetenv(memory_variables[per]);
	unset_variables(memory_variables[per], HET_SUFFIX "0=");
}

/*
 * If no variable has the marked amount, an update has replaced it with another default or with a
 * request. Hiding a request only gives the step more of its job's memory, so the variable is hidden
 * in both cases.
 */
void hide_default_memory(void)
{
	const char *marker = getenv(DEFAULT_MEMORY_VARIABLE);
	bool is_any = !xstrcmp(marker, ANY_DEFAULT_MEMORY);

	for (enum fw_memory_scope per = FW_PER_NODE; marker && per < FW_PER_GPU; per++) {
		if (is_marker_amount(marker, per, getenv(memory_variables[per]))) {
			hide_variable(per);
			marker = nullptr;
		}
	}
	for (enum fw_memory_scope per = FW_PER_NODE; marker && per < FW_PER_GPU; per++) {
		if (!is_any && getenv(memory_variables[per]))
			(void)unsetenv(DEFAULT_MEMORY_VARIABLE);
		hide_variable(per);
	}
	hide_conflicting_components();
}

void mark_missing_request(void)
{
	static bool is_later_component;

	if (is_later_component || !strcmp(program_invocation_short_name, "sbatch"))
		return;
	is_later_component = true;
	if (compat_is_option_set("mem") || compat_is_option_set("mem-per-cpu") ||
	    compat_is_option_set("mem-per-gpu"))
		(void)unsetenv(DEFAULT_MEMORY_VARIABLE);
	else
		(void)setenv(DEFAULT_MEMORY_VARIABLE, ANY_DEFAULT_MEMORY, true);
}

const char *classify_stderr(void)
{
	struct stat stdout_status;
	struct stat stderr_status;

	if (isatty(STDERR_FILENO))
		return STDERR_IS_TERMINAL;
	if (!fstat(STDOUT_FILENO, &stdout_status) && !fstat(STDERR_FILENO, &stderr_status) &&
	    stdout_status.st_dev == stderr_status.st_dev &&
	    stdout_status.st_ino == stderr_status.st_ino)
		return STDERR_IS_STDOUT;
	return STDERR_IS_SEPARATE;
}
