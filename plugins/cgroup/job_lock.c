#include "plugins/cgroup/job_lock.h"

#include <fcntl.h>

#include "plugins/compat/node.h"

/* A job's first byte is its mutex, and each role has the byte at its own value. */
static constexpr off_t MUTEX_OFFSET = 0;
static constexpr off_t BYTES_PER_JOB = 8;

/* For F_OFD_GETLK, returns the type of the conflicting lock. */
static int apply_lock(const struct job_lock *lock, int command, off_t offset, short type)
{
	struct flock range = { .l_type = type, .l_start = lock->job_offset + offset, .l_len = 1 };

	return TEMP_FAILURE_RETRY(fcntl(lock->descriptor, command, &range)) ? F_UNLCK
									    : range.l_type;
}

bool open_job_lock(struct job_lock *lock, uint32_t job_id)
{
	char *path = xstrdup_printf("%s/fairway_job_locks", conf->spooldir);

	lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	lock->job_offset = job_id * BYTES_PER_JOB;
	xfree(path);
	lock->is_open = lock->descriptor >= 0;
	return lock->is_open;
}

void close_job_lock(struct job_lock *lock)
{
	if (lock->is_open)
		(void)close(lock->descriptor);
	lock->is_open = false;
}

void acquire_job_lock(const struct job_lock *lock)
{
	(void)apply_lock(lock, F_OFD_SETLKW, MUTEX_OFFSET, F_WRLCK);
}

void release_job_lock(const struct job_lock *lock)
{
	(void)apply_lock(lock, F_OFD_SETLK, MUTEX_OFFSET, F_UNLCK);
}

void join_job_role(const struct job_lock *lock, enum job_role role)
{
	(void)apply_lock(lock, F_OFD_SETLK, role, F_RDLCK);
}

void leave_job_role(const struct job_lock *lock, enum job_role role)
{
	(void)apply_lock(lock, F_OFD_SETLK, role, F_UNLCK);
}

bool has_other_steps(const struct job_lock *lock, enum job_role role)
{
	return apply_lock(lock, F_OFD_GETLK, role, F_WRLCK) != F_UNLCK;
}
