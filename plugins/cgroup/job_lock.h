/*
 * Coordination between the slurmstepds of one job on a node, through byte-range locks that end with
 * their holder. The file is in the spool directory, since any user could lock a cgroup's own files.
 */
#ifndef FAIRWAY_CGROUP_JOB_LOCK_H
#define FAIRWAY_CGROUP_JOB_LOCK_H

#include <stdint.h>
#include <sys/types.h>

/* What a step can share with the other steps of its job. */
enum job_role : uint8_t {
	JOB_ROLE_MONITOR = 1,
	JOB_ROLE_THROTTLE,
};

/* All zeros is a lock that is not open. */
struct job_lock {
	bool is_open;
	int descriptor;
	off_t job_offset;
};

/* Call this before the others. False with errno on failure. */
[[nodiscard]] bool open_job_lock(struct job_lock *lock, uint32_t job_id);

/* Also leaves all roles. Does nothing if the lock is not open. */
void close_job_lock(struct job_lock *lock);

/* A mutex among the job's steps. It is not recursive. */
void acquire_job_lock(const struct job_lock *lock);
void release_job_lock(const struct job_lock *lock);

/* These need the mutex. */
void join_job_role(const struct job_lock *lock, enum job_role role);
void leave_job_role(const struct job_lock *lock, enum job_role role);
bool has_other_steps(const struct job_lock *lock, enum job_role role);

#endif
