#include "plugins/controller/job_limits.h"

#include "plugins/compat/identity.h"
#include <stddef.h>

#include "common/util/saturating_math.h"

/* The records that set a job's limits. qos is in order of precedence, and may hold nullptr. */
struct limit_sources {
	const slurmdb_qos_rec_t *qos[2];
	const slurmdb_assoc_rec_t *assoc;
};

/* Where a limit is in each record. assoc_offset is 0 if associations have no such limit. */
struct limit_field {
	size_t qos_offset;
	size_t assoc_offset;
	bool is_group; /* the limit of each ancestor of the association applies too */
};

#define QOS_FIELD(name) .qos_offset = offsetof(slurmdb_qos_rec_t, name)
#define ASSOC_FIELD(name) .assoc_offset = offsetof(slurmdb_assoc_rec_t, name)
#define GROUP_FIELD(name) QOS_FIELD(name), ASSOC_FIELD(name), .is_group = true

static const struct {
	size_t limits_offset;
	struct limit_field field;
} tres_limit_fields[] = {
	{ offsetof(struct fw_job_limits, max_per_job),
	  { QOS_FIELD(max_tres_pj_ctld), ASSOC_FIELD(max_tres_ctld) } },
	{ offsetof(struct fw_job_limits, max_per_job), { QOS_FIELD(max_tres_pu_ctld) } },
	{ offsetof(struct fw_job_limits, max_per_job), { QOS_FIELD(max_tres_pa_ctld) } },
	{ offsetof(struct fw_job_limits, max_per_job), { GROUP_FIELD(grp_tres_ctld) } },
	{ offsetof(struct fw_job_limits, max_per_node),
	  { QOS_FIELD(max_tres_pn_ctld), ASSOC_FIELD(max_tres_pn_ctld) } },
	{ offsetof(struct fw_job_limits, max_tres_minutes),
	  { QOS_FIELD(max_tres_mins_pj_ctld), ASSOC_FIELD(max_tres_mins_ctld) } },
	{ offsetof(struct fw_job_limits, max_tres_minutes), { GROUP_FIELD(grp_tres_mins_ctld) } },
	{ offsetof(struct fw_job_limits, max_tres_minutes),
	  { GROUP_FIELD(grp_tres_run_mins_ctld) } },
};

static const struct limit_field wall_limit_fields[] = {
	{ QOS_FIELD(max_wall_pj), ASSOC_FIELD(max_wall_pj) },
	{ GROUP_FIELD(grp_wall) },
};

/* A job never starts if one of these is 0. */
static const struct limit_field job_count_limit_fields[] = {
	{ QOS_FIELD(max_jobs_pu), ASSOC_FIELD(max_jobs) },
	{ QOS_FIELD(max_jobs_pa) },
	{ GROUP_FIELD(grp_jobs) },
	{ QOS_FIELD(max_submit_jobs_pu), ASSOC_FIELD(max_submit_jobs) },
	{ QOS_FIELD(max_submit_jobs_pa) },
	{ GROUP_FIELD(grp_submit_jobs) },
};

/* The tres_index of a field that is a uint32_t, not an array indexed by TRES. */
static constexpr int SCALAR = -1;

/* Returns UINT64_MAX for no limit. */
static uint64_t read_field(const void *record, size_t offset, int tres_index)
{
	const void *field = (const char *)record + offset;
	const uint64_t *array;

	if (tres_index == SCALAR)
		return *(const uint32_t *)field < NO_VAL ? *(const uint32_t *)field : UINT64_MAX;
	array = *(const uint64_t *const *)field;
	return array && array[tres_index] < NO_VAL64 ? array[tres_index] : UINT64_MAX;
}

static uint64_t read_limit(const struct limit_sources *sources, struct limit_field field,
			   int tres_index)
{
	uint64_t limit = UINT64_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(sources->qos) && limit == UINT64_MAX; i++)
		if (sources->qos[i])
			limit = read_field(sources->qos[i], field.qos_offset, tres_index);
	if (limit != UINT64_MAX || !field.assoc_offset)
		return limit;
	for (const slurmdb_assoc_rec_t *assoc = sources->assoc; assoc;
	     assoc = field.is_group ? assoc->usage->parent_assoc_ptr : nullptr)
		limit = fw_min(limit, read_field(assoc, field.assoc_offset, tres_index));
	return limit;
}

