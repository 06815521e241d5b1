#include <inttypes.h>

#include "common/feasibility/constraint.h"
#include "common/feasibility/messages.h"
#include "common/reservation/audit/audit.h"
#include "common/util/value_format.h"

static void audit_down_nodes(const struct fw_audit *audit, const struct fw_reservation *reservation,
			     struct fw_node_set down)
{
	uint32_t count = fw_count_node_set(reservation->nodes);
	FW_SCOPED_BUFFER struct fw_string_buffer nodes = {};

	fw_copy_node_set(&down, (struct fw_node_set){});
	for (uint32_t node = 0; fw_find_next_node(reservation->nodes, &node); node++)
		if (fw_get_node(&audit->cluster->nodes, node).is_down)
			fw_add_node(&down, node);
	if (!fw_count_node_set(down))
		return;
	fw_format_node_set(&nodes, &audit->cluster->nodes, down);
	fw_report_diagnostic(audit->reporter, reservation->name,
			     reservation->maint ? FW_NOTE : FW_WARNING, "down",
			     "%u of its %u node%s can be used today: it has %s down or drained",
			     count - fw_count_node_set(down), count, fw_get_plural_suffix(count),
			     fw_get_string(&nodes));
}

static void audit_partition(const struct fw_audit *audit, const struct fw_reservation *reservation,
			    const struct fw_partition *partition, struct fw_node_set outside)
{
	FW_SCOPED_BUFFER struct fw_string_buffer nodes = {};

	fw_copy_node_set(&outside, reservation->nodes);
	fw_remove_nodes(&outside, partition->nodes);
	if (!fw_count_node_set(outside))
		return;
	fw_format_node_set(&nodes, &audit->cluster->nodes, outside);
	fw_report_diagnostic(
		audit->reporter, reservation->name,
		fw_have_common_node(reservation->nodes, partition->nodes) ? FW_WARNING : FW_ERROR,
		"partition", "it has %s outside its partition %s, where its jobs go by default",
		fw_get_string(&nodes), partition->name);
}

static uint32_t count_nodes_with_features(const struct fw_cluster *cluster,
					  struct fw_node_set nodes, const char *features,
					  bool excludes_down_nodes)
{
	uint32_t count = 0;

	for (uint32_t node = 0; fw_find_next_node(nodes, &node); node++) {
		struct fw_node candidate = fw_get_node(&cluster->nodes, node);

		count += fw_may_satisfy_constraint(candidate.features, features) &&
			 !(excludes_down_nodes && candidate.is_down);
	}
	return count;
}

static void remove_unavailable_nodes(const struct fw_audit *audit,
				     const struct fw_reservation *reservation,
				     struct fw_node_set *nodes)
{
	const struct fw_cluster *cluster = audit->cluster;
	struct fw_schedule overlap;

	for (size_t i = 0; !fw_may_overlap(reservation) && i < cluster->reservation_count; i++) {
		const struct fw_reservation *other = &cluster->reservations[i];

		if (other != reservation && !other->cores &&
		    fw_find_schedule_overlap(reservation->schedule, other->schedule, cluster->now,
					     &overlap))
			fw_remove_nodes(nodes, other->nodes);
	}
	for (size_t i = 0;
	     !reservation->ignores_jobs && !reservation->cores && i < audit->job_count; i++)
		if (audit->jobs[i].is_running && audit->jobs[i].end > reservation->schedule.start)
			fw_remove_nodes(nodes, audit->jobs[i].nodes);
	fw_add_nodes(nodes, reservation->nodes);
}

static void suggest_partition(const struct fw_cluster *cluster,
			      const struct fw_reservation *reservation,
			      struct fw_string_buffer *buffer)
{
	for (size_t i = 0; i < cluster->partition_count; i++) {
		const struct fw_partition *other = &cluster->partitions[i];

		if (count_nodes_with_features(cluster, other->nodes, reservation->features,
					      false) >= reservation->node_count) {
			fw_append_format(buffer, ". Use PartitionName=%s", other->name);
			return;
		}
	}
}

/* Slurm selects the nodes for NodeCnt from one partition. */
static void audit_node_count(const struct fw_audit *audit, const struct fw_reservation *reservation,
			     const struct fw_partition *partition, struct fw_node_set free_nodes)
{
	const struct fw_cluster *cluster = audit->cluster;
	uint32_t partition_total =
		count_nodes_with_features(cluster, partition->nodes, reservation->features, false);
	FW_SCOPED_BUFFER struct fw_string_buffer suffix = {};
	uint32_t available;

	fw_copy_node_set(&free_nodes, partition->nodes);
	remove_unavailable_nodes(audit, reservation, &free_nodes);
	available = count_nodes_with_features(cluster, free_nodes, reservation->features, true);
	if (available >= reservation->node_count)
		return;
	if (partition_total >= reservation->node_count)
		fw_append_format(&suffix, ", of which %u are up and free then", available);
	else
		suggest_partition(cluster, reservation, &suffix);
	fw_report_diagnostic(
		audit->reporter, reservation->name, FW_ERROR, "count",
		"it asks for %u node%s%s%.100s; Slurm looks only in %spartition %s, which has %u%s",
		reservation->node_count, fw_get_plural_suffix(reservation->node_count),
		reservation->features ? " with " : "",
		reservation->features ? reservation->features : "",
		reservation->partition ? "" : "the default ", partition->name, partition_total,
		fw_get_string(&suffix));
}

static void audit_core_count(const struct fw_audit *audit, const struct fw_reservation *reservation,
			     struct fw_node_set nodes)
{
	uint64_t cores = 0;

	for (uint32_t node = 0; fw_find_next_node(nodes, &node); node++)
		cores += fw_get_node(&audit->cluster->nodes, node).cores;
	if (cores < reservation->core_count)
		fw_report_diagnostic(
			audit->reporter, reservation->name, FW_ERROR, "count",
			"it asks for %u cores; the nodes that it can have hold %" PRIu64,
			reservation->core_count, cores);
}

void fw_audit_nodes(const struct fw_audit *audit, const struct fw_reservation *reservation,
		    struct fw_node_set scratch)
{
	const struct fw_partition *partition =
		fw_find_reservation_partition(audit->cluster, reservation);
	uint32_t count = fw_count_node_set(reservation->nodes);

	audit_down_nodes(audit, reservation, scratch);
	if (partition && reservation->partition)
		audit_partition(audit, reservation, partition, scratch);
	if (partition && reservation->node_count > count)
		audit_node_count(audit, reservation, partition, scratch);
	if (partition && reservation->cores)
		audit_core_count(audit, reservation, count ? reservation->nodes : partition->nodes);
}
