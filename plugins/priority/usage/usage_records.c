#include "plugins/priority/usage/usage_records.h"

#include "plugins/compat/qos_counters.h"
#include "plugins/compat/usage_fields.h"
#include "plugins/priority/assoc_walk.h"
#include "plugins/priority/debug_log.h"
#include "plugins/records/priority_records.h"

static_assert(MAX_QOS_COUNTER_ARRAYS == FW_MAX_QOS_RUN_SECONDS_ARRAYS);
static_assert(FW_DEFAULT_HALF_LIFE == NO_VAL64);

static void *find_assoc([[maybe_unused]] void *context, uint32_t id)
{
	slurmdb_assoc_rec_t *assoc = nullptr;

	(void)assoc_mgr_fill_in_assoc(acct_db_conn, &(slurmdb_assoc_rec_t){ .id = id }, 0, &assoc,
				      true);
	return assoc;
}

static void *find_qos([[maybe_unused]] void *context, uint32_t id)
{
	if (!assoc_mgr_qos_list)
		return nullptr;
	return list_find_first(assoc_mgr_qos_list, slurmdb_find_qos_in_list, &id);
}

static struct fw_usage_counters view_assoc_usage([[maybe_unused]] const slurmdb_assoc_rec_t *assoc,
						 slurmdb_assoc_usage_t *usage)
{
	return (struct fw_usage_counters){ &usage->usage_raw, &usage->grp_used_wall,
					   usage->usage_tres_raw, usage->tres_cnt,
					   GET_TRES_HALF_LIVES(assoc) };
}

static struct fw_assoc_view view_assoc(void *record)
{
	const slurmdb_assoc_rec_t *assoc = record;

	return (struct fw_assoc_view){
		.id = assoc->id,
		.parent_id = assoc->parent_id,
		.parent = assoc->usage->parent_assoc_ptr,
		.usage = view_assoc_usage(assoc, assoc->usage),
		.run_seconds = assoc->usage->grp_used_tres_run_secs,
	};
}

static struct fw_qos_view view_qos(void *record)
{
	const slurmdb_qos_rec_t *qos = record;
	slurmdb_qos_usage_t *usage = qos->usage;

	return (struct fw_qos_view){
		.id = qos->id,
		.no_decay = qos->flags & QOS_FLAG_NO_DECAY,
		.usage_factor = get_usage_factor(qos),
		.usage = { &usage->usage_raw, &usage->grp_used_wall, usage->usage_tres_raw,
			   usage->tres_cnt, GET_TRES_HALF_LIVES(qos) },
	};
}

static struct fw_usage_counters view_leaf_usage(void *record)
{
	slurmdb_assoc_rec_t *account = record;

	if (!account->leaf_usage)
		account->leaf_usage = slurmdb_create_assoc_usage((int)g_tres_count);
	return view_assoc_usage(account, account->leaf_usage);
}

static size_t list_qos_run_seconds(void *index, void *qos, void *job,
				   uint64_t *arrays[FW_MAX_QOS_RUN_SECONDS_ARRAYS])
{
	return compat_list_qos_counters(index, qos, job, arrays);
}

void read_allocated_tres(const job_record_t *job, struct fw_job_allocation *allocation)
{
	uint32_t count = job->tres_alloc_cnt ? (uint32_t)slurmctld_tres_cnt : 0;

	if (count > allocation->tres_count)
		xrecalloc(allocation->tres, count, sizeof(*allocation->tres));
	allocation->tres_count = count;
	for (uint32_t i = 0; i < count; i++) {
		uint64_t amount = job->tres_alloc_cnt[i];

		allocation->tres[i] =
			i == TRES_ARRAY_ENERGY || amount == NO_CONSUME_VAL64 ? 0 : amount;
	}
}

static void read_allocation(void *record, struct fw_job_allocation *allocation)
{
	job_record_t *job = record;

	/* A time after resize_time selects the billing that Slurm cached for this allocation. */
	allocation->billing = calc_job_billable_tres(job, job->resize_time + 1, false);
	read_allocated_tres(job, allocation);
}

const struct fw_usage_store controller_usage_store = {
	.find_assoc = find_assoc,
	.find_qos = find_qos,
	.view_assoc = view_assoc,
	.view_qos = view_qos,
	.view_leaf_usage = view_leaf_usage,
	.list_qos_run_seconds = list_qos_run_seconds,
	.read_allocation = read_allocation,
};

void log_job_charge(const job_record_t *job, const struct fw_charge *charge)
{
	const slurmdb_assoc_rec_t *assoc = charge->targets.assoc;
	const slurmdb_qos_rec_t *qos = charge->targets.qos;
	const slurmdb_qos_rec_t *partition_qos = charge->targets.partition_qos;

	if (!charge->seconds || !is_debug_log_enabled())
		return;
	info("PRIO: JobId=%u charged seconds=%" PRId64
	     " billing=%.15g usage_factor=%.15g usage=%.2f "
	     "account=%s user=%s qos=%s partition_qos=%s total_usage=%.2Lf",
	     job->job_id, charge->seconds, charge->billing, charge->usage_factor,
	     charge->added_usage, assoc->acct, assoc->user ?: "none", qos ? qos->name : "none",
	     partition_qos ? partition_qos->name : "none", charge->total_usage);
}

static void decay_assoc(slurmdb_assoc_rec_t *assoc, void *step)
{
	struct fw_usage_counters usage = view_assoc_usage(assoc, assoc->usage);
	struct fw_usage_counters leaf_usage = {};

	if (assoc->leaf_usage)
		leaf_usage = view_assoc_usage(assoc, assoc->leaf_usage);
	fw_decay_assoc_usage(&usage, &leaf_usage, *(struct fw_decay_step *)step);
}

static int decay_qos(void *qos, void *step)
{
	struct fw_qos_view view = view_qos(qos);

	fw_decay_qos_usage(&view, *(struct fw_decay_step *)step);
	return 0;
}

/* One lock at a time: sprio can hold the QOS lock while an MCS plugin waits for the other. */
void decay_all_usage(struct fw_decay_step step)
{
	assoc_mgr_lock_t assoc_lock = { .assoc = WRITE_LOCK };
	assoc_mgr_lock_t qos_lock = { .qos = WRITE_LOCK };

	if (step.factor >= 1 && !SLURM_USES_TRES_HALF_LIVES())
		return;
	assoc_mgr_lock(&assoc_lock);
	walk_assocs(decay_assoc, &step);
	assoc_mgr_unlock(&assoc_lock);

	assoc_mgr_lock(&qos_lock);
	if (assoc_mgr_qos_list)
		(void)list_for_each(assoc_mgr_qos_list, decay_qos, &step);
	assoc_mgr_unlock(&qos_lock);
}
