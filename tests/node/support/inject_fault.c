/*
 * Faults in slurmstepd. As a SPANK plugin, it kills task 0 of a step that has KILL_FIRST_TASK in
 * its environment, before slurmstepd can move it into a cgroup. In LD_PRELOAD, it fails each open
 * of a path that contains the target of the symbolic link /run/failing-path.
 */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <slurm/spank.h>
#include <stdarg.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

SPANK_PLUGIN(inject_fault, 1)

static bool kills_first_task;

/* Runs in slurmstepd after each fork, and leaves the zombie to it. */
static void wait_for_task_exit(void)
{
	if (kills_first_task)
		(void)waitid(P_ALL, 0, &(siginfo_t){}, WEXITED | WNOWAIT);
	kills_first_task = false;
}

int slurm_spank_user_init(spank_t spank, [[maybe_unused]] int argc, [[maybe_unused]] char **argv)
{
	char value[8];

	kills_first_task = !spank_getenv(spank, "KILL_FIRST_TASK", value, sizeof(value));
	return pthread_atfork(nullptr, wait_for_task_exit, nullptr);
}

int slurm_spank_task_init_privileged([[maybe_unused]] spank_t spank, [[maybe_unused]] int argc,
				     [[maybe_unused]] char **argv)
{
	return kills_first_task ? raise(SIGKILL) : 0;
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): it is exported under the name of the label. */
int open_or_fail(const char *path, int flags, ...) __asm__("open");

int open_or_fail(const char *path, int flags, ...)
{
	char pattern[64] = {};
	va_list arguments;
	mode_t mode;

	va_start(arguments, flags);
	mode = va_arg(arguments, mode_t);
	va_end(arguments);
	if (readlink("/run/failing-path", pattern, sizeof(pattern) - 1) > 0 &&
	    strstr(path, pattern)) {
		errno = EIO;
		return -1;
	}
	return openat(AT_FDCWD, path, flags, mode);
}
