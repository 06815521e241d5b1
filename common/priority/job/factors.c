#include "common/priority/job/factors.h"

#include <inttypes.h>

#include "common/util/value_format.h"

/* Formulas */

/* Clamps value to 0..1. NaN becomes 0. */
static double clamp_fraction(double value)
{
	if (value > 1)
		return 1;
	return value > 0 ? value : 0;
}

static double compute_age(const struct fw_scoring_context *context,
			  const struct fw_priority_input *input)
{
	const struct fw_priority_policy *policy = context->policy;
	time_t start = fw_get_accrue_start(input, policy->accrue_always);

	if (!start)
		return 0;
	if (!policy->max_age)
		return 1;
	return clamp_fraction((double)(context->now - start) / policy->max_age);
}

static double select_priority(struct fw_normalized_priority priority, bool is_raw)
{
	if (!priority.raw)
		return 0;
	return is_raw ? priority.raw : priority.normalized;
}

static double compute_assoc(const struct fw_scoring_context *context,
			    const struct fw_priority_input *input)
{
	return select_priority(input->assoc, context->policy->is_raw[FW_FACTOR_ASSOC]);
}

static double compute_partition(const struct fw_scoring_context *context,
				const struct fw_priority_input *input)
{
	return select_priority(input->partition, context->policy->is_raw[FW_FACTOR_PARTITION]);
}

static double compute_qos(const struct fw_scoring_context *context,
			  const struct fw_priority_input *input)
{
	return select_priority(input->qos, context->policy->is_raw[FW_FACTOR_QOS]);
}

static double compute_fairshare([[maybe_unused]] const struct fw_scoring_context *context,
				const struct fw_priority_input *input)
{
	return input->fairshare;
}

/* The fraction of the cluster's CPUs per minute of the time limit. Each node counts as average. */
static double compute_size_per_minute(const struct fw_scoring_context *context,
				      const struct fw_priority_input *input)
{
	double cpus = (double)input->min_nodes * context->cluster_cpus / context->cluster_nodes;

	if (fw_get_job_cpu_count(input) > cpus)
		cpus = fw_get_job_cpu_count(input);
	return clamp_fraction(cpus / (fw_get_job_time_limit(input) ?: 1) / context->cluster_cpus);
}

/* The fraction of total that the job requests or, with favor_small, that it leaves free. */
static double compute_size_fraction(uint32_t total, uint32_t requested, bool favor_small)
{
	if (!favor_small)
		return (double)requested / total;
	return requested < total ? (double)(total - requested) / total : 0;
}

static double compute_job_size(const struct fw_scoring_context *context,
			       const struct fw_priority_input *input)
{
	bool favor_small = context->policy->favor_small;
	uint32_t cpus = fw_get_job_cpu_count(input);
	double value;

	if (!context->cluster_nodes || !context->cluster_cpus)
		return 0;
	if (context->policy->size_relative_to_time) {
		value = compute_size_per_minute(context, input);
		return favor_small ? 1 - value : value;
	}
	value = compute_size_fraction(context->cluster_nodes, input->min_nodes, favor_small);
	if (cpus)
		value = (value + compute_size_fraction(context->cluster_cpus, cpus, favor_small)) /
			2;
	return clamp_fraction(value);
}

static inline double weigh_tres(const struct fw_priority_policy *policy,
				const struct fw_tres_input *tres, double weight)
{
	uint64_t amount = fw_get_tres_amount(tres);

	if (policy->is_raw[FW_FACTOR_TRES])
		return (double)amount * weight;
	if (!amount || !tres->partition_total)
		return 0;
	return (double)amount / (double)tres->partition_total * weight;
}

static double compute_tres(const struct fw_scoring_context *context,
			   const struct fw_priority_input *input)
{
	const struct fw_priority_policy *policy = context->policy;
	double points = 0;

	for (size_t i = 0; i < policy->tres_weight_count; i++)
		points += weigh_tres(policy, &input->tres[i], policy->tres_weights[i]);
	return points;
}

static double compute_site([[maybe_unused]] const struct fw_scoring_context *context,
			   const struct fw_priority_input *input)
{
	return input->site_factor;
}

