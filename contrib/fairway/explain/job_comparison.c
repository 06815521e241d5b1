#include "contrib/fairway/explain/job_comparison.h"

#include <math.h>

#include "common/priority/fairshare/fairshare_analysis.h"
#include "common/util/value_format.h"
#include "contrib/fairway/explain/factors.h"

void append_ineligible_reason(struct fw_string_buffer *message, const job_info_t *job)
{
	if (!IS_JOB_PENDING(job))
		fw_append_format(message, "is not pending: it is %s",
				 job_state_string(job->job_state));
	else if (!job->priority && job->state_reason == WAIT_HELD_USER)
		fw_append_format(message, "is held by its user, until scontrol release %u",
				 job->job_id);
	else if (!job->priority && job->state_reason == WAIT_HELD && !job->state_desc)
		fw_append_format(message, "is held by an admin");
	else if (!job->priority)
		fw_append_format(message, "is held (%.200s)",
				 job->state_desc ?: get_job_reason_name(job->state_reason));
	else if (job->state_reason == WAIT_ARRAY_TASK_LIMIT)
		fw_append_format(message, "waits for its array, which may run %u at once",
				 job->array_max_tasks);
	else if (job->dependency)
		fw_append_format(message, "waits for its dependency, %.200s", job->dependency);
	else if (job->eligible_time)
		fw_append_format(message, "may not begin until %s",
				 fw_format_timestamp(job->eligible_time).chars);
	else
		fw_append_format(message, "is not eligible yet");
}

static void append_service_ratio(struct fw_string_buffer *message,
				 const struct assoc_info *assoc_info, uint32_t node)
{
	enum fw_fairshare_algorithm algorithm = assoc_info->settings.algorithm;

	fw_append_format(message, "%s (%s %.3g)", format_assoc_name(assoc_info, node).data,
			 algorithm == FW_FAIR_TREE ? "LevelFS" : "shares over usage",
			 fw_get_service_ratio(&assoc_info->tree.nodes[node], algorithm));
}

/* accounts has only the users of the jobs on the command line, and may lack that of the job ahead.
 */
static const struct assoc_info *load_both_users(const struct job_comparison *comparison,
						const struct assoc_info *assoc_info)
{
	struct assoc_info *reloaded;
	list_t *users;

	if (assoc_info->tree.root == FW_NO_NODE ||
	    find_assoc_node(assoc_info, comparison->ahead->job->assoc_id) != FW_NO_NODE)
		return assoc_info;
	reloaded = xmalloc(sizeof(*reloaded));
	users = list_create(nullptr);
	list_append(users, xstrdup(compat_get_user_name(GET_JOB_USER(comparison->ahead->job))));
	list_append(users, xstrdup(compat_get_user_name(GET_JOB_USER(comparison->behind->job))));
	load_assoc_info(reloaded, users);
	return reloaded;
}

static void append_common_ancestor(struct fw_string_buffer *message,
				   struct job_comparison *comparison,
				   const struct assoc_info *assoc_info)
{
	const struct fw_share_tree *tree = &assoc_info->tree;
	const struct queue_entry *const entries[] = { comparison->ahead, comparison->behind };
	uint32_t *paths[2];
	uint32_t lengths[2];
	uint32_t level;

	for (int i = 0; i < 2; i++) {
		paths[i] = xcalloc(tree->count + 1, sizeof(uint32_t));
		lengths[i] = fw_get_share_path(
			tree, find_assoc_node(assoc_info, entries[i]->job->assoc_id), paths[i]);
	}
	level = fw_find_diverging_level(tree, assoc_info->settings.algorithm,
					(const uint32_t **)paths, lengths);
	if (level == MIN(lengths[0], lengths[1])) {
		fw_append_format(message, "; %s",
				 tree->root == FW_NO_NODE ? "PrivateData hides the account tree"
							  : "the account tree now has them tied");
	} else {
		comparison->common_ancestor =
			assoc_info->records[level ? paths[0][level - 1] : tree->root]->acct;
		fw_append_format(message, ": their common ancestor is %.64s, under which ",
				 comparison->common_ancestor);
		append_service_ratio(message, assoc_info, paths[0][level]);
		fw_append_format(message, " is compared with ");
		append_service_ratio(message, assoc_info, paths[1][level]);
	}
	xfree(paths[0]);
	xfree(paths[1]);
}

/* Returns the factor in which ahead exceeds behind most, and sets *margin to the difference. */
static enum fw_factor_id find_main_factor(const struct fw_factor_points *ahead,
					  const struct fw_factor_points *behind, double *margin)
{
	enum fw_factor_id main_factor = 0;

	*margin = -INFINITY;
	for (size_t i = 0; i < FW_FACTOR_COUNT; i++) {
		enum fw_factor_id id = fw_get_displayed_factor(i);

		if (ahead->values[id] - behind->values[id] > *margin) {
			*margin = ahead->values[id] - behind->values[id];
			main_factor = id;
		}
	}
	return main_factor;
}

