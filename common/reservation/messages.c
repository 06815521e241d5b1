#include "common/reservation/messages.h"

#include <inttypes.h>

#include "common/feasibility/messages.h"
#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

static void format_fit_failure(const struct fw_reservation_evaluation *evaluation,
			       struct fw_string_buffer *buffer)
{
	const struct fw_reservation *reservation = evaluation->reservation;
	uint32_t available_count = fw_count_node_set(evaluation->resources.nodes);
	FW_SCOPED_BUFFER struct fw_string_buffer scope = {};

	if (!fw_are_jobs_confined(reservation))
		fw_append_format(buffer, "can use partition %s, which ",
				 evaluation->partition->name);
	else if (available_count < fw_count_node_set(reservation->nodes))
		fw_append_format(&scope, " in partition %s", evaluation->partition->name);
	if (scope.length && !available_count) {
		fw_append_format(buffer, "has ");
		fw_format_node_set(buffer, evaluation->resources.node_table, reservation->nodes);
		fw_append_format(buffer, ", none%s", fw_get_string(&scope));
	} else {
		fw_format_fit_failure(buffer, &evaluation->fit, &evaluation->request,
				      &evaluation->resources, fw_get_string(&scope),
				      evaluation->job->is_update);
	}
	if (fw_is_failure_from_added_cpus(evaluation))
		fw_append_format(buffer, ". MaxMemPerCPU=%" PRIu64 " adds CPUs to match its memory",
				 evaluation->partition->max_memory_per_cpu);
}

static void format_partition_limit(const struct fw_reservation_evaluation *evaluation,
				   struct fw_string_buffer *buffer)
{
	const struct fw_partition *partition = evaluation->partition;

	fw_append_format(buffer, "does not lift the limits of partition %s, which allows ",
			 partition->name);
	if (evaluation->outcome == FW_OUTCOME_PARTITION_NODE_LIMIT) {
		fw_append_format(
			buffer, "%u node%s; this job asks for %" PRIu64, partition->max_nodes,
			fw_get_plural_suffix(partition->max_nodes),
			fw_max(evaluation->request.min_nodes, evaluation->request.max_nodes));
	} else {
		fw_append_format(buffer, "%s; this job needs %s",
				 fw_format_duration((time_t)partition->max_minutes * 60).chars,
				 fw_format_duration(evaluation->run_seconds).chars);
	}
}

static void format_node_count_failure(const struct fw_reservation_evaluation *evaluation,
				      struct fw_string_buffer *buffer)
{
	uint32_t count = evaluation->reservation->node_count;
	uint64_t required =
		fw_max(evaluation->request.min_nodes, 1) + evaluation->job->earlier_component_nodes;

	fw_append_format(buffer, "has %u node%s; ", count, fw_get_plural_suffix(count));
	fw_append_format(buffer, "%s %" PRIu64,
			 evaluation->job->earlier_component_nodes
				 ? "the components of this job cannot share nodes, and need"
				 : "this job needs",
			 required);
}

static void format_missed_window(const struct fw_reservation_evaluation *evaluation,
				 struct fw_string_buffer *buffer)
{
	const struct fw_schedule *window = &evaluation->window;
	const struct fw_job *job = evaluation->job;

	if (evaluation->outcome == FW_OUTCOME_DEADLINE_MISSED) {
		fw_append_format(buffer, "starts at %s, too late to finish by the deadline of %s",
				 fw_format_timestamp(window->start).chars,
				 fw_format_timestamp(job->deadline).chars);
	} else if (window->end <= evaluation->cluster->now) {
		fw_append_format(buffer, "ended at %s", fw_format_timestamp(window->end).chars);
	} else {
		fw_append_format(buffer, "ends at %s; this job may not begin until %s",
				 fw_format_timestamp(window->end).chars,
				 fw_format_timestamp(job->begin).chars);
	}
}

static void format_kill_time(const struct fw_reservation_evaluation *evaluation,
			     struct fw_string_buffer *buffer)
{
	time_t kill_time = fw_get_kill_time(evaluation->cluster, evaluation->window.end);
	time_t remaining_seconds = kill_time - evaluation->start.time;

	fw_append_format(buffer, "ends at %s, so this job %s be killed ",
			 fw_format_timestamp(evaluation->window.end).chars,
			 fw_get_schedule_period(&evaluation->window) ? "can" : "will");
	if (kill_time == evaluation->window.end)
		fw_append_format(buffer, "then");
	else
		fw_append_format(buffer, "at %s", fw_format_timestamp(kill_time).chars);
	fw_append_format(buffer, ", after at most %s of its %s",
			 fw_format_duration(remaining_seconds).chars,
			 fw_format_duration(evaluation->run_seconds).chars);
}

static void format_blocker_window(const struct fw_start_result *start,
				  struct fw_string_buffer *buffer)
{
	const struct fw_schedule *window = &start->blocker_window;