static double compute_nice([[maybe_unused]] const struct fw_scoring_context *context,
			   const struct fw_priority_input *input)
{
	return input->nice;
}

/* Descriptions */

static void describe_age(struct fw_string_buffer *buffer, const struct fw_factor_description *job)
{
	time_t age = job->context->now - job->input->accrue_time;

	if (!job->input->accrue_time)
		fw_append_format(buffer, "not accruing");
	else
		fw_append_format(
			buffer, "%s of %s",
			fw_format_approximate_duration(age > 0 ? (double)age : 0).chars,
			fw_format_approximate_duration(job->context->policy->max_age).chars);
}

static void describe_priority(struct fw_string_buffer *buffer, const char *name,
			      struct fw_normalized_priority priority, bool is_unknown)
{
	fw_append_format(buffer, "%s", name ?: "none");
	if (!is_unknown)
		fw_append_format(buffer, ", priority %u", priority.raw);
}

static void describe_assoc(struct fw_string_buffer *buffer, const struct fw_factor_description *job)
{
	describe_priority(buffer, job->account, job->input->assoc,
			  job->unknown_inputs & FW_INPUT_ASSOC);
}

static void describe_partition(struct fw_string_buffer *buffer,
			       const struct fw_factor_description *job)
{
	describe_priority(buffer, job->partition, job->input->partition,
			  job->unknown_inputs & FW_INPUT_PARTITION);
}

static void describe_qos(struct fw_string_buffer *buffer, const struct fw_factor_description *job)
{
	describe_priority(buffer, job->qos, job->input->qos, job->unknown_inputs & FW_INPUT_QOS);
}

static void describe_fairshare(struct fw_string_buffer *buffer,
			       const struct fw_factor_description *job)
{
	fw_append_format(buffer, "factor %.3f in %s",
			 job->points / job->context->policy->weights[FW_FACTOR_FAIRSHARE],
			 job->account ?: "none");
}

static void describe_job_size(struct fw_string_buffer *buffer,
			      const struct fw_factor_description *job)
{
	const struct fw_priority_policy *policy = job->context->policy;
	uint32_t nodes = job->input->min_nodes;
	uint32_t cpus = fw_get_job_cpu_count(job->input);

	fw_append_format(buffer, "%u node%s, %u CPU%s", nodes, fw_get_plural_suffix(nodes), cpus,
			 fw_get_plural_suffix(cpus));
	if (policy->size_relative_to_time && job->input->time_limits.job < FW_INPUT_UNSET)
		fw_append_format(buffer, ", %u min", job->input->time_limits.job);
	fw_append_format(buffer, "; %s wins", policy->favor_small ? "small" : "large");
}

static void describe_tres(struct fw_string_buffer *buffer, const struct fw_factor_description *job)
{
	for (size_t i = 0; i < job->context->policy->tres_weight_count; i++)
		fw_append_format(buffer, "%s%s=%" PRIu64, i ? "," : "", job->tres_names[i],
				 job->input->tres[i].requested);
}

static void describe_site(struct fw_string_buffer *buffer,
			  [[maybe_unused]] const struct fw_factor_description *job)
{
	fw_append_format(buffer, "set by the site");
}

static void describe_nice(struct fw_string_buffer *buffer, const struct fw_factor_description *job)
{
	fw_append_format(buffer, "--nice=%.0f", 0.0 - job->points);
}

/* Rescore methods */

static enum fw_rescore_method select_age_method(const struct fw_policy_change *change,
						enum fw_factor_id id)
{
	return change->old_policy->weights[id] == change->new_policy->weights[id] &&
			       change->old_policy->max_age == change->new_policy->max_age
		       ? FW_RESCORE_KEEP
		       : FW_RESCORE_RECOMPUTE;
}

static enum fw_rescore_method select_fairshare_method(const struct fw_policy_change *change,
						      enum fw_factor_id id)
{
	return change->old_policy->weights[id] && !change->changes_fairshare ? FW_RESCORE_SCALE
									     : FW_RESCORE_RECOMPUTE;
}

