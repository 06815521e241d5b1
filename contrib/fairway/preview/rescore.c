#include "contrib/fairway/preview/rescore.h"

#include "common/priority/job/stored_points.h"
#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/output/notices.h"
#include "contrib/fairway/output/status.h"
#include "plugins/records/priority_records.h"

static void require_visible(const struct pending_queue *queue, uint16_t private_data_bit,
			    const char *subject)
{
	if (is_private_data(queue->assoc_info, private_data_bit))
		exit_with_error(STATUS_ERRORS,
				"that change needs the %s, which PrivateData hides from you",
				subject);
}

static void load_cluster_size(struct fw_scoring_context *context)
{
	node_info_msg_t *nodes;

	require_response(slurm_load_node(0, &nodes, SHOW_ALL | SHOW_LOCAL | SHOW_FUTURE), "nodes");
	for (uint32_t i = 0; i < nodes->record_count; i++) {
		const node_info_t *node = &nodes->node_array[i];

		context->cluster_nodes += node->name || !SLURM_COUNTS_ONLY_ACTIVE_NODES;
		context->cluster_cpus += node->name ? node->cpus_efctv : 0;
	}
}

void init_rescorer(struct rescorer *rescorer, const struct pending_queue *queue,
		   const struct config_overrides *overrides, struct notices notices)
{
	const struct fw_policy_change change = {
		.old_policy = &queue->assoc_info->settings.policy,
		.new_policy = &overrides->settings.policy,
		.changes_fairshare = overrides->changes_fairshare,
		.has_old_points = xstrcmp(slurm_conf.priority_type, "priority/basic") != 0,
	};
	unsigned inputs = fw_get_rescore_inputs(&change);

	*rescorer = (struct rescorer){
		.queue = queue,
		.overrides = overrides,
		.change = change,
		.context = { .policy = change.new_policy, .now = queue->jobs->last_update },
		.reader = { .queue = queue,
			    .settings = &overrides->settings,
			    .tree = &overrides->tree,
			    .reads_job_size = inputs & FW_INPUT_SIZE,
			    .prefers_row_tres = true },
	};
	if (inputs & FW_INPUT_SIZE) {
		require_visible(queue, PRIVATE_DATA_NODES, "nodes");
		load_cluster_size(&rescorer->context);
		add_notice(notices,
			   "Job sizes are by the CPUs that jobs request. Slurm may count more, as "
			   "for whole nodes.");
	}
	if (inputs & (FW_INPUT_PARTITION | FW_INPUT_TRES))
		require_visible(queue, PRIVATE_DATA_PARTITIONS, "partitions");
	if (inputs & (FW_INPUT_ASSOC | FW_INPUT_FAIRSHARE))
		require_visible(queue, PRIVATE_DATA_USAGE, "account tree");
	init_input_reader(&rescorer->reader);
}

uint32_t get_old_priority(const struct queue_entry *entry)
{
	struct fw_factor_points columns;

	if (!entry->sprio_row)
		return entry->sort_key.priority;
	columns = read_sprio_columns(entry->sprio_row);
	return fw_sum_priority(&columns);
}

uint32_t compute_new_priority(const struct rescorer *rescorer, const struct queue_entry *entry)
{
	struct fw_priority_input input;
	struct fw_factor_points points;

	if (entry->has_fixed_priority)
		return entry->sort_key.priority;
	input = read_entry_input(&rescorer->reader, entry);
	points = fw_compute_points(&rescorer->context, &input);
	if (entry->sprio_row) {
		struct fw_factor_points old_points = read_sprio_columns(entry->sprio_row);
		struct fw_scoring_context old_context = rescorer->context;

		old_context.policy = rescorer->change.old_policy;
		fw_split_sprio_columns(&old_context, &input, &old_points);
		fw_rescale_points(&rescorer->change, &input, &old_points, &points);
	}
	return fw_sum_priority(&points);
}
