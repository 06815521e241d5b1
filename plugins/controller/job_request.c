#include "plugins/controller/job_request.h"

#include <stdlib.h>
#include <string.h>

#include "common/cluster/candidate_partitions.h"
#include "plugins/compat/bitmaps.h"
#include "plugins/controller/job_association.h"
#include "plugins/controller/reservation_index.h"
#include "plugins/records/cluster_conversion.h"
#include "plugins/records/job_conversion.h"

static constexpr size_t MAX_HOST_LIST_LENGTH = 4096;

/* Slurm's parser expands all but the last range of a name such as r[1-99]n[1-99] at once. */
static bool is_cheap_to_parse(const char *names)
{
	if (strnlen(names, MAX_HOST_LIST_LENGTH + 1) > MAX_HOST_LIST_LENGTH)
		return false;
	for (const char *end = strchr(names, ']'); end; end = strchr(end + 1, ']'))
		if (end[strcspn(end, ",[")] == '[')
			return false;
	return true;
}

/* Returns false if a name is unknown or the deadline expires. */
static bool add_hosts(const struct fw_cluster *cluster, host_list hosts, struct fw_node_set *nodes)
{
	for (char *name; (name = hostlist_shift(hosts));) {
		const node_record_t *node = find_node_record2(name);

		free_host_name(name);
		if (!node || !fw_charge_deadline(cluster->deadline, 400))
			return false;
		fw_add_node(nodes, (uint32_t)node->index);
	}
	return true;
}

static struct fw_node_set parse_node_names(const struct fw_cluster *cluster, const char *names)
{
	struct fw_node_set nodes = {};
	host_list hosts;

	if (!get_nonempty_string(names) || !is_cheap_to_parse(names) ||
	    !fw_charge_deadline(cluster->deadline, 100 * strlen(names)))
		return nodes;
	hosts = hostlist_create(names);
	if (!hosts)
		return nodes;
	nodes = fw_create_node_set(cluster->nodes.size);
	if (!add_hosts(cluster, hosts, &nodes))
		fw_free_node_set(&nodes);
	hostlist_destroy(hosts);
	return nodes;
}

struct fw_job open_job_request(const struct fw_cluster *cluster, const job_desc_msg_t *description)
{
	struct fw_job job = convert_job(description);
	const slurmctld_resv_t *reservation =
		job.partitions ? nullptr : find_job_reservation(description);

	if (reservation && reservation->part_ptr)
		job.default_partition = reservation->part_ptr->name;
	job.request.required_nodes = parse_node_names(cluster, description->req_nodes);
	job.request.excluded_nodes = parse_node_names(cluster, description->exc_nodes);
	job.get_admission = get_admission;
	job.admission_context = description;
	return job;
}

void close_job_request(struct fw_job *job)
{
	fw_free_node_set(&job->request.required_nodes);
	fw_free_node_set(&job->request.excluded_nodes);
}

const struct fw_partition *find_first_partition(const struct fw_cluster *cluster,
						const struct fw_job *job)
{
	struct fw_partition_list partitions;

	fw_list_partitions(cluster, job, &partitions);
	return partitions.count ? partitions.items[0] : nullptr;
}

struct fw_node_set get_reserved_nodes(const job_desc_msg_t *description)
{
	const slurmctld_resv_t *record = find_job_reservation(description);
	struct fw_reservation reservation = {};

	if (record)
		set_reservation_schedule(&reservation, record->flags, 0, 0, 0);
	return compat_get_node_set(
		record && fw_are_jobs_confined(&reservation) ? record->node_bitmap : nullptr);
}

uint16_t get_private_data_flags(rpc_sender requester, uint16_t categories)
{
	uint16_t hidden = slurm_conf.private_data & categories;

	return hidden && !compat_is_operator(requester) ? hidden : 0;
}
