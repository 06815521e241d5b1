#include "contrib/fairway/client/cluster.h"

#include <stdlib.h>
#include <string.h>

#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/client/users.h"
#include "plugins/records/cluster_conversion.h"

static struct fw_node read_node(const void *context, uint32_t index)
{
	return convert_node(&((const struct cluster_info *)context)->nodes->node_array[index]);
}

static uint32_t count_range_members(char *ranges)
{
	int32_t *pairs = bitfmt2int(ranges);
	uint32_t count = 0;

	for (const int32_t *pair = pairs; pair && pair[0] >= 0; pair += 2)
		count += (uint32_t)(pair[1] - pair[0] + 1);
	xfree(pairs);
	return count;
}

/* Counts all cores of a node that is not in core_spec, as for a reservation not yet created. */
static uint32_t count_reserved_cores(const void *context, const void *record, uint32_t index)
{
	const reserve_info_t *reservation = record;
	struct fw_node node = read_node(context, index);

	for (uint32_t i = 0; i < reservation->core_spec_cnt; i++)
		if (!strcmp(reservation->core_spec[i].node_name, node.name))
			return count_range_members(reservation->core_spec[i].core_id);
	return node.cores;
}

static uint64_t count_licenses(const void *context, struct fw_span name)
{
	const license_info_msg_t *licenses = ((const struct cluster_info *)context)->licenses;
	struct license_sum sum = { .name = name };

	for (uint32_t i = 0; i < licenses->num_lic; i++)
		add_license_entry(&sum, licenses->lic_array[i].name, licenses->lic_array[i].total);
	return get_license_total(&sum);
}

bool has_license(const struct cluster_info *info, struct fw_span name)
{
	return count_licenses(info, name) != UNKNOWN_LICENSE_TOTAL;
}

struct fw_node_set create_node_set(const struct cluster_info *info, const int32_t *ranges)
{
	uint32_t size = info->nodes->record_count;
	struct fw_node_set set = { xcalloc((size / 64) + 1, sizeof(uint64_t)), size };

	for (; ranges && ranges[0] >= 0; ranges += 2)
		for (int32_t node = ranges[0]; node <= ranges[1]; node++)
			fw_add_node(&set, (uint32_t)node);
	return set;
}

static void get_node_key(void *item, hash_key *key, uint32_t *length)
{
	*key = ((const node_info_t *)item)->name;
	*length = (uint32_t)strlen(*key);
}

bool find_node_index(const struct cluster_info *info, const char *name, uint32_t *index)
{
	const node_info_t *node = xhash_get_str(info->nodes_by_name, name);

	*index = node ? (uint32_t)(node - info->nodes->node_array) : 0;
	return node;
}

void load_nodes(struct cluster_info *info)
{
	*info = (struct cluster_info){ .cluster = convert_cluster_settings(time(nullptr)) };
	require_response(slurm_load_node(0, &info->nodes, SHOW_ALL | SHOW_LOCAL | SHOW_MIXED),
			 "nodes");
	info->cluster.nodes = (struct fw_node_table){ info->nodes->record_count, info, read_node,
						      count_reserved_cores, format_node_names };
	info->nodes_by_name = xhash_init(get_node_key, nullptr);
	for (uint32_t i = 0; i < info->nodes->record_count; i++)
		if (info->nodes->node_array[i].name)
			(void)xhash_add(info->nodes_by_name, &info->nodes->node_array[i]);
}

void load_partitions(struct cluster_info *info)
{
	partition_info_msg_t *response;
	struct fw_partition *partitions;

	require_response(slurm_load_partitions(0, &response, SHOW_ALL | SHOW_LOCAL), "partitions");
	partitions = xcalloc(response->record_count, sizeof(*partitions));
	for (uint32_t i = 0; i < response->record_count; i++) {
		partitions[i] = convert_partition(&response->partition_array[i]);
		partitions[i].nodes = create_node_set(info, response->partition_array[i].node_inx);
	}
	info->cluster.partitions = partitions;
	info->cluster.partition_count = response->record_count;
}

/* The policy expects nullptr, not an empty string, for a field that is unset. */
static void free_empty_strings(reserve_info_t *record)
{
	char **fields[] = { &record->accounts, &record->features, &record->groups,
			    &record->partition, &record->users };

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		if (!get_nonempty_string(*fields[i]))
			xfree(*fields[i]);
}

static struct fw_reservation read_reservation(const struct cluster_info *info,
					      reserve_info_t *record)
{
	struct fw_reservation reservation;

	free_empty_strings(record);
	convert_reservation(&reservation, record, info->cluster.now);
	reservation.cores = record->core_spec_cnt ? record : nullptr;
	reservation.nodes = create_node_set(info, record->node_inx);
	resolve_reservation_uids(&reservation, nullptr, nullptr);
	return reservation;
}

static void load_reservations(struct cluster_info *info)
{
	struct fw_reservation *reservations;

	require_response(slurm_load_reservations(0, &info->reservations), "reservations");
	info->cluster.now = info->reservations->last_update;
	reservations = xcalloc(info->reservations->record_count, sizeof(*reservations));
	for (uint32_t i = 0; i < info->reservations->record_count; i++)
		reservations[i] = read_reservation(info, &info->reservations->reservation_array[i]);
	info->cluster.reservations = reservations;
	info->cluster.reservation_count = info->reservations->record_count;
}

void load_cluster(struct cluster_info *info)
{
	load_nodes(info);
	load_partitions(info);
	require_response(slurm_load_licenses(0, &info->licenses, SHOW_ALL), "licenses");
	info->cluster.count_licenses = count_licenses;
	load_reservations(info);
}
