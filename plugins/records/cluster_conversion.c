#include "plugins/records/cluster_conversion.h"

struct fw_cluster convert_cluster_settings(time_t now)
{
	return (struct fw_cluster){
		.now = now,
		.overrun_minutes = slurm_conf.resv_over_run == INFINITE16
					   ? FW_UNLIMITED
					   : slurm_conf.resv_over_run,
		.slurm_uid = slurm_conf.slurm_user_id,
		.gpu_tres = SLURM_GPU_TRES,
		.requires_all_partitions = slurm_conf.enforce_part_limits == PARTITION_ENFORCE_ALL,
		.may_underallocate_cpus = SLURM_MAY_UNDERALLOCATE_CPUS,
		.max_cpus_may_count_cores = SLURM_MAX_CPUS_MAY_COUNT_CORES,
		.enforces_associations =
			slurm_conf.accounting_storage_enforce & ACCOUNTING_ENFORCE_ASSOCS,
		.enforces_limits =
			slurm_conf.accounting_storage_enforce & ACCOUNTING_ENFORCE_LIMITS,
	};
}

void format_node_names(const struct fw_node_table *table, struct fw_node_set nodes,
		       struct fw_string_buffer *buffer)
{
	host_list hosts = hostlist_create(nullptr);
	char *names;

	for (uint32_t node = 0; fw_find_next_node(nodes, &node); node++)
		(void)hostlist_push_host(hosts, fw_get_node(table, node).name);
	hostlist_sort(hosts);
	names = hostlist_ranged_string_xmalloc(hosts);
	fw_append_format(buffer, "%s", names);
	xfree(names);
	hostlist_destroy(hosts);
}

static int read_gpu_default(void *item, void *context)
{
	const job_defaults_t *setting = item;
	struct fw_partition *partition = context;

	if (setting->type == JOB_DEF_MEM_PER_GPU)
		partition->default_memory_per_gpu = setting->value;
	else if (setting->type == JOB_DEF_CPU_PER_GPU)
		partition->default_cpus_per_gpu = (uint32_t)MIN(setting->value, UINT16_MAX);
	return 0;
}

static void read_gpu_defaults(list_t *settings, struct fw_partition *partition)
{
	if (settings)
		(void)list_for_each_ro(settings, read_gpu_default, partition);
}

/* A partition's own SelectTypeParameters apply only if the cluster allocates cores or sockets. */
static uint16_t get_select_parameters(const partition_info_t *partition)
{
	return partition->cr_type && slurm_conf.select_type_param & (CR_CORE | CR_SOCKET)
		       ? partition->cr_type
		       : slurm_conf.select_type_param;
}

struct fw_partition convert_partition(const partition_info_t *partition)
{
	uint16_t select_parameters = get_select_parameters(partition);
	struct fw_partition converted = {
		.name = partition->name,
		.allow_accounts = xstrcasecmp(partition->allow_accounts, "ALL")
					  ? get_nonempty_string(partition->allow_accounts)
					  : nullptr,
		.deny_accounts = partition->deny_accounts,
		.alternate = partition->alternate,
		.max_minutes = decode_minutes(partition->max_time),
		.default_minutes = decode_minutes(partition->default_time),
		.min_nodes = decode_count32(partition->min_nodes),
		.max_nodes = partition->max_nodes,
		.max_cpus_per_node = decode_count32(partition->max_cpus_per_node),
		.is_memory_consumable = select_parameters & CR_MEMORY,
		.allocates_whole_cores = select_parameters & (CR_CORE | CR_SOCKET),
		.allocates_whole_sockets = select_parameters & CR_SOCKET,
		.allocates_whole_nodes =
			!partition->max_share || !xstrcmp(slurm_conf.select_type, "select/linear"),
		.is_default = partition->flags & PART_FLAG_DEFAULT,
		.rejects_submissions = !(partition->state_up & PARTITION_SUBMIT),
		.is_down = !(partition->state_up & PARTITION_SCHED),
		.is_public =
			!(partition->flags & (PART_FLAG_HIDDEN | PART_FLAG_ROOT_ONLY)) &&
			(!partition->allow_groups || !xstrcasecmp(partition->allow_groups, "ALL")),
	};

	decode_memory(partition->def_mem_per_cpu ? partition->def_mem_per_cpu
						 : slurm_conf.def_mem_per_cpu,
		      &converted.default_memory_per_node, &converted.default_memory_per_cpu);
	decode_memory(partition->max_mem_per_cpu ? partition->max_mem_per_cpu
						 : slurm_conf.max_mem_per_cpu,
		      &converted.max_memory_per_node, &converted.max_memory_per_cpu);
	read_gpu_defaults(slurm_conf.job_defaults_list, &converted);
	read_gpu_defaults(partition->job_defaults_list, &converted);
	return converted;
}

static enum fw_recurrence get_recurrence(uint64_t flags)
{
	static const uint64_t recurrence_flags[] = {
		[FW_RECUR_HOURLY] = RESERVE_FLAG_HOURLY,
		[FW_RECUR_DAILY] = RESERVE_FLAG_DAILY,
		[FW_RECUR_WEEKDAY] = RESERVE_FLAG_WEEKDAY,
		[FW_RECUR_WEEKEND] = RESERVE_FLAG_WEEKEND,
		[FW_RECUR_WEEKLY] = RESERVE_FLAG_WEEKLY,
		[FW_TIME_FLOAT] = RESERVE_FLAG_TIME_FLOAT,
	};
	static_assert(ARRAY_SIZE(recurrence_flags) == FW_TIME_FLOAT + 1);

	for (enum fw_recurrence repeat = FW_RECUR_HOURLY; repeat <= FW_TIME_FLOAT; repeat++)
		if (flags & recurrence_flags[repeat])
			return repeat;
	return FW_RECUR_NONE;
}

void set_reservation_schedule(struct fw_reservation *reservation, uint64_t flags, time_t start,
			      time_t end, time_t now)
{
	reservation->schedule =
		(struct fw_schedule){ .start = start,
				      .end = end == (time_t)INFINITE ? FW_FOREVER : end,
				      .float_offset = start - now,
				      .recurrence = get_recurrence(flags),
				      .recurs_by_start_day = SLURM_RECURS_BY_START_DAY };
	reservation->maint = flags & RESERVE_FLAG_MAINT;
	reservation->overlap = flags & RESERVE_FLAG_OVERLAP;
	reservation->flex = flags & RESERVE_FLAG_FLEX;
	reservation->any_nodes = flags & RESERVE_FLAG_ANY_NODES;
	reservation->magnetic = flags & RESERVE_FLAG_MAGNETIC;
	reservation->ignores_jobs = flags & RESERVE_FLAG_IGN_JOBS;
	reservation->has_variable_nodes =
		flags & (RESERVE_FLAG_REPLACE | RESERVE_FLAG_REPLACE_DOWN);
	reservation->releases_jobs_at_end = flags & RESERVE_FLAG_NO_HOLD_JOBS;
}

void add_license_entry(void *sum, const char *name, uint32_t total)
{
	struct license_sum *license = sum;

	if (!fw_span_equals_string(license->name, name))
		return;
	license->total += total;
	license->is_found = true;
}
