#include "plugins/compat/qos_counters.h"

#include <string.h>

struct used_limits_index {
	xhash_t *users;
	xhash_t *accounts;
};

struct qos_counter_index {
	uint32_t count;
	struct used_limits_index by_qos_id[];
};

static void clear_counters(uint64_t *counters)
{
	if (counters)
		memset(counters, 0, xsize(counters));
}

#if SLURM_AT_LEAST(24, 5)

static void get_user_key(void *item, hash_key *key, uint32_t *length)
{
	const slurmdb_used_limits_t *user = item;

	*key = (const char *)&user->uid;
	*length = sizeof(user->uid);
}

static void get_account_key(void *item, hash_key *key, uint32_t *length)
{
	const slurmdb_used_limits_t *account = item;

	*key = account->acct ? account->acct : "";
	*length = (uint32_t)strlen(*key);
}

static int clear_and_index_item(void *item, void *table)
{
	slurmdb_used_limits_t *used_limits = item;

	clear_counters(used_limits->tres_run_secs);
	/* Users without a uid differ only in their names, so they are searched in the list. */
	if (used_limits->jobs && used_limits->uid != NO_VAL)
		(void)xhash_add(table, used_limits);
	return 0;
}

static xhash_t *clear_and_index_list(list_t *list, xhash_idfunc_t key)
{
	xhash_t *table;

	if (!list)
		return nullptr;
	table = xhash_init(key, nullptr);
	(void)list_for_each(list, clear_and_index_item, table);
	return table;
}

static struct used_limits_index clear_used_limits(const slurmdb_qos_usage_t *usage)
{
	return (struct used_limits_index){
		clear_and_index_list(usage->user_limit_list, get_user_key),
		clear_and_index_list(usage->acct_limit_list, get_account_key)
	};
}

static slurmdb_used_limits_t *find_user_limits(slurmdb_qos_usage_t *usage, const job_record_t *job)
{
#if SLURM_AT_LEAST(26, 11)
	return acct_policy_get_user_used_limits(&usage->user_limit_list, job->user_id,
						job->user_name);
#else
	return acct_policy_get_user_used_limits(&usage->user_limit_list, job->user_id);
#endif
}

static size_t list_used_limits_counters(struct used_limits_index limits_index,
					slurmdb_qos_usage_t *usage, const job_record_t *job,
					uint64_t **arrays)
{
	char *name = job->assoc_ptr->acct;
	slurmdb_used_limits_t *user =
		xhash_get(limits_index.users, (const char *)&job->user_id, sizeof(job->user_id));
	slurmdb_used_limits_t *account = xhash_get_str(limits_index.accounts, name);

	if (!user)
		user = find_user_limits(usage, job);
	if (!account)
		account = acct_policy_get_acct_used_limits(&usage->acct_limit_list, name);
	arrays[0] = user->tres_run_secs;
	arrays[1] = account->tres_run_secs;
	return 2;
}

#else

static struct used_limits_index clear_used_limits([[maybe_unused]] const slurmdb_qos_usage_t *usage)
{
	return (struct used_limits_index){};
}

static size_t list_used_limits_counters([[maybe_unused]] struct used_limits_index limits_index,
					[[maybe_unused]] slurmdb_qos_usage_t *usage,
					[[maybe_unused]] const job_record_t *job,
					[[maybe_unused]] uint64_t **arrays)
{
	return 0;
}

#endif

static int clear_qos(void *item, void *context)
{
	const slurmdb_qos_rec_t *qos = item;
	struct qos_counter_index *index = context;

	clear_counters(qos->usage->grp_used_tres_run_secs);
	if (qos->id < index->count)
		index->by_qos_id[qos->id] = clear_used_limits(qos->usage);
	return 0;
}

struct qos_counter_index *compat_clear_qos_counters(void)
{
	struct qos_counter_index *index =
		xmalloc(sizeof(*index) + (g_qos_count * sizeof(index->by_qos_id[0])));

	index->count = g_qos_count;
	if (assoc_mgr_qos_list)
		(void)list_for_each(assoc_mgr_qos_list, clear_qos, index);
	return index;
}

void compat_free_qos_counter_index(struct qos_counter_index *index)
{
	for (uint32_t id = 0; id < index->count; id++) {
		xhash_free_ptr(&index->by_qos_id[id].users);
		xhash_free_ptr(&index->by_qos_id[id].accounts);
	}
	xfree(index);
}

size_t compat_list_qos_counters(const struct qos_counter_index *index, slurmdb_qos_rec_t *qos,
				const job_record_t *job, uint64_t *arrays[MAX_QOS_COUNTER_ARRAYS])
{
	struct used_limits_index limits_index = {};

	if (index && qos->id < index->count)
		limits_index = index->by_qos_id[qos->id];
	arrays[0] = qos->usage->grp_used_tres_run_secs;
	return 1 + list_used_limits_counters(limits_index, qos->usage, job, &arrays[1]);
}