/* Returns a negative number for a TRES that accounting does not track. */
static int find_tres_index(enum fw_tres tres)
{
	static const int indexes[FW_TRES_COUNT] = { [FW_TRES_CPU] = TRES_ARRAY_CPU,
						    [FW_TRES_MEMORY] = TRES_ARRAY_MEM,
						    [FW_TRES_NODE] = TRES_ARRAY_NODE,
						    [FW_TRES_BILLING] = TRES_ARRAY_BILLING };

	if (tres == FW_TRES_GPU)
		return assoc_mgr_find_tres_pos(
			&(slurmdb_tres_rec_t){ .type = "gres", .name = "gpu" }, true);
	return indexes[tres];
}

struct fw_job_limits create_partition_limits(const part_record_t *partition)
{
	struct fw_job_limits limits = fw_create_job_limits();

	for (enum fw_tres tres = 0; partition->billing_weights && tres < FW_TRES_BILLING; tres++) {
		int index = find_tres_index(tres);

		limits.billing_weights[tres] = index < 0 ? 0 : partition->billing_weights[index];
	}
	return limits;
}

static void narrow_tres_limits(struct fw_job_limits *limits, const struct limit_sources *sources,
			       enum fw_tres tres)
{
	int index = find_tres_index(tres);
	uint64_t min_value;

	if (index < 0)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(tres_limit_fields); i++) {
		uint64_t *max_values =
			(void *)((char *)limits + tres_limit_fields[i].limits_offset);

		max_values[tres] = fw_min(max_values[tres],
					  read_limit(sources, tres_limit_fields[i].field, index));
	}
	min_value = read_limit(sources, (struct limit_field){ QOS_FIELD(min_tres_pj_ctld) }, index);
	if (min_value != UINT64_MAX)
		limits->min_per_job[tres] = fw_max(limits->min_per_job[tres], min_value);
}

struct submit_limit_check {
	const slurmdb_assoc_rec_t *assoc;
	const slurmdb_qos_rec_t *qos;
	bool is_reached;
};

static int check_submit_count(void *item, void *context)
{
	const slurmdb_used_limits_t *used = item;
	struct submit_limit_check *check = context;

	if (used->acct ? !xstrcmp(used->acct, check->assoc->acct)
		       : compat_is_same_user(compat_get_limits_user(used),
					     compat_get_assoc_user(check->assoc)))
		check->is_reached |=
			used->submit_jobs >= (used->acct ? check->qos->max_submit_jobs_pa
							 : check->qos->max_submit_jobs_pu);
	return 0;
}

/* Slurm rejects a job at a submit limit; the other limits only keep it pending. */
static bool is_submit_limit_reached(const slurmdb_qos_rec_t *qos, const slurmdb_assoc_rec_t *assoc)
{
	struct submit_limit_check check = {
		assoc, qos, qos->usage->grp_used_submit_jobs >= qos->grp_submit_jobs
	};

	if (assoc && qos->max_submit_jobs_pu < NO_VAL && qos->usage->user_limit_list)
		(void)list_for_each_ro(qos->usage->user_limit_list, check_submit_count, &check);
	if (assoc && qos->max_submit_jobs_pa < NO_VAL && qos->usage->acct_limit_list)
		(void)list_for_each_ro(qos->usage->acct_limit_list, check_submit_count, &check);
	return check.is_reached;
}

void narrow_job_limits(struct fw_job_limits *limits, const slurmdb_assoc_rec_t *assoc,
		       const slurmdb_qos_rec_t *qos, const part_record_t *partition)
{
	struct limit_sources sources = { { partition->qos_ptr, qos }, assoc };

	if (qos && qos->flags & QOS_FLAG_OVER_PART_QOS)
		sources = (struct limit_sources){ { qos, partition->qos_ptr }, assoc };
	for (enum fw_tres tres = 0; tres < FW_TRES_COUNT; tres++)
		narrow_tres_limits(limits, &sources, tres);
	for (size_t i = 0; i < ARRAY_SIZE(wall_limit_fields); i++)
		limits->max_minutes = fw_min(limits->max_minutes,
					     read_limit(&sources, wall_limit_fields[i], SCALAR));
	for (size_t i = 0; i < ARRAY_SIZE(job_count_limit_fields); i++)
		limits->is_exhausted |= !read_limit(&sources, job_count_limit_fields[i], SCALAR);
	if (partition->qos_ptr)
		limits->is_exhausted |= is_submit_limit_reached(partition->qos_ptr, assoc);
}
