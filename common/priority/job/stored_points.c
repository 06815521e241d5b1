#include "common/priority/job/stored_points.h"

/* Returns the fw_input_group bits that differ between the job's partitions and QOS. */
static unsigned get_row_specific_inputs(const struct fw_priority_policy *policy,
					const struct fw_priority_input *input)
{
	unsigned inputs = input->has_multiple_qos ? FW_INPUT_QOS : 0;

	if (!input->has_multiple_partitions)
		return inputs;
	inputs |= FW_INPUT_PARTITION;
	if (input->time_limits.job == FW_INPUT_UNSET)
		inputs |= FW_INPUT_TIME_LIMIT | (policy->size_relative_to_time ? FW_INPUT_SIZE : 0);
	return inputs;
}

/* Whether the factor has a weight, and its points are shown in the column of another. */
static bool is_in_other_column(const struct fw_priority_policy *policy, enum fw_factor_id id)
{
	return fw_get_factor(id)->sprio_column != id && fw_is_factor_enabled(policy, id);
}

static double compute_column(const struct fw_scoring_context *context,
			     const struct fw_priority_input *input, enum fw_factor_id column)
{
	double points = 0;

	for (enum fw_factor_id id = 0; id < FW_FACTOR_COUNT; id++)
		if (fw_get_factor(id)->sprio_column == column)
			points += fw_compute_factor_points(context, input, id);
	return points;
}

void fw_update_row_columns(const struct fw_scoring_context *context,
			   const struct fw_priority_input *input, struct fw_factor_points *columns)
{
	unsigned inputs = get_row_specific_inputs(context->policy, input);

	for (enum fw_factor_id id = 0; inputs && id < FW_FACTOR_COUNT; id++) {
		enum fw_factor_id column = fw_get_factor(id)->sprio_column;

		if (fw_get_factor(id)->inputs & inputs &&
		    (column == id || is_in_other_column(context->policy, id)))
			columns->values[column] = compute_column(context, input, column);
	}
}

void fw_split_sprio_columns(const struct fw_scoring_context *context,
			    const struct fw_priority_input *input, struct fw_factor_points *points)
{
	const struct fw_factor_points columns = *points;

	for (enum fw_factor_id id = 0; id < FW_FACTOR_COUNT; id++) {
		enum fw_factor_id column = fw_get_factor(id)->sprio_column;
		double total = is_in_other_column(context->policy, id)
				       ? compute_column(context, input, column)
				       : 0;

		if (total == 0)
			continue;
		points->values[id] = columns.values[column] *
				     (fw_compute_factor_points(context, input, id) / total);
		points->values[column] -= points->values[id];
	}
}

static enum fw_rescore_method select_method(const struct fw_policy_change *change,
					    enum fw_factor_id id)
{
	const struct fw_factor *factor = fw_get_factor(id);

	return factor->select_rescore_method ? factor->select_rescore_method(change, id)
					     : FW_RESCORE_RECOMPUTE;
}

unsigned fw_get_rescore_inputs(const struct fw_policy_change *change)
{
	unsigned inputs = 0;

	for (enum fw_factor_id id = 0; id < FW_FACTOR_COUNT; id++)
		if (fw_is_factor_enabled(change->new_policy, id) &&
		    select_method(change, id) == FW_RESCORE_RECOMPUTE)
			inputs |= fw_get_factor(id)->inputs;
	return inputs;
}

void fw_rescale_points(const struct fw_policy_change *change, const struct fw_priority_input *input,
		       const struct fw_factor_points *old_points, struct fw_factor_points *points)
{
	for (enum fw_factor_id id = 0; id < FW_FACTOR_COUNT; id++) {
		enum fw_rescore_method method = select_method(change, id);
		double value;

		/* A job that accrues no age may begin to under the new flags. */
		if (method == FW_RESCORE_RECOMPUTE ||
		    (fw_get_factor(id)->inputs & FW_INPUT_ACCRUE_TIME && !input->accrue_time))
			continue;
		if (method == FW_RESCORE_KEEP) {
			points->values[id] = old_points->values[id];
			continue;
		}
		value = old_points->values[id] / change->old_policy->weights[id];
		points->values[id] = (method == FW_RESCORE_SCALE ? value : 1 - value) *
				     change->new_policy->weights[id];
	}
}