static void append_main_factor(struct fw_string_buffer *message, struct job_comparison *comparison,
			       const struct factor_breakdown *ahead,
			       const struct factor_breakdown *behind)
{
	double margin;
	enum fw_factor_id id = find_main_factor(&ahead->points, &behind->points, &margin);
	const struct fw_factor *factor = fw_get_factor(id);

	if (margin <= 0) {
		fw_append_format(message, ", which its current factors do not account for");
		return;
	}
	comparison->main_factor = factor->name;
	fw_append_format(message, ", chiefly from %s (%+.0f)", factor->name, margin);
	if (factor->inputs & FW_INPUT_FAIRSHARE) {
		append_common_ancestor(
			message, comparison,
			load_both_users(comparison, ahead->reader.queue->assoc_info));
	} else if (factor->inputs != FW_INPUT_SITE_FACTOR) {
		fw_append_format(message, ": ");
		append_factor_input(message, ahead, id);
		fw_append_format(message, ", against ");
		append_factor_input(message, behind, id);
	}
}

static void append_priorities(struct fw_string_buffer *message, struct job_comparison *comparison,
			      const struct pending_queue *queue)
{
	const struct queue_entry *ahead = comparison->ahead;
	const struct queue_entry *behind = comparison->behind;
	struct factor_breakdown breakdowns[2];

	fw_append_format(message, "its priority is %u against %u", ahead->sort_key.priority,
			 behind->sort_key.priority);
	if (ahead->has_fixed_priority || behind->has_fixed_priority) {
		fw_append_format(
			message, ", and an admin set that of job %s",
			format_job_id((ahead->has_fixed_priority ? ahead : behind)->job).chars);
	} else if (ahead->sprio_row && behind->sprio_row) {
		init_factor_breakdown(&breakdowns[0], queue, ahead);
		init_factor_breakdown(&breakdowns[1], queue, behind);
		append_main_factor(message, comparison, &breakdowns[0], &breakdowns[1]);
		free_factor_breakdown(&breakdowns[0]);
		free_factor_breakdown(&breakdowns[1]);
	}
}

static void append_criterion(struct fw_string_buffer *message, struct job_comparison *comparison,
			     const struct pending_queue *queue, enum fw_sort_criterion criterion)
{
	const struct queue_entry *ahead = comparison->ahead;
	const struct queue_entry *behind = comparison->behind;

	if (criterion == FW_BY_PREEMPTION && !xstrcmp(slurm_conf.preempt_type, "preempt/qos"))
		fw_append_format(
			message,
			"its QOS %.64s may preempt jobs of %.64s, which counts before priority",
			ahead->qos->name, behind->qos->name);
	else if (criterion == FW_BY_PREEMPTION)
		fw_append_format(
			message,
			"its partition %.64s may preempt jobs of %.64s, which counts before "
			"priority",
			ahead->partition_name, behind->partition_name);
	else if (criterion == FW_BY_RESERVATION)
		fw_append_format(message,
				 "it has the reservation %.64s, which counts before priority",
				 ahead->job->resv_name);
	else if (criterion == FW_BY_TIER)
		fw_append_format(
			message,
			"its partition %.64s has PriorityTier %u against %u, which counts before "
			"priority",
			ahead->partition_name, ahead->sort_key.tier, behind->sort_key.tier);
	else if (criterion == FW_BY_PRIORITY)
		append_priorities(message, comparison, queue);
	else if (criterion == FW_BY_SUBMIT_TIME)
		fw_append_format(
			message, "their priorities are equal and it was submitted %s earlier",
			fw_format_approximate_duration((double)(behind->sort_key.submit_time -
								ahead->sort_key.submit_time))
				.chars);
	else
		fw_append_format(message,
				 "their priorities and submit times are equal and its id is lower");
}

struct job_comparison compare_jobs(struct fw_string_buffer *message,
				   const struct pending_queue *queue,
				   const struct queue_entry *first,
				   const struct queue_entry *second)
{
	static const char *const keywords[] = {
		[FW_BY_PREEMPTION] = "preemption",
		[FW_BY_RESERVATION] = "reservation",
		[FW_BY_TIER] = "tier",
		[FW_BY_PRIORITY] = "priority",
		[FW_BY_SUBMIT_TIME] = "submit_time",
		[FW_BY_JOB_ID] = "job_id",
	};
	struct fw_queue_order order = compare_entries(first, second);
	struct job_comparison comparison = { .ahead = order.sign > 0 ? second : first,
					     .behind = order.sign > 0 ? first : second,
					     .decided_by = keywords[order.criterion] };

	static_assert(ARRAY_SIZE(keywords) == FW_BY_JOB_ID + 1);
	fw_append_format(message, "Job %s is ahead of job %s because ",
			 format_job_id(comparison.ahead->job).chars,
			 format_job_id(comparison.behind->job).chars);
	append_criterion(message, &comparison, queue, order.criterion);
	fw_append_format(message, ".");
	return comparison;
}