	fw_append_format(buffer, "%s%s \"%s\"", fw_get_recurrence_prefix(window),
			 start->blocker->maint ? "maintenance" : "reservation",
			 start->blocker->name);
	if (window->recurrence == FW_TIME_FLOAT)
		fw_append_format(buffer, " (always %s ahead)",
				 fw_format_duration(window->float_offset).chars);
	else
		fw_append_format(buffer, " (%s to %s)", fw_format_timestamp(window->start).chars,
				 fw_format_timestamp(window->end).chars);
}

static void format_conflict(const struct fw_reservation_evaluation *evaluation,
			    struct fw_string_buffer *buffer)
{
	const struct fw_start_result *start = &evaluation->start;
	const struct fw_job *job = evaluation->job;

	format_blocker_window(start, buffer);
	if (start->license.name.length)
		fw_append_format(buffer,
				 " leaves %" PRIu64 " of the %" PRIu64
				 " %.*s licenses that this job needs",
				 start->available_licenses, start->license.count,
				 FW_QUOTE(start->license.name));
	else
		fw_append_format(buffer, " takes nodes that this job needs for %s%s",
				 fw_format_duration(evaluation->run_seconds).chars,
				 job->minutes || job->min_minutes ? ""
								  : ", its default time limit");

	if (evaluation->outcome == FW_OUTCOME_DELAYED)
		fw_append_format(buffer, ", so it cannot start before %s",
				 fw_format_timestamp(start->time).chars);
	else if (job->deadline)
		fw_append_format(buffer, ", so it cannot finish by its deadline of %s",
				 fw_format_timestamp(job->deadline).chars);
	else if (evaluation->reservation)
		fw_append_format(buffer, ", so it can never start in reservation \"%s\"",
				 evaluation->reservation->name);
	else
		fw_append_format(buffer, ", and no gap is that long");
}

static void format_reservation_outcome(const struct fw_reservation_evaluation *evaluation,
				       struct fw_string_buffer *buffer)
{
	const struct fw_start_result *start = &evaluation->start;

	fw_append_format(buffer, "reservation \"%s\" ", evaluation->reservation->name);
	switch (evaluation->outcome) {
	case FW_OUTCOME_NODES_DOWN:
		fw_append_format(
			buffer,
			"has nodes that are down or drained, and this job stays pending until they "
			"return to service");
		break;
	case FW_OUTCOME_KILLED_AT_END:
		format_kill_time(evaluation, buffer);
		break;
	case FW_OUTCOME_INSUFFICIENT_LICENSES:
		fw_append_format(buffer,
				 "is limited to the cluster's %" PRIu64
				 " %.*s licenses; this job needs %" PRIu64,
				 start->available_licenses, FW_QUOTE(start->license.name),
				 start->license.count);
		break;
	case FW_OUTCOME_PARTITION_TIME_LIMIT:
	case FW_OUTCOME_PARTITION_NODE_LIMIT:
		format_partition_limit(evaluation, buffer);
		break;
	case FW_OUTCOME_RESERVATION_NODE_COUNT:
		format_node_count_failure(evaluation, buffer);
		break;
	case FW_OUTCOME_FIT_FAILURE:
		format_fit_failure(evaluation, buffer);
		break;
	default:
		format_missed_window(evaluation, buffer);
	}
}

static bool is_conflict_outcome(const struct fw_reservation_evaluation *evaluation)
{
	return evaluation->outcome == FW_OUTCOME_DELAYED ||
	       evaluation->outcome == FW_OUTCOME_BLOCKED;
}

static bool is_node_outcome(enum fw_reservation_outcome outcome)
{
	return outcome == FW_OUTCOME_NODES_DOWN || outcome == FW_OUTCOME_FIT_FAILURE ||
	       outcome == FW_OUTCOME_PARTITION_TIME_LIMIT ||
	       outcome == FW_OUTCOME_PARTITION_NODE_LIMIT;
}

static bool is_cause_private(const struct fw_reservation_evaluation *evaluation,
			     const struct fw_requester *requester)
{
	const struct fw_cluster *cluster = evaluation->cluster;

	if (requester->hides_nodes && is_node_outcome(evaluation->outcome))
		return true;
	if (evaluation->reservation &&
	    !fw_is_reservation_visible(cluster, requester, evaluation->reservation))
		return true;
	/* The start time depends on every conflicting reservation, not only on the blocker. */
	for (size_t i = 0; requester->hides_reservations && evaluation->start.blocker &&
			   i < cluster->reservation_count;
	     i++)
		if (!fw_charge_deadline(cluster->deadline, cluster->nodes.size / 50) ||
		    (fw_have_common_node(evaluation->resources.nodes,
					 cluster->reservations[i].nodes) &&
		     !fw_is_reservation_visible(cluster, requester, &cluster->reservations[i])))
			return true;
	return evaluation->start.blocker &&
	       !fw_is_reservation_visible(cluster, requester, evaluation->start.blocker);
}

static void format_rule_violation(const struct fw_reservation_result *result,
				  struct fw_string_buffer *buffer)
{
	const struct fw_reservation_rule *rule = &result->rule;
	const struct fw_job *job = &result->job;
	uint32_t minutes = job->minutes ? job->minutes : job->min_minutes;