static enum fw_rescore_method select_scaling_method(const struct fw_policy_change *change,
						    enum fw_factor_id id)
{
	return change->has_old_points && change->old_policy->weights[id] &&
			       change->old_policy->is_raw[id] == change->new_policy->is_raw[id]
		       ? FW_RESCORE_SCALE
		       : FW_RESCORE_RECOMPUTE;
}

static enum fw_rescore_method select_job_size_method(const struct fw_policy_change *change,
						     enum fw_factor_id id)
{
	if (select_scaling_method(change, id) == FW_RESCORE_RECOMPUTE ||
	    change->old_policy->size_relative_to_time != change->new_policy->size_relative_to_time)
		return FW_RESCORE_RECOMPUTE;
	return change->old_policy->favor_small == change->new_policy->favor_small
		       ? FW_RESCORE_SCALE
		       : FW_RESCORE_SCALE_COMPLEMENT;
}

static const struct fw_factor factors[] = {
	[FW_FACTOR_AGE] = {
		.name = "age",
		.log_key = "age",
		.display_order = 20,
		.sprio_column = FW_FACTOR_AGE,
		.inputs = FW_INPUT_ACCRUE_TIME,
		.compute_value = compute_age,
		.describe_input = describe_age,
		.select_rescore_method = select_age_method,
	},
	[FW_FACTOR_ASSOC] = {
		.name = "association",
		.log_key = "assoc",
		.display_order = 60,
		.sprio_column = FW_FACTOR_ASSOC,
		.inputs = FW_INPUT_ASSOC,
		.compute_value = compute_assoc,
		.describe_input = describe_assoc,
		.select_rescore_method = select_scaling_method,
	},
	[FW_FACTOR_FAIRSHARE] = {
		.name = "fair-share",
		.log_key = "fairshare",
		.display_order = 10,
		.sprio_column = FW_FACTOR_FAIRSHARE,
		.inputs = FW_INPUT_FAIRSHARE,
		.compute_value = compute_fairshare,
		.describe_input = describe_fairshare,
		.select_rescore_method = select_fairshare_method,
	},
	[FW_FACTOR_JOB_SIZE] = {
		.name = "job size",
		.log_key = "job_size",
		.display_order = 30,
		.sprio_column = FW_FACTOR_JOB_SIZE,
		.inputs = FW_INPUT_SIZE,
		.compute_value = compute_job_size,
		.describe_input = describe_job_size,
		.select_rescore_method = select_job_size_method,
	},
	[FW_FACTOR_PARTITION] = {
		.name = "partition",
		.log_key = "partition_factor",
		.display_order = 40,
		.sprio_column = FW_FACTOR_PARTITION,
		.inputs = FW_INPUT_PARTITION,
		.compute_value = compute_partition,
		.describe_input = describe_partition,
		.select_rescore_method = select_scaling_method,
	},
	[FW_FACTOR_QOS] = {
		.name = "QOS",
		.log_key = "qos_factor",
		.display_order = 50,
		.sprio_column = FW_FACTOR_QOS,
		.inputs = FW_INPUT_QOS,
		.compute_value = compute_qos,
		.describe_input = describe_qos,
	},
	[FW_FACTOR_TRES] = {
		.name = "TRES",
		.log_key = "tres",
		.weight_kind = FW_WEIGHT_PER_TRES,
		.display_order = 70,
		.sprio_column = FW_FACTOR_TRES,
		.inputs = FW_INPUT_TRES,
		.compute_value = compute_tres,
		.describe_input = describe_tres,
	},
	[FW_FACTOR_SITE] = {
		.name = "site",
		.log_key = "site",
		.weight_kind = FW_WEIGHT_NONE,
		.display_order = 80,
		.sprio_column = FW_FACTOR_SITE,
		.inputs = FW_INPUT_SITE_FACTOR,
		.compute_value = compute_site,
		.describe_input = describe_site,
	},
	[FW_FACTOR_NICE] = {
		.name = "nice",
		.log_key = "nice",
		.weight_kind = FW_WEIGHT_NONE,
		.is_subtracted = true,
		.display_order = 90,
		.sprio_column = FW_FACTOR_NICE,
		.inputs = FW_INPUT_NICE,
		.compute_value = compute_nice,
		.describe_input = describe_nice,
	},
};

