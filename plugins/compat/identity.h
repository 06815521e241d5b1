/*
 * The user who sent a request, and the user who owns a job. Under enable_deferred_user_lookup a
 * user may have only a name, and the uid NO_VAL.
 */
#ifndef FAIRWAY_COMPAT_IDENTITY_H
#define FAIRWAY_COMPAT_IDENTITY_H

#include "plugins/compat/slurm.h"

/* Whether a reservation may list a user who has no uid. */
#define SLURM_ALLOWS_USERS_WITHOUT_UID SLURM_AT_LEAST(26, 11)

#if SLURM_AT_LEAST(26, 11)

/* What Slurm passes to a plugin to identify the sender of a request. */
typedef slurm_msg_t *rpc_sender;

/* The members of job_desc_msg_t for the job's owner. */
#define OWNER_UID target_user.uid
#define OWNER_GID target_user.gid
/* Designated initializers that copy the owner of a job_record_t or slurm_job_info_t. */
#define JOB_OWNER_FIELDS(job) .target_user = { .uid = (job)->user_id, .username = (job)->user_name }
#define GET_OWNER_NAME(description) ((description)->target_user.username)
#define GET_SENDER_USER(sender) compat_make_user((sender)->auth.uid, (sender)->auth.username)
#define GET_USED_LIMITS_NAME(used_limits) ((used_limits)->user)

#else

typedef uid_t rpc_sender;

#define OWNER_UID user_id
#define OWNER_GID group_id
#define JOB_OWNER_FIELDS(job) .user_id = (job)->user_id
#define GET_OWNER_NAME(description) nullptr
#define GET_SENDER_USER(sender) compat_make_user(sender, nullptr)
#define GET_USED_LIMITS_NAME(used_limits) nullptr

#endif

struct user_identity {
	uid_t uid;
	char *name; /* borrowed; nullptr if the user has a uid */
};

static inline struct user_identity compat_make_user(uid_t uid, char *name)
{
	return (struct user_identity){ uid, uid == NO_VAL ? name : nullptr };
}

/* job is a job_record_t or a slurm_job_info_t. */
#define GET_JOB_USER(job) compat_make_user((job)->user_id, (job)->user_name)

static inline struct user_identity compat_get_owner(const job_desc_msg_t *description)
{
	return compat_make_user(description->OWNER_UID, GET_OWNER_NAME(description));
}

static inline struct user_identity compat_get_assoc_user(const slurmdb_assoc_rec_t *assoc)
{
	return compat_make_user(assoc->uid, assoc->user);
}

static inline struct user_identity compat_get_limits_user(const slurmdb_used_limits_t *used_limits)
{
	return compat_make_user(used_limits->uid, GET_USED_LIMITS_NAME(used_limits));
}

static inline bool compat_is_same_user(struct user_identity a, struct user_identity b)
{
	return a.uid == b.uid && !xstrcasecmp(a.name, b.name);
}

/* The result is borrowed. */
static inline char *compat_get_user_name(struct user_identity user)
{
	return user.name ?: uid_to_string_cached(user.uid);
}

#endif
