/*
 * The users, groups and accounts that a reservation can grant access to, as far as the caller may
 * see them. A function that sends a request to slurmctld exits if it fails.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_USERS_H
#define FAIRWAY_COMMAND_CLIENT_USERS_H

#include "common/reservation/audit/audit.h"
#include "contrib/fairway/client/assoc_table.h"

struct user_info {
	struct fw_association_table directory;
	bool is_complete; /* false without slurmdbd, or if PrivateData hides some associations */
	bool caller_is_operator;
	struct assoc_table table;
	char **account_paths; /* by index in table; nullptr for a user's association */
};

/* Without PrivateData, where it has no effect, returns true only for root and SlurmUser. */
bool is_caller_operator(void);

void load_user_info(struct user_info *user_info);

/*
 * Returns the association's account and its ancestors, separated by commas. Returns nullptr if
 * the associations are incomplete or assoc_id is unknown.
 */
const char *get_account_path(const struct user_info *user_info, uint32_t assoc_id);

/*
 * Sets the uids of reservation->access from its users or groups. Reports each unknown name, unless
 * reporter is nullptr. Where Slurm allows it, a user without a uid is known if associations has the
 * name or is nullptr.
 */
void resolve_reservation_uids(struct fw_reservation *reservation,
			      const struct fw_association_table *associations,
			      const struct fw_reporter *reporter);

#endif
