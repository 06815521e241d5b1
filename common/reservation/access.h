/*
 * Decides who may use a reservation and who may see it, and formats the reason for a denial.
 */
#ifndef FAIRWAY_RESERVATION_ACCESS_H
#define FAIRWAY_RESERVATION_ACCESS_H

#include "common/reservation/reservation.h"

/* The user who will read a message, and the accounts that the job's owner may select. */
struct fw_requester {
	const struct fw_user_account *user_accounts;
	size_t user_account_count;
	const char *allowed_qos; /* of the job's association, or null for any */
	bool hides_reservations; /* except those that user_accounts may use */
	bool hides_nodes;
};

enum fw_access_result : uint8_t {
	FW_ACCESS_GRANTED,
	FW_USER_NOT_LISTED,
	FW_USER_DENIED,
	FW_ACCOUNT_NOT_LISTED,
	FW_ACCOUNT_DENIED,
	FW_RESERVATION_IS_FLOATING, /* no job can run in a TIME_FLOAT reservation */
};

/* Returns whether uid is allowed explicitly, by the list of users or of groups. */
bool fw_is_user_on_allow_list(const struct fw_access_lists *access, struct fw_user_account user);

/* Grants access if the result depends on an account that is unknown. */
enum fw_access_result fw_check_reservation_access(const struct fw_cluster *cluster,
						  const struct fw_reservation *reservation,
						  struct fw_user_account user_account);

/*
 * Applies PrivateData=reservations. With that set, it returns false once the deadline has expired.
 */
bool fw_is_reservation_visible(const struct fw_cluster *cluster,
			       const struct fw_requester *requester,
			       const struct fw_reservation *reservation);

/* Returns the first of requester->user_accounts that may use reservation, or null. */
const struct fw_user_account *fw_find_allowed_account(const struct fw_cluster *cluster,
						      const struct fw_requester *requester,
						      const struct fw_reservation *reservation);

/* Appends the reason that owner cannot use reservation, with no full stop. */
void fw_format_access_denial(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
			     const struct fw_reservation *reservation,
			     struct fw_user_account owner);

#endif
