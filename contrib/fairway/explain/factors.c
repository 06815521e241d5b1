#include "contrib/fairway/explain/factors.h"

#include <math.h>

#include "common/priority/job/stored_points.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/text.h"
#include "plugins/records/priority_records.h"

static constexpr int BAR_WIDTH = 12;
static constexpr int INPUT_WIDTH = 34;

void init_factor_breakdown(struct factor_breakdown *breakdown, const struct pending_queue *queue,
			   const struct queue_entry *entry)
{
	const struct priority_settings *settings = &queue->assoc_info->settings;

	*breakdown = (struct factor_breakdown){
		.entry = entry,
		.reader = { .queue = queue,
			    .settings = settings,
			    .tree = &queue->assoc_info->tree,
			    .reads_job_size = true },
		.context = { .policy = &settings->policy, .now = queue->jobs->last_update },
		.points = read_sprio_columns(entry->sprio_row),
		.tres_names = xcalloc(settings->policy.tres_weight_count + 1, sizeof(char *)),
	};
	for (size_t i = 0; i < settings->policy.tres_weight_count; i++)
		breakdown->tres_names[i] = assoc_mgr_tres_name_array[settings->tres_indexes[i]];
	init_input_reader(&breakdown->reader);
	breakdown->input = read_entry_input(&breakdown->reader, entry);
	fw_split_sprio_columns(&breakdown->context, &breakdown->input, &breakdown->points);
}

void free_factor_breakdown(struct factor_breakdown *breakdown)
{
	free_input_reader(&breakdown->reader);
	xfree(breakdown->tres_names);
}

void append_factor_input(struct fw_string_buffer *buffer, const struct factor_breakdown *breakdown,
			 enum fw_factor_id id)
{
	const struct queue_entry *entry = breakdown->entry;
	const struct fw_factor_description description = {
		.context = &breakdown->context,
		.input = &breakdown->input,
		.points = breakdown->points.values[id],
		.account = entry->job->account,
		.partition = entry->partition_name,
		.qos = entry->qos ? entry->qos->name : nullptr,
		.tres_names = breakdown->tres_names,
		.unknown_inputs = get_unknown_inputs(&breakdown->reader, entry),
	};

	fw_get_factor(id)->describe_input(buffer, &description);
}

static bool is_factor_shown(const struct factor_breakdown *breakdown, enum fw_factor_id id)
{
	if (fw_get_factor(id)->weight_kind == FW_WEIGHT_NONE)
		return breakdown->points.values[id] != 0;
	return fw_is_factor_enabled(breakdown->context.policy, id);
}

/* Returns the points of a factor over the sum of the absolute points of all factors. */
static double compute_factor_share(const struct fw_factor_points *points, enum fw_factor_id id)
{
	double total = 0;

	for (size_t i = 0; i < FW_FACTOR_COUNT; i++)
		total += fabs(points->values[i]);
	return total > 0 ? points->values[id] / total : 0;
}

static void print_factor(const struct factor_breakdown *breakdown, enum fw_factor_id id)
{
	FW_SCOPED_BUFFER struct fw_string_buffer input = {};
	double share = compute_factor_share(&breakdown->points, id);

	append_factor_input(&input, breakdown, id);
	printf("  %-11s %11.0f %4.0f%%", fw_get_factor(id)->name, breakdown->points.values[id],
	       100 * share);
	print_bar(share, BAR_WIDTH);
	printf("  %s\n", truncate_name(fw_get_string(&input), INPUT_WIDTH).data);
}

void print_factors(const struct pending_queue *queue, const struct queue_entry *entry)
{
	struct factor_breakdown breakdown;

	if (!entry->sprio_row)
		return;
	init_factor_breakdown(&breakdown, queue, entry);
	printf("  %-11s %11s %5s", "FACTOR", "POINTS", "SHARE");
	print_bar(0, BAR_WIDTH);
	printf("  INPUT\n");
	for (size_t i = 0; i < FW_FACTOR_COUNT; i++)
		if (is_factor_shown(&breakdown, fw_get_displayed_factor(i)))
			print_factor(&breakdown, fw_get_displayed_factor(i));
	free_factor_breakdown(&breakdown);
}

static json_t *build_factor_json(const struct factor_breakdown *breakdown, enum fw_factor_id id)
{
	const struct fw_factor *factor = fw_get_factor(id);
	FW_SCOPED_BUFFER struct fw_string_buffer input = {};

	append_factor_input(&input, breakdown, id);
	return json_pack("{ss so so so so}", "name", factor->name, "points",
			 create_json_number(breakdown->points.values[id]), "share",
			 create_json_number(compute_factor_share(&breakdown->points, id)), "weight",
			 factor->weight_kind == FW_WEIGHT_SCALAR
				 ? create_json_number(breakdown->context.policy->weights[id])
				 : json_null(),
			 "input", create_json_string(fw_get_string(&input)));
}

json_t *build_factors_json(const struct pending_queue *queue, const struct queue_entry *entry)
{
	json_t *factors = json_array();
	struct factor_breakdown breakdown;

	if (!entry->sprio_row)
		return factors;
	init_factor_breakdown(&breakdown, queue, entry);
	for (size_t i = 0; i < FW_FACTOR_COUNT; i++)
		if (is_factor_shown(&breakdown, fw_get_displayed_factor(i)))
			(void)json_array_append_new(
				factors, build_factor_json(&breakdown, fw_get_displayed_factor(i)));
	free_factor_breakdown(&breakdown);
	return factors;
}

json_t *list_disabled_factors(const struct fw_priority_policy *policy)
{
	json_t *names = json_array();

	for (size_t i = 0; i < FW_FACTOR_COUNT; i++) {
		enum fw_factor_id id = fw_get_displayed_factor(i);

		if (!fw_is_factor_enabled(policy, id))
			(void)json_array_append_new(names, json_string(fw_get_factor(id)->name));
	}
	return names;
}
