/*
 * Slurm's comma-separated lists of users or accounts, as partitions and reservations have them. A
 * list may be null. Names are compared without regard to case.
 */
#ifndef FAIRWAY_CLUSTER_ACCESS_LIST_H
#define FAIRWAY_CLUSTER_ACCESS_LIST_H

#include <sys/types.h>

#include "common/util/span.h"

/* A user and one of the user's accounts. Unlike an association, it has no partition. */
struct fw_user_account {
	uid_t uid;
	const char *accounts;  /* that account, then its ancestors; null if it is unknown */
	const char *user_name; /* set only for a user without a uid, who is identified by it */
};

/* Returns whether list denies access to its names, which then start with '-'. */
bool fw_is_deny_list(const char *list);

/* Returns the account itself, without its ancestors, or an empty span if it is unknown. */
struct fw_span fw_get_account_name(struct fw_user_account user_account);

/* Parses the next name of *list, without its '-', and advances *list. False at the end. */
bool fw_parse_next_access_name(const char **list, struct fw_span *name);
/* Returns whether name is in list, with or without a '-'. */
bool fw_has_access_name(const char *list, struct fw_span name);

/* Sets *account to the first of accounts that is in list. Returns false if there is none. */
bool fw_find_listed_account(const char *list, const char *accounts, struct fw_span *account);

#endif
