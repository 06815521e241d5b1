/*
 * Preloaded into slurmctld, this monitors the threads that a priority plugin starts. Each time that
 * one waits on a condition variable, it logs two values in microseconds since the previous wait:
 * the CPU time, and the longest hold of any of Slurm's locks. Stock's thread is woken each second,
 * since its configuration allows no less than a minute.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/util/clock.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

#define REAL(name)                                                                                 \
	({                                                                                         \
		static typeof(name) *real;                                                         \
		real = real ?: (typeof(real))dlsym(RTLD_NEXT, #name);                              \
	})

struct thread_start {
	void *(*run)(void *);
	void *argument;
};

[[gnu::tls_model("initial-exec")]] static thread_local struct {
	bool is_monitored;
	int depth;
	double locked_at;
	double longest_hold;
	double cpu_at_wakeup;
} thread_state;

static double read_microseconds(clockid_t clock)
{
	return (double)fw_read_clock_nanoseconds(clock) / 1e3;
}

static void *run_monitored(void *context)
{
	struct thread_start start = *(struct thread_start *)context;

	free(context);
	thread_state.is_monitored = true;
	return start.run(start.argument);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
		   void *argument)
{
	struct thread_start *start;
	Dl_info origin;

	if (!dladdr((void *)run, &origin) || !strstr(origin.dli_fname, "/priority_"))
		return REAL(pthread_create)(thread, attributes, run, argument);
	start = malloc(sizeof(*start));
	*start = (struct thread_start){ run, argument };
	return REAL(pthread_create)(thread, attributes, run_monitored, start);
}

/* A list's lock is taken within one of the others, so only the outermost hold is timed. */
static int record_lock(int result)
{
	if (thread_state.is_monitored && !thread_state.depth++)
		thread_state.locked_at = read_microseconds(CLOCK_MONOTONIC);
	return result;
}

int pthread_rwlock_rdlock(pthread_rwlock_t *lock)
{
	return record_lock(REAL(pthread_rwlock_rdlock)(lock));
}

int pthread_rwlock_wrlock(pthread_rwlock_t *lock)
{
	return record_lock(REAL(pthread_rwlock_wrlock)(lock));
}

int pthread_rwlock_unlock(pthread_rwlock_t *lock)
{
	if (thread_state.is_monitored && !--thread_state.depth) {
		double hold = read_microseconds(CLOCK_MONOTONIC) - thread_state.locked_at;

		if (hold > thread_state.longest_hold)
			thread_state.longest_hold = hold;
	}
	return REAL(pthread_rwlock_unlock)(lock);
}

static void log_measurements(void)
{
	double cpu = read_microseconds(CLOCK_THREAD_CPUTIME_ID);

	if (!thread_state.is_monitored)
		return;
	dprintf(STDERR_FILENO, "probe: %.0f %.0f\n", cpu - thread_state.cpu_at_wakeup,
		thread_state.longest_hold);
	thread_state.longest_hold = 0;
	thread_state.cpu_at_wakeup = read_microseconds(CLOCK_THREAD_CPUTIME_ID);
}

int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
			   const struct timespec *deadline)
{
	log_measurements();
	return REAL(pthread_cond_clockwait)(condition, mutex, clock, deadline);
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
			   const struct timespec *deadline)
{
	/* Stock skips most of a cycle if time() has not moved, and time() lags a little. */
	struct timespec short_deadline = { time(nullptr) + 1, 20000000 };

	log_measurements();
	return REAL(pthread_cond_timedwait)(condition, mutex,
					    thread_state.is_monitored ? &short_deadline : deadline);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
