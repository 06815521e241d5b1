#include "common/reservation/events.h"

#include "common/util/saturating_math.h"

static struct fw_event create_event(const char *rule, const char *unit, uint64_t requested,
				    uint64_t limit)
{
	return (struct fw_event){
		.rule = rule, .unit = unit, .requested = requested, .limit = limit
	};
}

static const char *get_failure_unit(enum fw_fit_failure failure)
{
	switch (failure) {
	case FW_INSUFFICIENT_NODE_GRES:
		return "GRES/node";
	case FW_INSUFFICIENT_WHOLE_NODES:
		return "cores/node";
	case FW_INSUFFICIENT_NODE_CPUS:
		return "CPUs/node";
	case FW_INSUFFICIENT_NODE_MEMORY:
	case FW_INSUFFICIENT_NODE_DISK:
		return "MiB/node";
	case FW_INSUFFICIENT_CPUS:
	case FW_INSUFFICIENT_MEMORY:
		return "CPUs";
	case FW_INSUFFICIENT_TASK_SLOTS:
		return "tasks";
	case FW_INSUFFICIENT_GRES:
	case FW_INSUFFICIENT_MEMORY_FOR_GPUS:
		return "GRES";
	default:
		return "nodes";
	}
}

static struct fw_event describe_evaluation(const struct fw_reservation_evaluation *evaluation)
{
	uint64_t minutes = (uint64_t)evaluation->run_seconds / 60;
	uint64_t nodes = fw_max(evaluation->request.min_nodes, 1);

	switch (evaluation->outcome) {
	case FW_OUTCOME_BLOCKED:
		return create_event("blocked", "minutes", minutes,
				    (uint64_t)evaluation->max_feasible_minutes);
	case FW_OUTCOME_INSUFFICIENT_LICENSES:
		return create_event("licenses", "licenses", evaluation->start.license.count,
				    evaluation->start.available_licenses);
	case FW_OUTCOME_PARTITION_TIME_LIMIT:
		return create_event("partition_time", "minutes", minutes,
				    evaluation->partition->max_minutes);
	case FW_OUTCOME_PARTITION_NODE_LIMIT:
		return create_event("partition_nodes", "nodes",
				    fw_max(nodes, evaluation->request.max_nodes),
				    evaluation->partition->max_nodes);
	case FW_OUTCOME_RESERVATION_NODE_COUNT:
		return create_event("reservation_size", "nodes",
				    nodes + evaluation->job->earlier_component_nodes,
				    evaluation->reservation->node_count);
	case FW_OUTCOME_FIT_FAILURE:
		return create_event("reservation_size", get_failure_unit(evaluation->fit.failure),
				    evaluation->fit.required, evaluation->fit.available);
	default:
		return (struct fw_event){ .rule = "reservation_time" };
	}
}

static struct fw_event describe_reject_reason(const struct fw_reservation_result *result)
{
	const struct fw_job *job = &result->job;

	switch (result->reject_reason) {
	case FW_REJECT_UNKNOWN_RESERVATION:
		return (struct fw_event){ .rule = "reservation_name" };
	case FW_REJECT_ACCESS_DENIED:
		return (struct fw_event){ .rule = "reservation_access" };
	case FW_REJECT_MAX_TIME:
		return create_event("MaxTime", "minutes",
				    job->minutes ? job->minutes : job->min_minutes,
				    result->rule.max_minutes);
	case FW_REJECT_MAX_NODES:
		return create_event("MaxNodes", "nodes", job->request.min_nodes,
				    result->rule.max_nodes);
	case FW_REJECT_QOS:
		return (struct fw_event){ .rule = "AllowQOS" };
	default:
		return describe_evaluation(&result->evaluation);
	}
}

struct fw_event fw_describe_reservation_result(const struct fw_reservation_result *result)
{
	struct fw_event event = describe_reject_reason(result);

	event.type = result->reject_reason ? FW_EVENT_VIOLATION : FW_EVENT_NOTICE;
	event.enforcement = result->rule.enforcement;
	if (result->reject_reason && event.enforcement.action != FW_ACTION_LOG)
		event.enforcement.action = result->is_refused ? FW_ACTION_REFUSE : FW_ACTION_WARN;
	event.reservation = result->reservation_name;
	event.partition =
		result->evaluation.partition ? result->evaluation.partition->name : nullptr;
	return event;
}

static struct fw_event describe_change(const struct fw_cluster *cluster, const char *rule,
				       struct fw_span reservation, const char *unit, uint64_t value)
{
	return (struct fw_event){ FW_EVENT_CHANGE,
				  fw_look_up_reservation_rule(cluster, reservation).enforcement,
				  rule,
				  .reservation = reservation,
				  .unit = unit,
				  .value = value };
}

size_t fw_list_reservation_changes(const struct fw_cluster *cluster,
				   const struct fw_reservation_changes *changes,
				   struct fw_event events[FW_MAX_RESERVATION_CHANGES])
{
	size_t count = 0;

	if (changes->minutes)
		events[count++] = describe_change(cluster, "MaxTime", changes->minutes_source,
						  "minutes", changes->minutes);
	if (changes->max_nodes)
		events[count++] = describe_change(cluster, "MaxNodes", changes->nodes_source,
						  "nodes", changes->max_nodes);
	if (changes->drops_prefer)
		events[count++] =
			describe_change(cluster, "drop_prefer", changes->prefer_source, nullptr, 0);
	return count;
}