	fw_append_format(buffer, "reservation \"%.*s\" allows a job ",
			 FW_QUOTE(result->reservation_name));
	if (result->reject_reason == FW_REJECT_MAX_TIME)
		fw_append_format(buffer, "%s; this job asks for %s",
				 fw_format_duration((time_t)rule->max_minutes * 60).chars,
				 minutes == FW_UNLIMITED
					 ? "no limit"
					 : fw_format_duration((time_t)minutes * 60).chars);
	else if (result->reject_reason == FW_REJECT_MAX_NODES)
		fw_append_format(buffer, "%u node%s; this job needs %u", rule->max_nodes,
				 fw_get_plural_suffix(rule->max_nodes), job->request.min_nodes);
	else
		fw_append_format(buffer, "the QOS %.200s; this job has %.*s", rule->qos,
				 FW_QUOTE(result->forbidden_qos));
}

bool fw_is_name_unknown(const struct fw_cluster *cluster, const struct fw_requester *requester,
			const struct fw_reservation_result *result)
{
	return result->reject_reason == FW_REJECT_UNKNOWN_RESERVATION ||
	       (result->reject_reason == FW_REJECT_ACCESS_DENIED &&
		!fw_is_reservation_visible(cluster, requester,
					   fw_find_reservation(cluster, result->reservation_name)));
}

static bool is_result_from_evaluation(const struct fw_reservation_result *result)
{
	return result->reject_reason == FW_REJECT_INFEASIBLE || !result->reject_reason;
}

void fw_format_reservation_cause(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
				 const struct fw_requester *requester,
				 const struct fw_reservation_result *result)
{
	const struct fw_reservation_evaluation *evaluation = &result->evaluation;

	if (fw_is_name_unknown(cluster, requester, result))
		fw_append_format(buffer, "there is no reservation \"%.*s\"%s",
				 FW_QUOTE(result->reservation_name),
				 requester->hides_reservations ? " that you may use" : "");
	else if (result->reject_reason == FW_REJECT_ACCESS_DENIED)
		fw_format_access_denial(buffer, cluster,
					fw_find_reservation(cluster, result->reservation_name),
					result->job.owner);
	else if (!is_result_from_evaluation(result))
		format_rule_violation(result, buffer);
	else if (evaluation->outcome)
		(is_conflict_outcome(evaluation) ? format_conflict
						 : format_reservation_outcome)(evaluation, buffer);
}

static void format_options(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
			   const struct fw_reservation_result *result,
			   const struct fw_reservation_advice *advice)
{
	bool is_update = result->job.is_update;

	fw_append_format(buffer, " ");
	if (advice->partitions.count) {
		fw_append_format(buffer, "Use ");
		fw_format_suggested_partitions(buffer, &advice->partitions, is_update);
	} else if (result->evaluation.outcome == FW_OUTCOME_KILLED_AT_END) {
		fw_format_option(buffer, cluster, advice->options, is_update);
		fw_append_format(buffer, " would fit");
	} else {
		fw_format_suggestion(buffer, cluster, advice->options, is_update);
	}
	for (size_t i = 1; i < advice->option_count; i++) {
		fw_append_format(buffer, " ");
		fw_format_option(buffer, cluster, &advice->options[i], is_update);
	}
	if (advice->option_count == 1 && advice->options->option == FW_OPTION_DEADLINE)
		fw_append_format(buffer, " or later");
	if (result->evaluation.outcome == FW_OUTCOME_DELAYED)
		fw_append_format(buffer, " to start sooner");
}

static void format_advice(struct fw_string_buffer *buffer, const struct fw_cluster *cluster,
			  const struct fw_reservation_result *result,
			  const struct fw_reservation_advice *advice)
{
	if (advice->nearest_name)
		fw_append_format(buffer, " The nearest name that you may use is \"%s\".",
				 advice->nearest_name);
	if (advice->option_count || advice->partitions.count) {
		format_options(buffer, cluster, result, advice);
		fw_append_format(buffer, "%s.",
				 advice->can_omit_reservation ? ", or submit without --reservation"
							      : "");
	} else if (advice->can_omit_reservation) {
		fw_append_format(buffer, " Submit without --reservation.");
	}
}

void fw_format_reservation_message(struct fw_string_buffer *buffer,
				   const struct fw_cluster *cluster,
				   const struct fw_requester *requester,
				   const struct fw_reservation_result *result,
				   const struct fw_reservation_advice *advice)
{
	const struct fw_reservation_evaluation *evaluation = &result->evaluation;

	if (!is_result_from_evaluation(result) || !is_cause_private(evaluation, requester)) {
		fw_format_reservation_cause(buffer, cluster, requester, result);
		fw_append_format(buffer, ".");
		format_advice(buffer, cluster, result, advice);
	} else if (result->reject_reason) {
		fw_append_format(
			buffer,
			"this job can never start%s, for a reason that the site keeps private. Ask "
			"for less",
			evaluation->reservation ? " in its reservation" : "");
		if (is_conflict_outcome(evaluation))
			fw_append_format(buffer, " %s",
					 fw_get_option_name(FW_OPTION_TIME, result->job.is_update));
		fw_append_format(buffer, "%s.",
				 advice->can_omit_reservation ? ", or submit without --reservation"
							      : "");
	}
}
