/*
 * Preloaded into slurmctld, this wraps the entry points of Fairway's filters as Slurm looks them
 * up. For each call it appends the thread's CPU time in microseconds to the file $FILTER_TIMES.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Has enough parameters for the arguments of both entry points in every release. */
typedef int entry_point(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
typedef void *symbol_finder(void *, const char *);

static entry_point *originals[4];
static size_t original_count;
static int times_file;

static double read_cpu_microseconds(void)
{
	struct timespec reading;

	(void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &reading);
	return ((double)reading.tv_sec * 1e6) + ((double)reading.tv_nsec / 1e3);
}

static int time_call(size_t index, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)
{
	double start = read_cpu_microseconds();
	int code = originals[index](a, b, c, d);

	(void)dprintf(times_file, "%.1f\n", read_cpu_microseconds() - start);
	return code;
}

#define DEFINE_WRAPPER(index)                                                                      \
	static int call_##index(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d)                \
	{                                                                                          \
		return time_call(index, a, b, c, d);                                               \
	}
DEFINE_WRAPPER(0)
DEFINE_WRAPPER(1)
DEFINE_WRAPPER(2)
DEFINE_WRAPPER(3)

void *dlsym(void *handle, const char *name)
{
	static entry_point *const wrappers[] = { call_0, call_1, call_2, call_3 };
	symbol_finder *find_symbol = (symbol_finder *)dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
	void *symbol = find_symbol(handle, name);
	const char *path = getenv("FILTER_TIMES");

	if (!symbol || !path || original_count == 4 ||
	    (strcmp(name, "job_submit") != 0 && strcmp(name, "job_modify") != 0))
		return symbol;
	if (!original_count)
		times_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644);
	originals[original_count] = (entry_point *)symbol;
	return (void *)wrappers[original_count++];
}
