#include "common/cluster/access_list.h"

bool fw_is_deny_list(const char *list)
{
	return list && list[0] == '-';
}

struct fw_span fw_get_account_name(struct fw_user_account user_account)
{
	struct fw_span account = fw_make_span(nullptr);

	(void)fw_read_list_item(&user_account.accounts, &account);
	return account;
}

bool fw_parse_next_access_name(const char **list, struct fw_span *name)
{
	if (!fw_read_list_item(list, name))
		return false;
	(void)fw_skip_prefix(name, "-");
	return true;
}

/* Slurm keeps account names in lower case, however they were typed. */
bool fw_has_access_name(const char *list, struct fw_span name)
{
	for (struct fw_span listed; fw_parse_next_access_name(&list, &listed);)
		if (fw_span_equals_ignore_case(listed, name))
			return true;
	return false;
}

bool fw_find_listed_account(const char *list, const char *accounts, struct fw_span *account)
{
	while (fw_read_list_item(&accounts, account))
		if (fw_has_access_name(list, *account))
			return true;
	return false;
}
