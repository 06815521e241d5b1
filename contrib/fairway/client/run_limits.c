#include "contrib/fairway/client/run_limits.h"

#include <inttypes.h>

#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/text.h"
#include "plugins/compat/queue_info.h"
#include "plugins/util/arrays.h"

static const char *const limit_names[] = {
	[RUN_LIMIT_QOS] = "GrpTRESRunMins",
	[RUN_LIMIT_QOS_PER_ACCOUNT] = "MaxTRESRunMinsPerAccount",
	[RUN_LIMIT_QOS_PER_USER] = "MaxTRESRunMinsPerUser",
	[RUN_LIMIT_ASSOCIATION] = "GrpTRESRunMins",
};
static_assert(ARRAY_SIZE(limit_names) == RUN_LIMIT_SCOPE_COUNT);

/* The GrpTRESRunMins of a QOS overrides those of the associations, which otherwise all apply. */
static bool is_overridden(const struct run_limits *limits, const struct run_limit *limit)
{
	enum run_limit_scope scope = limit->qos ? limit->scope : RUN_LIMIT_QOS;

	for (size_t i = 0; i < limits->count; i++)
		if (limits->items[i].scope == scope &&
		    limits->items[i].tres_index == limit->tres_index)
			return true;
	return false;
}

/* Adds a copy of limit for each TRES that max_minutes limits. Either array may be nullptr. */
static void add_tres_limits(struct run_limits *limits, struct run_limit limit,
			    const uint64_t *max_minutes, const uint64_t *used_seconds)
{
	for (uint32_t i = 0; max_minutes && i < g_tres_count; i++) {
		limit.tres_index = i;
		limit.max_minutes = max_minutes[i];
		limit.used_minutes = used_seconds ? used_seconds[i] / 60 : 0;
		if (limit.max_minutes == INFINITE64 ||
		    (limits->omits_overridden && is_overridden(limits, &limit)))
			continue;
		limits->items =
			reserve_array_capacity(limits->items, (limits->count + 1) * sizeof(limit));
		limits->items[limits->count++] = limit;
	}
}

static int has_same_user(void *usage, void *assoc)
{
	return compat_is_same_user(compat_get_limits_user(usage), compat_get_assoc_user(assoc));
}

static int has_same_account(void *usage, void *assoc)
{
	return !xstrcmp(((slurmdb_used_limits_t *)usage)->acct,
			((slurmdb_assoc_rec_t *)assoc)->acct);
}

static const uint64_t *find_used_seconds(list_t *usage_list, ListFindF is_match,
					 slurmdb_assoc_rec_t *assoc)
{
	const slurmdb_used_limits_t *usage =
		usage_list ? list_find_first(usage_list, is_match, assoc) : nullptr;

	return usage ? compat_get_run_seconds(usage) : nullptr;
}

void add_qos_run_limits(struct run_limits *limits, const slurmdb_qos_rec_t *qos)
{
	slurmdb_assoc_rec_t *assoc;

	if (!qos)
		return;
	add_tres_limits(limits, (struct run_limit){ .scope = RUN_LIMIT_QOS, .qos = qos },
			qos->grp_tres_run_mins_ctld, qos->usage->grp_used_tres_run_secs);
	if (!SLURM_HAS_PER_USER_RUN_MINUTES || limits->user_node == FW_NO_NODE)
		return;
	assoc = limits->assoc_info->records[limits->user_node];
	add_tres_limits(limits,
			(struct run_limit){ .scope = RUN_LIMIT_QOS_PER_ACCOUNT, .qos = qos },
			qos->max_tres_run_mins_pa_ctld,
			find_used_seconds(qos->usage->acct_limit_list, has_same_account, assoc));
	add_tres_limits(limits, (struct run_limit){ .scope = RUN_LIMIT_QOS_PER_USER, .qos = qos },
			qos->max_tres_run_mins_pu_ctld,
			find_used_seconds(qos->usage->user_limit_list, has_same_user, assoc));
}

void add_assoc_run_limits(struct run_limits *limits)
{
	const struct assoc_info *assoc_info = limits->assoc_info;

	for (uint32_t node = limits->user_node; node != FW_NO_NODE;
	     node = assoc_info->tree.nodes[node].parent)
		add_tres_limits(limits,
				(struct run_limit){ .scope = RUN_LIMIT_ASSOCIATION, .node = node },
				assoc_info->records[node]->grp_tres_run_mins_ctld,
				assoc_info->records[node]->usage->grp_used_tres_run_secs);
}

uint64_t get_run_limit_headroom(const struct run_limit *limit)
{
	return limit->max_minutes - MIN(limit->max_minutes, limit->used_minutes);
}

static struct bounded_string format_owner(const struct run_limits *limits,
					  const struct run_limit *limit)
{
	return limit->qos ? format_bounded_string("QOS %.64s", limit->qos->name)
			  : format_assoc_name(limits->assoc_info, limit->node);
}

struct bounded_string format_run_limit(const struct run_limits *limits,
				       const struct run_limit *limit)
{
	return format_bounded_string("%s %.64s=%" PRIu64 " of %s", limit_names[limit->scope],
				     assoc_mgr_tres_name_array[limit->tres_index],
				     limit->max_minutes, format_owner(limits, limit).data);
}

json_t *create_run_limit_json(const struct run_limits *limits, const struct run_limit *limit)
{
	return json_pack("{ss so so sI sI sI}", "name", limit_names[limit->scope], "of",
			 create_json_string(format_owner(limits, limit).data), "tres",
			 create_json_string(assoc_mgr_tres_name_array[limit->tres_index]), "limit",
			 (json_int_t)limit->max_minutes, "used", (json_int_t)limit->used_minutes,
			 "headroom", (json_int_t)get_run_limit_headroom(limit));
}
