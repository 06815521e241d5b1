/*
 * Preloaded into slurmctld, this advances the real-time clock by the number of seconds that is the
 * target of the symbolic link $CLOCK_STEP. The monotonic clock is unaffected, as when an admin or
 * NTP steps the system time.
 */
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static time_t read_clock_offset(void)
{
	const char *link = getenv("CLOCK_STEP");
	char target[32] = "";

	return link && readlink(link, target, sizeof(target) - 1) > 0 ? strtol(target, nullptr, 10)
								      : 0;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
	int result = (int)syscall(SYS_clock_gettime, clock, now);

	if (clock == CLOCK_REALTIME)
		now->tv_sec += read_clock_offset();
	return result;
}

int gettimeofday(struct timeval *now, [[maybe_unused]] void *zone)
{
	struct timespec precise;

	(void)clock_gettime(CLOCK_REALTIME, &precise);
	TIMESPEC_TO_TIMEVAL(now, &precise);
	return 0;
}

time_t time(time_t *result_out)
{
	struct timespec now;

	(void)clock_gettime(CLOCK_REALTIME, &now);
	if (result_out)
		*result_out = now.tv_sec;
	return now.tv_sec;
}

int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
			   const struct timespec *deadline)
{
	bool is_realtime = deadline->tv_sec > 1000000000;
	struct timespec real_deadline = {
		deadline->tv_sec - (is_realtime ? read_clock_offset() : 0), deadline->tv_nsec
	};

	return pthread_cond_clockwait(
		condition, mutex, is_realtime ? CLOCK_REALTIME : CLOCK_MONOTONIC, &real_deadline);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