static_assert(sizeof(factors) / sizeof(factors[0]) == FW_FACTOR_COUNT);

const struct fw_factor *fw_get_factor(enum fw_factor_id id)
{
	return &factors[id];
}

static size_t get_display_index(enum fw_factor_id id)
{
	size_t index = 0;

	for (enum fw_factor_id other = 0; other < FW_FACTOR_COUNT; other++)
		index += factors[other].display_order < factors[id].display_order ||
			 (factors[other].display_order == factors[id].display_order && other < id);
	return index;
}

enum fw_factor_id fw_get_displayed_factor(size_t index)
{
	enum fw_factor_id id = 0;

	while (id < FW_FACTOR_COUNT - 1 && get_display_index(id) != index)
		id++;
	return id;
}

bool fw_is_factor_enabled(const struct fw_priority_policy *policy, enum fw_factor_id id)
{
	if (factors[id].weight_kind == FW_WEIGHT_PER_TRES)
		return policy->tres_weight_count;
	return factors[id].weight_kind == FW_WEIGHT_NONE || policy->weights[id];
}

[[gnu::always_inline]] static inline double compute_points(const struct fw_scoring_context *context,
							   const struct fw_priority_input *input,
							   size_t id)
{
	double points = factors[id].compute_value(context, input);

	if (factors[id].weight_kind == FW_WEIGHT_SCALAR)
		points *= context->policy->weights[id];
	return factors[id].is_subtracted ? 0.0 - points : points;
}

double fw_compute_factor_points(const struct fw_scoring_context *context,
				const struct fw_priority_input *input, enum fw_factor_id id)
{
	return compute_points(context, input, id);
}

/*
 * A cycle calls fw_compute_points, fw_sum_priority and fw_merge_sprio_columns for each job, so they
 * resolve the table at compile time. GCC unrolls loops only after inlining; REPEAT_16 does so early
 * enough to inline the formulas.
 */
#define REPEAT_4(step, first) step(first) step((first) + 1) step((first) + 2) step((first) + 3)
#define REPEAT_16(step) REPEAT_4(step, 0) REPEAT_4(step, 4) REPEAT_4(step, 8) REPEAT_4(step, 12)
#define COMPUTE_POINTS(id) store_points(&points, context, input, id);

static_assert(FW_FACTOR_COUNT <= 16);

[[gnu::always_inline]] static inline void store_points(struct fw_factor_points *points,
						       const struct fw_scoring_context *context,
						       const struct fw_priority_input *input,
						       size_t id)
{
	if (id < FW_FACTOR_COUNT)
		points->values[id] = compute_points(context, input, id);
}

[[gnu::flatten]] struct fw_factor_points fw_compute_points(const struct fw_scoring_context *context,
							   const struct fw_priority_input *input)
{
	struct fw_factor_points points;

	REPEAT_16(COMPUTE_POINTS)
	return points;
}

uint32_t fw_sum_priority(const struct fw_factor_points *points)
{
	double sum = 0;

#pragma GCC unroll 32
	for (size_t id = 0; id < FW_FACTOR_COUNT; id++)
		sum += points->values[id];
	if (sum >= UINT32_MAX)
		return UINT32_MAX;
	return sum >= 1 ? (uint32_t)sum : 1;
}

void fw_merge_sprio_columns(struct fw_factor_points *points)
{
#pragma GCC unroll 32
	for (size_t id = 0; id < FW_FACTOR_COUNT; id++) {
		if (factors[id].sprio_column == id)
			continue;
		points->values[factors[id].sprio_column] += points->values[id];
		points->values[id] = 0;
	}
}

double fw_compute_tres_points(const struct fw_priority_policy *policy,
			      const struct fw_priority_input *input, size_t index)
{
	return weigh_tres(policy, &input->tres[index], policy->tres_weights[index]);
}
