#include "common/cluster/candidate_partitions.h"

/* Returns partition, or the first alternate that accepts submissions, or null if none does. */
static const struct fw_partition *follow_alternates(const struct fw_cluster *cluster,
						    const struct fw_partition *partition)
{
	for (size_t hops = 0; partition && partition->rejects_submissions; hops++)
		partition = hops < cluster->partition_count
				    ? fw_find_partition(cluster, fw_make_span(partition->alternate))
				    : nullptr;
	return partition;
}

static void add_partition(const struct fw_cluster *cluster, const struct fw_partition *partition,
			  struct fw_partition_list *list)
{
	partition = follow_alternates(cluster, partition);
	for (size_t i = 0; i < list->count; i++)
		if (list->items[i] == partition)
			return;
	if (partition)
		list->items[list->count++] = partition;
}

void fw_list_partitions(const struct fw_cluster *cluster, const struct fw_job *job,
			struct fw_partition_list *list)
{
	const char *names = job->partitions ? job->partitions : job->default_partition;

	list->count = 0;
	if (!names)
		add_partition(cluster, fw_find_default_partition(cluster), list);
	if (fw_make_span(names).length > FW_MAX_LIST_LENGTH)
		return;
	for (struct fw_span name; fw_read_list_item(&names, &name);) {
		const struct fw_partition *partition = fw_find_partition(cluster, name);

		(void)fw_charge_deadline(cluster->deadline, 5 * cluster->partition_count);
		if (!partition) {
			list->count = 0;
			return;
		}
		add_partition(cluster, partition, list);
	}
}

struct fw_admission fw_get_admission(const struct fw_job *job, const struct fw_partition *partition)
{
	return job->get_admission ? job->get_admission(job, partition) : (struct fw_admission){};
}

uint32_t fw_get_default_minutes(const struct fw_partition *partition)
{
	return partition->default_minutes ? partition->default_minutes : partition->max_minutes;
}
