#include "plugins/controller/job_association.h"

#include "plugins/compat/identity.h"
#include "plugins/compat/partition_access.h"
#include "plugins/controller/job_limits.h"
#include "plugins/records/field_values.h"
#include "plugins/util/arrays.h"

/* Names after this many in a job's QOS list are ignored. */
static constexpr size_t MAX_QOS_COUNT = 64;

static const assoc_mgr_lock_t read_locks = {
	.assoc = READ_LOCK, .qos = READ_LOCK, .tres = READ_LOCK, .user = READ_LOCK
};

struct qos_list {
	size_t count;
	const slurmdb_qos_rec_t *items[MAX_QOS_COUNT];
};

/* Returns assoc's account and its ancestors as a comma-separated list, which the caller frees. */
[[nodiscard]] static char *format_account_path(const slurmdb_assoc_rec_t *assoc)
{
	char *accounts = nullptr;

	for (assoc = assoc->usage->parent_assoc_ptr; assoc; assoc = assoc->usage->parent_assoc_ptr)
		xstrfmtcat(accounts, "%s%s", accounts ? "," : "", assoc->acct);
	return accounts;
}

/*
 * An empty account selects the user's default account. So does an unknown one, as in Slurm, unless
 * associations are enforced.
 */
static slurmdb_assoc_rec_t *find_assoc(const job_desc_msg_t *description, struct fw_span account,
				       const struct fw_partition *partition)
{
	char *name = account.length ? xstrndup(account.start, account.length) : nullptr;
	slurmdb_assoc_rec_t key = { .uid = description->OWNER_UID,
				    .user = compat_get_owner(description).name,
				    .acct = name,
				    .partition = partition ? (char *)partition->name : nullptr };
	slurmdb_assoc_rec_t *assoc = nullptr;

	(void)xstrtolower(name);
	(void)assoc_mgr_fill_in_assoc(acct_db_conn, &key, 0, &assoc, true);
	if (!assoc && name && !(accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS)) {
		key.acct = nullptr;
		(void)assoc_mgr_fill_in_assoc(acct_db_conn, &key, 0, &assoc, true);
	}
	xfree(name);
	return assoc;
}

static void add_qos(struct qos_list *list, slurmdb_qos_rec_t key)
{
	slurmdb_qos_rec_t *qos = nullptr;

	(void)assoc_mgr_fill_in_qos(acct_db_conn, &key, 0, &qos, true);
	if (qos)
		list->items[list->count++] = qos;
}

/* If names is nullptr, finds assoc's default QOS. Skips unknown names, which Slurm rejects. */
static void find_qos(struct qos_list *list, const char *names, slurmdb_assoc_rec_t *assoc)
{
	slurmdb_qos_rec_t key = {};
	struct fw_span name;

	list->count = 0;
	if (!names) {
		assoc_mgr_get_default_qos_info(assoc, &key);
		add_qos(list, key);
	}
	for (size_t i = 0; i < MAX_QOS_COUNT && fw_read_list_item(&names, &name); i++) {
		key.name = xstrndup(name.start, name.length);
		add_qos(list, key);
		xfree(key.name);
	}
}

void resolve_association(struct job_association *association, const job_desc_msg_t *description,
			 const struct fw_partition *partition, struct fw_job *job)
{
	const char *requested_qos = get_nonempty_string(description->qos);
	assoc_mgr_lock_t locks = read_locks;
	slurmdb_assoc_rec_t *assoc;
	struct qos_list qos;

	assoc_mgr_lock(&locks);
	assoc = find_assoc(description, fw_make_span(description->account), partition);
	if (assoc)
		association->accounts = format_account_path(assoc);
	else if (!(accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS))
		association->accounts = xstrdup(get_nonempty_string(description->account));
	find_qos(&qos, requested_qos, assoc);
	for (size_t i = 0; i < qos.count; i++)
		job->may_exceed_partition |= (qos.items[i]->flags & (QOS_FLAG_PART_TIME_LIMIT |
								     QOS_FLAG_PART_MAX_NODE)) != 0;
	association->qos =
		xstrdup(requested_qos || !qos.count ? requested_qos : qos.items[0]->name);
	assoc_mgr_unlock(&locks);
	(void)xstrtolower(association->qos);
	job->owner.accounts = association->accounts;
	job->qos = association->qos;
}

static bool is_bit_set(bitstr_t *bits, uint32_t index)
{
	return bits && index < bit_size(bits) && bit_test(bits, index);
}

static bool is_qos_denied(const slurmdb_qos_rec_t *qos, const slurmdb_assoc_rec_t *assoc,
			  const part_record_t *partition, const struct fw_job *job)
{
	if ((qos->flags & QOS_FLAG_REQ_RESV && !job->reservations) ||
	    (assoc && accounting_enforce & ACCOUNTING_ENFORCE_QOS &&
	     !is_bit_set(assoc->usage->valid_qos, qos->id)))
		return true;
	if (partition->allow_qos_bitstr)
		return !is_bit_set(partition->allow_qos_bitstr, qos->id);
	return is_bit_set(partition->deny_qos_bitstr, qos->id);
}

