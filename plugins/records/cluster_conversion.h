/*
 * Converts Slurm's settings, nodes, partitions, reservations and licenses into the structs of
 * common/, for the filters and the command. The inputs are the structs of Slurm's public API: the
 * command receives those, and plugins/controller fills them from slurmctld's records. Results
 * borrow their strings from the input.
 *
 * A filter converts thousands of nodes and reservations for one job. Those conversions are inline,
 * so that the compiler removes the intermediate struct.
 */
#ifndef FAIRWAY_RECORDS_CLUSTER_CONVERSION_H
#define FAIRWAY_RECORDS_CLUSTER_CONVERSION_H

#include "common/reservation/reservation.h"
#include "plugins/records/field_values.h"

/* Returns a cluster that has the settings of slurm_conf, and no nodes, partitions or reservations.
 */
struct fw_cluster convert_cluster_settings(time_t now);

static inline struct fw_node convert_node(const node_info_t *node)
{
	uint64_t system_memory = MIN(node->real_memory, node->mem_spec_limit);

	return (struct fw_node){
		.name = node->name ?: "",
		.features = node->features,
		.gres = node->gres,
		.cpus = node->cpus,
		.cores = (uint32_t)node->sockets * node->cores,
		.threads_per_core = node->threads,
		.sockets = node->sockets,
		.tmp_disk = node->tmp_disk,
		.memory = node->real_memory - system_memory,
		.system_memory = system_memory,
		.is_down = (node->node_state & NODE_STATE_BASE) == NODE_STATE_DOWN ||
			   node->node_state & (NODE_STATE_DRAIN | NODE_STATE_FAIL),
	};
}

/* Appends the names of nodes to buffer as a host list. A callback for struct fw_node_table. */
void format_node_names(const struct fw_node_table *table, struct fw_node_set nodes,
		       struct fw_string_buffer *buffer);

/* The caller sets the nodes. */
struct fw_partition convert_partition(const partition_info_t *partition);

/*
 * Sets the schedule of reservation, and the members that follow from flags, a mask of
 * RESERVE_FLAG_ values. For a TIME_FLOAT reservation, start is its start as of now.
 */
void set_reservation_schedule(struct fw_reservation *reservation, uint64_t flags, time_t start,
			      time_t end, time_t now);

/* Overwrites *reservation. The caller sets the nodes, the cores and the uids. */
static inline void convert_reservation(struct fw_reservation *reservation,
				       const reserve_info_t *record, time_t now)
{
	*reservation = (struct fw_reservation){
		.name = record->name,
		.partition = record->partition,
		.licenses = record->licenses,
		.tres = record->tres_str,
		.features = record->features,
		.node_count = record->node_cnt,
		.access = { record->users, record->groups, record->accounts },
		.has_max_start_delay = record->max_start_delay,
	};
	set_reservation_schedule(reservation, record->flags, record->start_time, record->end_time,
				 now);
}

/* Sums the entries of one license. A hierarchical resource has an entry for each of its layers. */
struct license_sum {
	struct fw_span name;
	uint64_t total;
	bool is_found;
};

/*
 * The total of a name that has no entry, which no request exceeds. A missing entry is no proof:
 * Slurm may complete the name, and otherwise rejects the request itself.
 */
constexpr uint64_t UNKNOWN_LICENSE_TOTAL = UINT64_MAX;

/* Adds total to sum, a struct license_sum, if name is that of its license. */
void add_license_entry(void *sum, const char *name, uint32_t total);

static inline uint64_t get_license_total(const struct license_sum *sum)
{
	return sum->is_found ? sum->total : UNKNOWN_LICENSE_TOTAL;
}

#endif
