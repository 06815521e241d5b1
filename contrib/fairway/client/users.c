#include "contrib/fairway/client/users.h"

#include <grp.h>
#include <pwd.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/reservation/access.h"
#include "common/util/saturating_math.h"

const char *get_account_path(const struct user_info *user_info, uint32_t assoc_id)
{
	const struct assoc_table *table = &user_info->table;
	uint32_t index =
		user_info->is_complete ? find_assoc_index(table, assoc_id) : NO_ASSOC_INDEX;

	if (index != NO_ASSOC_INDEX)
		index = find_assoc_index(table, table->records[index]->parent_id);
	return index == NO_ASSOC_INDEX ? nullptr : user_info->account_paths[index];
}

static char *create_account_path(const struct assoc_table *table, uint32_t index)
{
	char *path = nullptr;

	for (; index != NO_ASSOC_INDEX;
	     index = find_assoc_index(table, table->records[index]->parent_id))
		xstrfmtcat(path, "%s%s", path ? "," : "", table->records[index]->acct);
	return path;
}

static char **create_account_paths(const struct assoc_table *table)
{
	char **paths = xcalloc(table->count + 1, sizeof(*paths));

	for (uint32_t i = 0; i < table->count; i++)
		if (!table->records[i]->user)
			paths[i] = create_account_path(table, i);
	return paths;
}

static void append_user_name(uid_t uid, struct fw_string_buffer *buffer)
{
	fw_append_format(buffer, "%s", uid_to_string_cached(uid));
}

static int compare_uids(const void *left, const void *right)
{
	uid_t a = ((const struct fw_user_account *)left)->uid;
	uid_t b = ((const struct fw_user_account *)right)->uid;

	return FW_COMPARE(a, b);
}

static struct fw_association_table create_directory(const struct user_info *user_info)
{
	const struct assoc_table *table = &user_info->table;
	struct fw_user_account *members = xcalloc(table->count + 1, sizeof(*members));
	const char **account_names = xcalloc(table->count + 1, sizeof(*account_names));
	struct fw_association_table directory = { .user_accounts = members,
						  .accounts = account_names,
						  .format_user_name = append_user_name };

	for (uint32_t i = 0; i < table->count; i++) {
		const slurmdb_assoc_rec_t *record = table->records[i];

		if (record->user)
			members[directory.user_account_count++] =
				(struct fw_user_account){ record->uid,
							  get_account_path(user_info, record->id),
							  compat_get_assoc_user(record).name };
		else
			account_names[directory.account_count++] = record->acct;
	}
	qsort(members, directory.user_account_count, sizeof(*members), compare_uids);
	return directory;
}

static int is_callers_operator_record(void *item, [[maybe_unused]] void *context)
{
	const slurmdb_user_rec_t *user = item;

	return user->uid == getuid() && user->admin_level >= SLURMDB_ADMIN_OPERATOR;
}

bool is_caller_operator(void)
{
	assoc_mgr_info_msg_t *response;
	list_t *user_names;

	if (getuid() == 0 || getuid() == slurm_conf.slurm_user_id)
		return true;
	if (!slurm_conf.private_data || !slurm_with_slurmdbd())
		return false;
	user_names = list_create(nullptr);
	list_append(user_names, uid_to_string(getuid()));
	response = load_assoc_mgr_info(ASSOC_MGR_INFO_FLAG_USERS, user_names, "users");
	return response->user_list &&
	       list_find_first(response->user_list, is_callers_operator_record, nullptr);
}

void load_user_info(struct user_info *user_info)
{
	uint16_t private_flags = PRIVATE_DATA_USAGE | PRIVATE_DATA_USERS | PRIVATE_DATA_ACCOUNTS;
	assoc_mgr_info_msg_t *response;

	*user_info = (struct user_info){ .caller_is_operator = is_caller_operator() };
	if (!slurm_with_slurmdbd())
		return;
	response = load_assoc_mgr_info(ASSOC_MGR_INFO_FLAG_ASSOC, nullptr, "associations");
	user_info->is_complete =
		response->assoc_list &&
		(user_info->caller_is_operator || !(slurm_conf.private_data & private_flags));
	if (!user_info->is_complete)
		return;
	user_info->table = create_assoc_table(response);
	user_info->account_paths = create_account_paths(&user_info->table);
	user_info->directory = create_directory(user_info);
}

struct uid_array {
	uid_t *items;
	size_t count;
};

static void add_uid(struct uid_array *uids, uid_t uid)
{
	xrecalloc(uids->items, uids->count + 1, sizeof(uid));
	uids->items[uids->count++] = uid;
}

static bool add_user(struct uid_array *uids, const char *name)
{
	uid_t uid;

	if (uid_from_string(name, &uid))
		return false;
	add_uid(uids, uid);
	return true;
}

/* associations is nullptr if they are unknown, and any name is then taken as valid. */
static bool add_user_without_uid(struct uid_array *uids,
				 const struct fw_association_table *associations, const char *name)
{
	bool is_valid = !associations;

	for (size_t i = 0; !is_valid && i < associations->user_account_count; i++)
		is_valid = !xstrcasecmp(associations->user_accounts[i].user_name, name);
	if (is_valid)
		add_uid(uids, NO_VAL);
	return is_valid;
}

/* A group's members include those for whom it is the primary group. */
static bool add_group(struct uid_array *uids, const char *name)
{
	gid_t gid = 0;
	const struct group *group = gid_from_string(name, &gid) ? nullptr : getgrgid(gid);

	if (!group)
		return false;
	for (char **member = group->gr_mem; *member; member++)
		(void)add_user(uids, *member);
	setpwent();
	for (const struct passwd *user; (user = getpwent());)
		if (user->pw_gid == gid)
			add_uid(uids, user->pw_uid);
	endpwent();
	return true;
}

void resolve_reservation_uids(struct fw_reservation *reservation,
			      const struct fw_association_table *associations,
			      const struct fw_reporter *reporter)
{
	struct fw_access_lists *access = &reservation->access;
	const char *list = access->groups ? access->groups : access->users;
	struct uid_array uids = {};

	for (struct fw_span name; fw_parse_next_access_name(&list, &name);) {
		char *copy = xstrndup(name.start, name.length);
		bool is_known = copy && (access->groups ? add_group : add_user)(&uids, copy);

		if (!is_known && copy && !access->groups && SLURM_ALLOWS_USERS_WITHOUT_UID)
			is_known = add_user_without_uid(&uids, associations, copy);
		if (!is_known && reporter)
			fw_report_diagnostic(*reporter, reservation->name, FW_ERROR, "access",
					     "there is no %s \"%.*s\"",
					     access->groups ? "group" : "user", FW_QUOTE(name));
		xfree(copy);
	}
	access->uids = uids.items;
	access->uid_count = uids.count;
}
