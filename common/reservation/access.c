#include "common/reservation/access.h"

#include <string.h>

static constexpr int MAX_PRINTED_LIST_LENGTH = 150;

static bool is_user_listed(const struct fw_access_lists *access, struct fw_user_account user)
{
	if (user.user_name)
		return fw_has_access_name(access->users, fw_make_span(user.user_name));
	for (size_t i = 0; i < access->uid_count; i++)
		if (access->uids[i] == user.uid)
			return true;
	return false;
}

static bool has_user_allow_list(const struct fw_access_lists *access)
{
	return access->uid_count && !fw_is_deny_list(access->users);
}

bool fw_is_user_on_allow_list(const struct fw_access_lists *access, struct fw_user_account user)
{
	return has_user_allow_list(access) && is_user_listed(access, user);
}

/* If both users and accounts are allowed by name, only those exact pairs have access. */
static bool includes_sub_accounts(const struct fw_cluster *cluster,
				  const struct fw_access_lists *access)
{
	return cluster->enforces_associations &&
	       (!has_user_allow_list(access) || fw_is_deny_list(access->accounts));
}

static bool is_account_listed(const struct fw_cluster *cluster,
			      const struct fw_access_lists *access,
			      struct fw_user_account user_account, struct fw_span *account)
{
	*account = fw_get_account_name(user_account);
	if (includes_sub_accounts(cluster, access))
		return fw_find_listed_account(access->accounts, user_account.accounts, account);
	return fw_has_access_name(access->accounts, *account);
}

enum fw_access_result fw_check_reservation_access(const struct fw_cluster *cluster,
						  const struct fw_reservation *reservation,
						  struct fw_user_account user_account)
{
	const struct fw_access_lists *access = &reservation->access;
	struct fw_span account;

	(void)fw_charge_deadline(cluster->deadline,
				 50 + access->uid_count +
					 (10 * fw_make_span(access->accounts).length));
	if (reservation->schedule.recurrence == FW_TIME_FLOAT)
		return FW_RESERVATION_IS_FLOATING;
	if (fw_is_slurm_user(cluster, user_account.uid))
		return FW_ACCESS_GRANTED;
	if (access->uid_count &&
	    is_user_listed(access, user_account) != has_user_allow_list(access))
		return has_user_allow_list(access) ? FW_USER_NOT_LISTED : FW_USER_DENIED;
	if (!access->accounts || !access->accounts[0] || !user_account.accounts ||
	    is_account_listed(cluster, access, user_account, &account) !=
		    fw_is_deny_list(access->accounts))
		return FW_ACCESS_GRANTED;
	return fw_is_deny_list(access->accounts) ? FW_ACCOUNT_DENIED : FW_ACCOUNT_NOT_LISTED;
}

const struct fw_user_account *fw_find_allowed_account(const struct fw_cluster *cluster,
						      const struct fw_requester *requester,
						      const struct fw_reservation *reservation)
{
	for (size_t i = 0; i < requester->user_account_count && !fw_has_expired(cluster->deadline);
	     i++)
		if (fw_check_reservation_access(cluster, reservation,
						requester->user_accounts[i]) == FW_ACCESS_GRANTED)
			return &requester->user_accounts[i];
	return nullptr;
}

/* Slurm hides a reservation if it denies any one of a user's accounts. */
bool fw_is_reservation_visible(const struct fw_cluster *cluster,
			       const struct fw_requester *requester,
			       const struct fw_reservation *reservation)
{
	if (!requester->hides_reservations)
		return true;
	if (!cluster->enforces_associations)
		return requester->user_account_count &&
		       fw_is_user_on_allow_list(&reservation->access, requester->user_accounts[0]);
	for (size_t i = 0; i < requester->user_account_count; i++)
		if (!requester->user_accounts[i].accounts || fw_has_expired(cluster->deadline) ||
		    fw_check_reservation_access(cluster, reservation,
						requester->user_accounts[i]) == FW_ACCOUNT_DENIED)
			return false;
	return fw_find_allowed_account(cluster, requester, reservation);
}

static void format_list(struct fw_string_buffer *buffer, const char *label, const char *list)
{
	fw_append_format(buffer, "%s %.*s%s", label, MAX_PRINTED_LIST_LENGTH, list,
			 strlen(list) > (size_t)MAX_PRINTED_LIST_LENGTH ? "..." : "");
}

static void format_allow_lists(const struct fw_cluster *cluster,
			       const struct fw_access_lists *access,
			       struct fw_string_buffer *buffer)
{
	bool has_account_allow_list =
		access->accounts && access->accounts[0] && !fw_is_deny_list(access->accounts);

	fw_append_format(buffer, "is for ");
	if (has_user_allow_list(access) && access->groups)
		format_list(buffer, "groups", access->groups);
	else if (has_user_allow_list(access) && access->users)
		format_list(buffer, "users", access->users);
	if (has_account_allow_list)
		format_list(buffer, has_user_allow_list(access) ? " in accounts" : "accounts",
			    access->accounts);
	if (has_account_allow_list)
		fw_append_format(buffer, includes_sub_accounts(cluster, access)
						 ? " and their sub-accounts"
						 : " (not their sub-accounts)");
}

void fw_format_access_denial(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
			     const struct fw_reservation *reservation, struct fw_user_account owner)
{
	enum fw_access_result result = fw_check_reservation_access(cluster, reservation, owner);
	struct fw_span account = fw_get_account_name(owner);
	struct fw_span denied_account;

	fw_append_format(buffer, "reservation \"%s\" ", reservation->name);
	if (result == FW_RESERVATION_IS_FLOATING) {
		fw_append_format(
			buffer,
			"has Flags=TIME_FLOAT: it keeps nodes free, and no job can run in it");
	} else if (result == FW_USER_DENIED) {
		format_list(buffer, "denies you by its list of users,", reservation->access.users);
	} else if (result == FW_ACCOUNT_DENIED) {
		(void)is_account_listed(cluster, &reservation->access, owner, &denied_account);
		fw_append_format(buffer, "denies account %.*s; this job's account is %.*s",
				 FW_QUOTE(denied_account), FW_QUOTE(account));
	} else {
		format_allow_lists(cluster, &reservation->access, buffer);
		if (result == FW_USER_NOT_LISTED)
			fw_append_format(buffer, "; you are not among them");
		else
			fw_append_format(buffer, "; this job's account is %.*s", FW_QUOTE(account));
	}
}
