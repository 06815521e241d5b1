#include "plugins/controller/cluster_records.h"

#include <stdio.h>

#include "common/cluster/candidate_partitions.h"
#include "plugins/compat/bitmaps.h"
#include "plugins/compat/licenses.h"
#include "plugins/records/cluster_conversion.h"
#include "plugins/util/arrays.h"

/*
 * Uses the larger of each registered and configured value. A node that registered with less than is
 * configured is drained, and may return with all of it.
 */
static struct fw_node read_node([[maybe_unused]] const void *context, uint32_t index)
{
	const node_record_t *record =
		(int)index < node_record_count ? node_record_table_ptr[index] : nullptr;
	const config_record_t *configured = record ? record->config_ptr : nullptr;
	struct fw_node node;

	if (!configured)
		return (struct fw_node){ .name = "" };
	node = convert_node(&(node_info_t){
		.name = record->name,
		.cpus = record->core_spec_cnt && !(slurm_conf.conf_flags & CONF_FLAG_ASRU)
				? record->cpus_efctv
				: MAX(record->cpus, configured->cpus),
		.features = record->features,
		.gres = record->gres ?: configured->gres,
		.mem_spec_limit = record->mem_spec_limit,
		.node_state = record->node_state,
		.real_memory = MAX(record->real_memory, configured->real_memory),
		.sockets = record->tot_sockets,
		.threads = record->threads,
		.tmp_disk = MAX(record->tmp_disk, configured->tmp_disk),
	});
	node.cores = record->tot_cores;
	return node;
}

static uint32_t count_reserved_cores(const void *context, const void *reservation, uint32_t index)
{
	bitstr_t *reserved = ((const slurmctld_resv_t *)reservation)->core_bitmap;

	if (!reserved || cr_get_coremap_offset(index + 1) > bit_size(reserved))
		return read_node(context, index).cores;
	return (uint32_t)bit_set_count_range(reserved, (int32_t)cr_get_coremap_offset(index),
					     (int32_t)cr_get_coremap_offset(index + 1));
}

static uint64_t count_licenses([[maybe_unused]] const void *context, struct fw_span name)
{
	struct license_sum sum = { .name = name };

	compat_visit_license_entries(name, add_license_entry, &sum);
	return get_license_total(&sum);
}

/* The start_time of a TIME_FLOAT reservation is an offset from now, and its Duration never elapses.
 */
static void read_reservation(struct fw_reservation *reservation, const slurmctld_resv_t *record,
			     time_t now)
{
	bool is_floating = record->flags & RESERVE_FLAG_TIME_FLOAT;
	bool has_duration = record->duration && record->duration != NO_VAL;
	const reserve_info_t fields = {
		.name = record->name,
		.accounts = record->accounts,
		.end_time = is_floating && has_duration ? FW_FOREVER : record->end_time,
		.flags = record->flags,
		.groups = record->groups,
		.licenses = record->licenses,
		.max_start_delay = record->max_start_delay,
		.node_cnt = record->node_cnt,
		.partition = record->part_ptr ? record->part_ptr->name : nullptr,
		.start_time = is_floating ? now + record->start_time : record->start_time_first,
		.tres_str = record->tres_fmt_str,
		.users = record->users,
	};

	convert_reservation(reservation, &fields, now);
	reservation->cores = record->ctld_flags & RESV_CTLD_FULL_NODE ? nullptr : record;
	reservation->nodes = compat_get_node_set(record->node_bitmap);
	reservation->access.uids = record->user_list;
	reservation->access.uid_count = (size_t)record->user_cnt;
}

static int add_reservation(void *item, void *context)
{
	const slurmctld_resv_t *record = item;
	struct cluster_records *records = context;
	struct fw_cluster *cluster = &records->cluster;

	if (records->maintenance_only && !(record->flags & RESERVE_FLAG_MAINT))
		return 0;
	if (!fw_charge_deadline(cluster->deadline, 100))
		return -1;
	records->reservations = reserve_array_capacity(records->reservations,
						       (cluster->reservation_count + 1) *
							       sizeof(*records->reservations));
	read_reservation(&records->reservations[cluster->reservation_count++], record,
			 cluster->now);
	return 0;
}

static int add_partition(void *item, void *context)
{
	part_record_t *record = item;
	struct cluster_records *records = context;
	struct fw_partition *partition = &records->partitions[records->cluster.partition_count++];

	*partition = convert_partition(&(partition_info_t){
		.name = record->name,
		.allow_accounts = record->allow_accounts,
		.allow_groups = record->allow_groups,
		.alternate = record->alternate,
		.deny_accounts = record->deny_accounts,
		.cr_type = record->cr_type,
		.def_mem_per_cpu = record->def_mem_per_cpu,
		.default_time = record->default_time,
		.flags = record->flags,
		.job_defaults_list = record->job_defaults_list,
		.max_share = record->max_share,
		.max_cpus_per_node = record->max_cpus_per_node,
		.max_mem_per_cpu = record->max_mem_per_cpu,
		.max_nodes = record->max_nodes,
		.max_time = record->max_time,
		.min_nodes = record->min_nodes,
		.state_up = record->state_up,
	});
	partition->is_default = record == default_part_loc;
	partition->nodes = compat_get_node_set(record->node_bitmap);
	return 0;
}

static struct fw_reservation_rule get_reservation_rule(const void *config, struct fw_span name)
{
	char name_copy[FW_MAX_LIST_LENGTH + 1];

	(void)snprintf(name_copy, sizeof(name_copy), "%.*s", (int)name.length, name.start);
	return get_configured_reservation_rule(config, name_copy);
}

void open_cluster_records(struct cluster_records *records, const struct config *config,
			  struct fw_deadline *deadline)
{
	*records = (struct cluster_records){ .cluster = convert_cluster_settings(time(nullptr)) };
	records->cluster.deadline = deadline;
	records->cluster.get_reservation_rule = config->rule_count ? get_reservation_rule : nullptr;
	records->cluster.rules = config;
	records->cluster.count_licenses = count_licenses;
}

void read_reservations(struct cluster_records *records, bool maintenance_only)
{
	records->maintenance_only = maintenance_only;
	if (resv_list && fw_charge_deadline(records->cluster.deadline,
					    UINT64_C(10) * (uint32_t)list_count(resv_list)))
		(void)list_for_each_ro(resv_list, add_reservation, records);
	records->cluster.reservations = records->reservations;
}

void read_partitions(struct cluster_records *records)
{
	size_t count = (size_t)list_count(part_list);

	(void)fw_charge_deadline(records->cluster.deadline, 100 * count);
	records->partitions = xcalloc_nz(count, sizeof(*records->partitions));
	(void)list_for_each_ro(part_list, add_partition, records);
	records->cluster.partitions = records->partitions;
	records->cluster.nodes =
		(struct fw_node_table){ (uint32_t)node_record_count, nullptr, read_node,
					count_reserved_cores, format_node_names };
}

void close_cluster_records(struct cluster_records *records)
{
	xfree(records->reservations);
	xfree(records->partitions);
}
