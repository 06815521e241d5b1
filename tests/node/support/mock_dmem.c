/*
 * In LD_PRELOAD, imitates the dmem controller of cgroup v2, which needs a GPU's driver. The regions
 * are read from /run/dmem.capacity. Each write to a dmem.max is appended to /run/dmem.log, after
 * the path of that file.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool has_name(const char *path, const char *name)
{
	const char *last_slash = strrchr(path, '/');

	return last_slash && !strcmp(last_slash + 1, name);
}

static int open_controller_list(const char *path)
{
	char controllers[256] = {};
	int original = openat(AT_FDCWD, path, O_RDONLY);

	if (original < 0)
		return -1;
	int copy = memfd_create("controllers", MFD_CLOEXEC);

	if (read(original, controllers, sizeof(controllers) - 1) >= 0)
		(void)dprintf(copy, "dmem %s", controllers);
	(void)close(original);
	(void)lseek(copy, 0, SEEK_SET);
	return copy;
}

static int open_limit_log(const char *path)
{
	int log = openat(AT_FDCWD, "/run/dmem.log", O_WRONLY | O_CREAT | O_APPEND, 0644);

	(void)dprintf(log, "\n%s ", path);
	return log;
}

/* NOLINTBEGIN(misc-use-internal-linkage): they are exported under the names of the labels. */
int open_mock(const char *path, int flags, ...) __asm__("open");
int access_mock(const char *path, int mode) __asm__("access");
ssize_t write_mock(int descriptor, const void *bytes, size_t count) __asm__("write");
/* NOLINTEND(misc-use-internal-linkage) */

int open_mock(const char *path, int flags, ...)
{
	va_list arguments;
	mode_t mode;

	va_start(arguments, flags);
	mode = va_arg(arguments, mode_t);
	va_end(arguments);
	if (has_name(path, "cgroup.controllers"))
		return open_controller_list(path);
	if (has_name(path, "dmem.max"))
		return open_limit_log(path);
	if (has_name(path, "dmem.min"))
		path = "/dev/null";
	else if (has_name(path, "dmem.capacity"))
		path = "/run/dmem.capacity";
	return openat(AT_FDCWD, path, flags, mode);
}

int access_mock(const char *path, int mode)
{
	return has_name(path, "dmem.max") ? 0 : faccessat(AT_FDCWD, path, mode, 0);
}

ssize_t write_mock(int descriptor, const void *bytes, size_t count)
{
	static constexpr char enable_command[] = "+dmem";

	if (count == strlen(enable_command) && !memcmp(bytes, enable_command, count))
		return (ssize_t)count;
	return syscall(SYS_write, descriptor, bytes, count);
}
