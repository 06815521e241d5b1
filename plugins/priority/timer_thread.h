/*
 * A thread that runs a callback just after each second begins, and immediately on request.
 */
#ifndef FAIRWAY_PRIORITY_TIMER_THREAD_H
#define FAIRWAY_PRIORITY_TIMER_THREAD_H

#include <pthread.h>
#include <stdint.h>

/* request_flags is the union of the flags requested since the previous call. */
typedef void (*timer_callback)(void *context, unsigned request_flags);

struct timer_thread {
	pthread_mutex_t mutex; /* not held during the callback */
	pthread_cond_t state_changed;
	pthread_t thread;
	timer_callback callback;
	void *context;
	bool is_running;
	unsigned request_flags;
	uint64_t request_count; /* since the start */
	uint64_t completed_count;
};

#define TIMER_THREAD_INITIALIZER                                                                   \
	{ .mutex = PTHREAD_MUTEX_INITIALIZER, .state_changed = PTHREAD_COND_INITIALIZER }

/* Returns 0 or an error number. */
[[nodiscard]] int start_timer_thread(struct timer_thread *timer, timer_callback callback,
				     void *context);

/*
 * Schedules the callback with request_flags, and blocks until it returns or timeout_seconds elapse.
 */
void request_timer_callback(struct timer_thread *timer, unsigned request_flags,
			    int timeout_seconds);

/* Stops and joins the thread. Returns whether it was running. */
[[nodiscard]] bool stop_timer_thread(struct timer_thread *timer);

#endif
