#include "contrib/fairway/client/child_process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "contrib/fairway/output/status.h"

/* The file is in memory, so that no writable directory is required. */
static FILE *create_log(void)
{
	int descriptor = memfd_create("stderr", MFD_CLOEXEC);

	return descriptor < 0 ? nullptr : fdopen(descriptor, "r");
}

struct child_result run_in_child(void (*function)(void *context), void *context)
{
	FILE *log = create_log();
	int wait_status = 0;
	pid_t child;

	/* With an inherited SIG_IGN, waitpid would return no status. */
	(void)signal(SIGCHLD, SIG_DFL);
	child = log && !fflush(stdout) ? fork() : -1;
	if (child < 0)
		exit_with_error(STATUS_UNAVAILABLE, "cannot start a child process: %s",
				strerror(errno));
	if (!child) {
		(void)prctl(PR_SET_DUMPABLE, 0);
		(void)dup2(fileno(log), STDERR_FILENO);
		function(context);
		_exit(0);
	}
	(void)waitpid(child, &wait_status, 0);
	(void)fseek(log, 0, SEEK_SET);
	return (struct child_result){ .is_successful = !wait_status, .log = log };
}
