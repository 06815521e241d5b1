#include "contrib/fairway/client/priority_input.h"

#include <math.h>

#include "common/util/span.h"
#include "plugins/records/priority_records.h"

static void read_partitions(struct input_reader *reader, const partition_info_msg_t *partitions)
{
	size_t tres_count = reader->settings->policy.tres_weight_count;

	reader->partition_totals =
		xcalloc((partitions->record_count * tres_count) + 1, sizeof(uint64_t));
	for (uint32_t i = 0; i < partitions->record_count; i++) {
		const partition_info_t *partition = &partitions->partition_array[i];

		reader->max_partition_priority =
			MAX(reader->max_partition_priority, partition->priority_job_factor);
		for (size_t tres = 0; tres < tres_count; tres++)
			reader->partition_totals[(i * tres_count) + tres] = parse_tres_count(
				partition->tres_fmt_str, reader->settings->tres_indexes[tres]);
	}
}

void init_input_reader(struct input_reader *reader)
{
	const struct assoc_info *assoc_info = reader->queue->assoc_info;

	reader->tres_inputs = xcalloc(reader->settings->policy.tres_weight_count + 1,
				      sizeof(*reader->tres_inputs));
	reader->max_qos_priority = find_max_qos_priority(assoc_info->qos);
	for (uint32_t node = 0; node < assoc_info->tree.count; node++)
		reader->max_assoc_priority =
			MAX(reader->max_assoc_priority,
			    get_effective_priority(assoc_info->records[node]->priority));
	if (reader->queue->partitions)
		read_partitions(reader, reader->queue->partitions);
}

void free_input_reader(struct input_reader *reader)
{
	xfree(reader->partition_totals);
	xfree(reader->tres_inputs);
}

static uint64_t read_requested_tres(const struct input_reader *reader,
				    const struct queue_entry *entry, uint32_t index,
				    uint64_t partition_total)
{
	const priority_factors_t *row = reader->prefers_row_tres ? entry->sprio_row : nullptr;
	bool is_raw = reader->queue->assoc_info->settings.policy.is_raw[FW_FACTOR_TRES];
	double value;

	if (!row || !row->tres_weights || index >= row->tres_cnt || row->tres_weights[index] == 0)
		return parse_tres_count(entry->job->tres_req_str, index);
	value = row->priority_tres[index] / row->tres_weights[index];
	return (uint64_t)llround(is_raw ? value : value * (double)partition_total);
}

static void read_tres_inputs(const struct input_reader *reader, const struct queue_entry *entry)
{
	size_t tres_count = reader->settings->policy.tres_weight_count;
	const uint64_t *totals = nullptr;

	if (entry->partition)
		totals =
			&reader->partition_totals[tres_count * (size_t)(entry->partition -
									reader->queue->partitions
										->partition_array)];
	for (size_t i = 0; i < tres_count; i++) {
		uint32_t index = reader->settings->tres_indexes[i];
		uint64_t total = totals ? totals[i] : 0;

		reader->tres_inputs[i] = (struct fw_tres_input){
			.requested = read_requested_tres(reader, entry, index, total),
			.partition_total = total,
			.is_energy = index == TRES_ARRAY_ENERGY,
		};
	}
}

struct fw_priority_input read_entry_input(const struct input_reader *reader,
					  const struct queue_entry *entry)
{
	const struct assoc_info *assoc_info = reader->queue->assoc_info;
	const job_info_t *job = entry->job;
	uint32_t node = find_assoc_node(assoc_info, job->assoc_id);
	struct fw_priority_input input = {
		.accrue_time = job->accrue_time,
		.submit_time = job->submit_time,
		.max_cpus = NO_VAL,
		.time_limits = read_entry_time_limits(entry),
		.site_factor = remove_nice_offset(job->site_factor),
		.nice = remove_nice_offset(job->nice),
		.has_multiple_partitions = fw_has_multiple_items(job->partition),
		.has_multiple_qos = fw_has_multiple_items(job->qos),
		.tres = reader->tres_inputs,
	};

	if (reader->reads_job_size) {
		input.min_nodes = (uint32_t)parse_tres_count(job->tres_req_str, TRES_ARRAY_NODE);
		input.min_cpus = (uint32_t)parse_tres_count(job->tres_req_str, TRES_ARRAY_CPU);
	}
	if (node != FW_NO_NODE) {
		input.fairshare = reader->tree->nodes[node].result.factor;
		input.assoc = normalize_priority(assoc_info->records[node]->priority,
						 reader->max_assoc_priority);
	}
	if (entry->partition)
		input.partition = normalize_priority(entry->partition->priority_job_factor,
						     reader->max_partition_priority);
	if (entry->qos)
		input.qos = normalize_priority(entry->qos->priority, reader->max_qos_priority);
	read_tres_inputs(reader, entry);
	return input;
}

unsigned get_unknown_inputs(const struct input_reader *reader, const struct queue_entry *entry)
{
	bool has_assoc =
		find_assoc_node(reader->queue->assoc_info, entry->job->assoc_id) != FW_NO_NODE;

	return (has_assoc ? 0U : FW_INPUT_ASSOC) | (entry->partition ? 0U : FW_INPUT_PARTITION) |
	       (entry->qos ? 0U : FW_INPUT_QOS);
}