static bool is_account_denied(const slurmdb_assoc_rec_t *assoc, const job_desc_msg_t *description,
			      const struct fw_partition *partition)
{
	char *accounts;
	bool is_denied;

	if (!assoc && accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS)
		return true;
	if (assoc && SLURM_ADMITS_SUB_ACCOUNTS)
		accounts = format_account_path(assoc);
	else
		accounts = xstrdup(assoc ? assoc->acct : description->account);
	is_denied = !fw_is_account_allowed(
		partition,
		(struct fw_user_account){ .uid = description->OWNER_UID, .accounts = accounts });
	xfree(accounts);
	return is_denied;
}

/* The scheduler checks the job's owner, not the user who submitted it. */
static bool is_user_denied(part_record_t *partition, const job_desc_msg_t *description,
			   const struct fw_job *job)
{
	uid_t uid = description->OWNER_UID;
	bool is_slurm_user = !uid || uid == slurm_conf.slurm_user_id;

	return (partition->flags & PART_FLAG_REQ_RESV && !job->reservations) ||
	       (partition->flags & PART_FLAG_ROOT_ONLY && !is_slurm_user) ||
	       (partition->flags & PART_FLAG_NO_ROOT && !uid) ||
	       (!partition->default_time && !job->minutes) ||
	       (partition->allow_groups && !is_slurm_user &&
		!compat_is_in_allowed_groups(partition, uid)) ||
	       !validate_alloc_node(partition, description->alloc_node);
}

struct fw_admission get_admission(const struct fw_job *job, const struct fw_partition *partition)
{
	const job_desc_msg_t *description = job->admission_context;
	part_record_t *record = find_part_record((char *)partition->name);
	struct fw_span account = job->owner.accounts ? fw_get_account_name(job->owner)
						     : fw_make_span(description->account);
	struct fw_admission admission = { .is_denied = is_user_denied(record, description, job) };
	assoc_mgr_lock_t locks = read_locks;
	slurmdb_assoc_rec_t *assoc;
	struct qos_list qos;

	assoc_mgr_lock(&locks);
	assoc = find_assoc(description, account, partition);
	find_qos(&qos, job->qos, assoc);
	admission.has_partition_association = assoc && assoc->partition;
	admission.is_denied |= is_account_denied(assoc, description, partition);
	for (size_t i = 0; i < qos.count; i++)
		admission.is_denied |= is_qos_denied(qos.items[i], assoc, record, job);
	if (accounting_enforce & ACCOUNTING_ENFORCE_LIMITS) {
		admission.limits = create_partition_limits(record);
		for (size_t i = 0; i < MAX(qos.count, 1); i++)
			narrow_job_limits(&admission.limits, assoc,
					  qos.count ? qos.items[i] : nullptr, record);
		admission.limits.is_exhausted &= !job->is_update;
	}
	assoc_mgr_unlock(&locks);
	return admission;
}

static void add_membership(struct job_association *association, struct user_identity user,
			   const char *accounts)
{
	association->memberships = reserve_array_capacity(
		association->memberships,
		(association->membership_count + 1) * sizeof(*association->memberships));
	association->memberships[association->membership_count++] =
		(struct fw_user_account){ user.uid, accounts, user.name };
}

struct membership_search {
	struct job_association *association;
	struct user_identity user;
	bitstr_t *valid_qos;
};

static int add_assoc_if_owned(void *item, void *context)
{
	const slurmdb_assoc_rec_t *assoc = item;
	const struct membership_search *search = context;

	if (assoc->user && compat_is_same_user(compat_get_assoc_user(assoc), search->user))
		add_membership(search->association, search->user, format_account_path(assoc));
	return 0;
}

static int add_qos_if_valid(void *item, void *context)
{
	const slurmdb_qos_rec_t *qos = item;
	const struct membership_search *search = context;

	if (is_bit_set(search->valid_qos, qos->id))
		xstrfmtcat(search->association->allowed_qos, "%s,", qos->name);
	return 0;
}

void list_memberships(struct job_association *association, const job_desc_msg_t *description,
		      const struct fw_partition *partition, struct fw_requester *requester)
{
	struct membership_search search = { association, .user = compat_get_owner(description) };
	assoc_mgr_lock_t locks = read_locks;
	const slurmdb_assoc_rec_t *assoc;

	assoc_mgr_lock(&locks);
	if (assoc_mgr_assoc_list)
		(void)list_for_each_ro(assoc_mgr_assoc_list, add_assoc_if_owned, &search);
	assoc = find_assoc(description, fw_make_span(description->account), partition);
	search.valid_qos = assoc ? assoc->usage->valid_qos : nullptr;
	if (assoc_mgr_qos_list && accounting_enforce & ACCOUNTING_ENFORCE_QOS)
		(void)list_for_each_ro(assoc_mgr_qos_list, add_qos_if_valid, &search);
	assoc_mgr_unlock(&locks);
	if (!association->membership_count && !(accounting_enforce & ACCOUNTING_ENFORCE_ASSOCS))
		add_membership(association, search.user, xstrdup(association->accounts));
	requester->user_accounts = association->memberships;
	requester->user_account_count = association->membership_count;
	requester->allowed_qos = association->allowed_qos;
}

void free_job_association(struct job_association *association)
{
	for (size_t i = 0; i < association->membership_count; i++)
		xfree_ptr((void *)association->memberships[i].accounts);
	xfree(association->memberships);
	xfree(association->accounts);
	xfree(association->qos);
	xfree(association->allowed_qos);
}
