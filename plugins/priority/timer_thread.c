#include "config.h"

#include "plugins/priority/timer_thread.h"

#include <time.h>

static constexpr long NANOSECONDS_PER_SECOND = 1'000'000'000;
/* time() lags the precise clock by up to one tick of the kernel. */
static constexpr long WAKE_DELAY_NANOSECONDS = 15'000'000;

/* Deadlines are on the monotonic clock, so that a step of the system time extends no wait. */
static struct timespec get_deadline(time_t seconds, long nanoseconds)
{
	struct timespec deadline;

	(void)clock_gettime(CLOCK_MONOTONIC, &deadline);
	nanoseconds += deadline.tv_nsec;
	deadline.tv_sec += seconds + (nanoseconds / NANOSECONDS_PER_SECOND);
	deadline.tv_nsec = nanoseconds % NANOSECONDS_PER_SECOND;
	return deadline;
}

/* Returns false once the deadline has passed. */
static bool wait_for_state_change(struct timer_thread *timer, const struct timespec *deadline)
{
	return !pthread_cond_clockwait(&timer->state_changed, &timer->mutex, CLOCK_MONOTONIC,
				       deadline);
}

static void wait_for_next_second(struct timer_thread *timer)
{
	struct timespec now;
	struct timespec deadline;

	(void)clock_gettime(CLOCK_REALTIME, &now);
	deadline = get_deadline(0, NANOSECONDS_PER_SECOND - now.tv_nsec + WAKE_DELAY_NANOSECONDS);
	while (timer->is_running && !timer->request_flags &&
	       wait_for_state_change(timer, &deadline))
		;
}

static void *run_timer_thread(void *argument)
{
	struct timer_thread *timer = argument;

	(void)pthread_setname_np(pthread_self(), "fairway");
	(void)pthread_mutex_lock(&timer->mutex);
	for (wait_for_next_second(timer); timer->is_running; wait_for_next_second(timer)) {
		unsigned request_flags = timer->request_flags;
		uint64_t request_count = timer->request_count;

		timer->request_flags = 0;
		(void)pthread_mutex_unlock(&timer->mutex);
		timer->callback(timer->context, request_flags);
		(void)pthread_mutex_lock(&timer->mutex);
		timer->completed_count = request_count;
		(void)pthread_cond_broadcast(&timer->state_changed);
	}
	(void)pthread_mutex_unlock(&timer->mutex);
	return nullptr;
}

int start_timer_thread(struct timer_thread *timer, timer_callback callback, void *context)
{
	int error_number;

	(void)pthread_mutex_lock(&timer->mutex);
	timer->callback = callback;
	timer->context = context;
	error_number = pthread_create(&timer->thread, nullptr, run_timer_thread, timer);
	timer->is_running = !error_number;
	(void)pthread_mutex_unlock(&timer->mutex);
	return error_number;
}

void request_timer_callback(struct timer_thread *timer, unsigned request_flags, int timeout_seconds)
{
	struct timespec deadline = get_deadline(timeout_seconds, 0);
	uint64_t request_number;

	(void)pthread_mutex_lock(&timer->mutex);
	timer->request_flags |= request_flags;
	request_number = ++timer->request_count;
	(void)pthread_cond_broadcast(&timer->state_changed);
	while (timer->is_running && timer->completed_count < request_number &&
	       wait_for_state_change(timer, &deadline))
		;
	(void)pthread_mutex_unlock(&timer->mutex);
}

bool stop_timer_thread(struct timer_thread *timer)
{
	bool was_running;

	(void)pthread_mutex_lock(&timer->mutex);
	was_running = timer->is_running;
	timer->is_running = false;
	(void)pthread_cond_broadcast(&timer->state_changed);
	(void)pthread_mutex_unlock(&timer->mutex);
	if (was_running)
		(void)pthread_join(timer->thread, nullptr);
	return was_running;
}
