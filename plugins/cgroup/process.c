#include "plugins/cgroup/process.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/util/span.h"
#include "plugins/compat/slurm.h"

/* Bits of the flags field in /proc/PID/stat, for which the kernel exports no header. */
static constexpr unsigned long PF_EXITING = 0x4;
static constexpr unsigned long PF_FORKNOEXEC = 0x40;
/* The position of that field, counted from the command name. */
static constexpr int FLAGS_FIELD_INDEX = 7;

struct proc_path {
	char chars[40];
};

static struct proc_path format_proc_path(pid_t pid, const char *name)
{
	struct proc_path path;

	(void)snprintf(path.chars, sizeof(path.chars), "/proc/%d/%s", pid, name);
	return path;
}

/* The command name, in parentheses, may itself contain any character. */
static bool read_flags(pid_t pid, unsigned long *flags)
{
	FILE *file = fopen(format_proc_path(pid, "stat").chars, "re");
	char content[256] = {};
	const char *field;

	if (!file)
		return false;
	field = fread(content, 1, sizeof(content) - 1, file) ? strrchr(content, ')') : nullptr;
	(void)fclose(file);
	for (int i = 0; field && i < FLAGS_FIELD_INDEX; i++)
		field = strchr(field + 1, ' ');
	if (field)
		*flags = strtoul(field, nullptr, 10);
	else
		errno = ESRCH;
	return field;
}

static void set_executable(struct fw_process *process, const char *name)
{
	/* The kernel appends " (deleted)" to a file that was replaced. */
	(void)snprintf(process->executable, sizeof(process->executable), "%.*s",
		       (int)strcspn(name, " \n"), name);
}

static void parse_status_line(const char *line, struct fw_process *process, uid_t *uid)
{
	struct fw_span value = fw_make_span(line);

	if (fw_skip_prefix(&value, "Name:\t"))
		set_executable(process, value.start);
	else if (fw_skip_prefix(&value, "PPid:"))
		process->parent_pid = (pid_t)strtol(value.start, nullptr, 10);
	else if (fw_skip_prefix(&value, "Uid:"))
		*uid = (uid_t)strtoul(value.start, nullptr, 10);
	else if (fw_skip_prefix(&value, "SigBlk:"))
		process->blocked_mask = strtoull(value.start, nullptr, 16);
	else if (fw_skip_prefix(&value, "SigIgn:"))
		process->ignored_mask = strtoull(value.start, nullptr, 16);
	else if (fw_skip_prefix(&value, "SigCgt:"))
		process->caught_mask = strtoull(value.start, nullptr, 16);
}

/* A program can change its command name, but without CAP_SYS_PTRACE only that name is readable. */
static void read_executable(struct fw_process *process)
{
	char target[PATH_MAX] = {};

	if (readlink(format_proc_path(process->pid, "exe").chars, target, sizeof(target) - 1) > 0)
		set_executable(process, xbasename(target));
}

bool read_process(pid_t pid, struct fw_process *process, uid_t *uid)
{
	unsigned long flags;
	char line[256];
	FILE *file = read_flags(pid, &flags) ? fopen(format_proc_path(pid, "status").chars, "re")
					     : nullptr;

	if (!file)
		return false;
	*process = (struct fw_process){ .pid = pid, .is_forked = flags & PF_FORKNOEXEC };
	*uid = SLURM_AUTH_NOBODY;
	while (fgets(line, sizeof(line), file))
		parse_status_line(line, process, uid);
	(void)fclose(file);
	read_executable(process);
	return true;
}

bool is_process_exiting(pid_t pid)
{
	unsigned long flags;

	return read_flags(pid, &flags) ? flags & PF_EXITING : errno == ENOENT || errno == ESRCH;
}

/* A line is NUMBER:CONTROLLERS:PATH, and that of cgroup v2 names no controller. */
char *read_process_cgroup(pid_t pid, bool is_v2)
{
	FILE *file = fopen(format_proc_path(pid, "cgroup").chars, "re");
	char line[PATH_MAX];
	char *path = nullptr;

	if (!file)
		return nullptr;
	while (!path && fgets(line, sizeof(line), file)) {
		char *rest = line;
		const char *controllers;

		(void)strsep(&rest, ":");
		controllers = strsep(&rest, ":");
		if (rest &&
		    (is_v2 ? !*controllers : fw_list_contains(controllers, fw_make_span("memory"))))
			path = xstrdup(strsep(&rest, "\n"));
	}
	(void)fclose(file);
	return path;
}
