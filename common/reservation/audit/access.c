#include "common/reservation/access.h"
#include "common/reservation/audit/audit.h"

struct access_audit {
	const struct fw_audit *audit;
	const struct fw_reservation *reservation;
};

static bool report_mixed_list(const struct access_audit *context, const char *key, const char *list)
{
	const char *rest = list;

	for (struct fw_span name; fw_read_list_item(&rest, &name);) {
		if ((name.start[0] == '-') == fw_is_deny_list(list))
			continue;
		fw_report_diagnostic(
			context->audit->reporter, context->reservation->name, FW_ERROR, "access",
			"%s=%.200s both allows and denies. Put '-' before every name, or before "
			"none",
			key, list);
		return true;
	}
	return false;
}

static bool has_account(const struct fw_association_table *associations, struct fw_span name)
{
	for (size_t i = 0; i < associations->account_count; i++)
		if (fw_span_equals_string_ignore_case(name, associations->accounts[i]))
			return true;
	return false;
}

static bool check_accounts_exist(const struct access_audit *context)
{
	const char *list = context->reservation->access.accounts;
	bool all_exist = true;

	for (struct fw_span name; fw_parse_next_access_name(&list, &name);) {
		if (has_account(context->audit->associations, name))
			continue;
		fw_report_diagnostic(context->audit->reporter, context->reservation->name, FW_ERROR,
				     "access", "there is no account \"%.*s\"", FW_QUOTE(name));
		all_exist = false;
	}
	return all_exist;
}

/* If account is empty, returns whether uid has any association. */
static bool has_association(const struct fw_association_table *associations, uid_t uid,
			    struct fw_span account)
{
	size_t low = 0;

	for (size_t high = associations->user_account_count; low < high;) {
		size_t middle = low + ((high - low) / 2);

		if (associations->user_accounts[middle].uid < uid)
			low = middle + 1;
		else
			high = middle;
	}
	for (;
	     low < associations->user_account_count && associations->user_accounts[low].uid == uid;
	     low++)
		if (!account.length ||
		    fw_span_equals_ignore_case(
			    fw_get_account_name(associations->user_accounts[low]), account))
			return true;
	return false;
}

static bool require_association(const struct access_audit *context, uid_t uid,
				struct fw_span account)
{
	const struct fw_association_table *associations = context->audit->associations;
	FW_SCOPED_BUFFER struct fw_string_buffer user = {};

	if (has_association(associations, uid, account))
		return true;
	associations->format_user_name(uid, &user);
	fw_report_diagnostic(context->audit->reporter, context->reservation->name, FW_ERROR,
			     "access", "user %s has no association%s%.*s", fw_get_string(&user),
			     account.length ? " with account " : "", FW_QUOTE(account));
	return false;
}

/* Slurm requires an association for each allowed user with each allowed account. */
static bool check_user_associations(const struct access_audit *context)
{
	const struct fw_access_lists *access = &context->reservation->access;
	bool requires_pairs = !fw_is_deny_list(access->users) && !fw_is_deny_list(access->accounts);
	bool all_exist = true;

	for (size_t i = 0; access->users && i < access->uid_count; i++) {
		const char *accounts = requires_pairs ? access->accounts : nullptr;
		bool is_known =
			require_association(context, access->uids[i], fw_make_span(nullptr));

		all_exist &= is_known;
		for (struct fw_span account; is_known && fw_read_list_item(&accounts, &account);)
			all_exist &= require_association(context, access->uids[i], account);
	}
	return all_exist;
}

/* root may use any reservation, so it counts only in one that names it. */
static bool has_access(const struct access_audit *context, struct fw_user_account user_account)
{
	const struct fw_cluster *cluster = context->audit->cluster;

	if (fw_is_slurm_user(cluster, user_account.uid))
		return fw_is_user_on_allow_list(&context->reservation->access, user_account);
	return fw_check_reservation_access(cluster, context->reservation, user_account) ==
	       FW_ACCESS_GRANTED;
}

static void check_usable_by_any_user(const struct access_audit *context)
{
	const struct fw_association_table *associations = context->audit->associations;
	const struct fw_reservation *reservation = context->reservation;
	const struct fw_partition *partition =
		fw_find_partition(context->audit->cluster, fw_make_span(reservation->partition));
	const struct fw_user_account *denied_by_partition = nullptr;

	for (const struct fw_user_account *user_account = associations->user_accounts;
	     user_account < &associations->user_accounts[associations->user_account_count];
	     user_account++) {
		if (!has_access(context, *user_account))
			continue;
		if (!partition || fw_is_account_allowed(partition, *user_account))
			return;
		denied_by_partition = user_account;
	}
	if (denied_by_partition)
		fw_report_diagnostic(
			context->audit->reporter, reservation->name, FW_WARNING, "nobody",
			"nobody can use it: its accounts, such as %.*s, may not submit to "
			"partition %s",
			FW_QUOTE(fw_get_account_name(*denied_by_partition)), partition->name);
	else
		fw_report_diagnostic(
			context->audit->reporter, reservation->name, FW_WARNING, "nobody",
			"nobody can use it: no user with an association matches its Users, "
			"Groups and Accounts");
}

void fw_audit_access(const struct fw_audit *audit, const struct fw_reservation *reservation)
{
	const struct access_audit context = { audit, reservation };
	bool is_valid = !report_mixed_list(&context, "Users", reservation->access.users);

	is_valid &= !report_mixed_list(&context, "Accounts", reservation->access.accounts);
	if (!is_valid || !audit->associations || !audit->cluster->enforces_associations)
		return;
	if (check_accounts_exist(&context) && check_user_associations(&context) &&
	    reservation->schedule.recurrence != FW_TIME_FLOAT)
		check_usable_by_any_user(&context);
}
