/*
 * Preloaded into slurmctld, this makes the thread of the stock priority plugin sleep for one second
 * between cycles. Its configuration allows no less than a minute.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>

typedef int timed_wait_function(pthread_cond_t *, pthread_mutex_t *, const struct timespec *);

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex,
			   const struct timespec *deadline)
{
	timed_wait_function *real_timed_wait =
		(timed_wait_function *)dlsym(RTLD_NEXT, "pthread_cond_timedwait");
	char thread_name[16] = "";
	struct timespec short_deadline;

	(void)prctl(PR_GET_NAME, thread_name);
	if (strcmp(thread_name, "decay") != 0)
		return real_timed_wait(condition, mutex, deadline);
	(void)clock_gettime(CLOCK_REALTIME, &short_deadline);
	short_deadline.tv_sec++;
	return real_timed_wait(condition, mutex, &short_deadline);
}
