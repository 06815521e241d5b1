#include "common/memory/events.h"

#include "common/util/saturating_math.h"

static const struct {
	const char *unit;
	const char *default_key;
	const char *min_key;
	const char *max_key;
} scopes[] = {
	[FW_PER_NODE] = { "MiB/node", "DefMemPerNode", "MinMemPerNode", "MaxMemPerNode" },
	[FW_PER_CPU] = { "MiB/CPU", "DefMemPerCPU", "MinMemPerCPU", "MaxMemPerCPU" },
	[FW_PER_GPU] = { "MiB/GPU", "DefMemPerGPU", "MinMemPerGPU", "MaxMemPerGPU" },
};
static_assert(sizeof(scopes) / sizeof(*scopes) == FW_PER_COUNT);

static const char *get_rule_name(const struct fw_memory_evaluation *evaluation)
{
	switch (evaluation->reject_reason) {
	case FW_MEMORY_IS_MISSING:
		return "RequireMem";
	case FW_MEMORY_IS_ZERO:
		return "ZeroMem";
	case FW_MEMORY_IS_BELOW_RULE_MIN:
		return scopes[evaluation->limit.per].min_key;
	case FW_MEMORY_EXCEEDS_RULE_MAX:
	case FW_MEMORY_EXCEEDS_PARTITION_MAX:
		return scopes[evaluation->limit.per].max_key;
	case FW_MEMORY_IS_MISCOUNTED:
		return scopes[evaluation->partition->max_memory_per_node ? FW_PER_NODE : FW_PER_CPU]
			.max_key;
	default:
		return "node_memory";
	}
}

static struct fw_event describe_evaluation(const struct fw_memory_evaluation *evaluation)
{
	struct fw_event event = { .rule = get_rule_name(evaluation),
				  .partition = evaluation->partition->name,
				  .unit = scopes[evaluation->memory.per].unit,
				  .requested = evaluation->memory.amount };
	const struct fw_node_bounds *bounds = &evaluation->bounds;

	if (evaluation->reject_reason >= FW_MEMORY_IS_BELOW_RULE_MIN &&
	    evaluation->reject_reason <= FW_MEMORY_EXCEEDS_PARTITION_MAX) {
		event.unit = scopes[evaluation->limit.per].unit;
		event.requested = fw_get_max_node_memory(bounds, evaluation->memory) /
				  fw_max(bounds->max_counts[evaluation->limit.per], 1);
		event.limit = evaluation->limit.amount;
	} else if (evaluation->fit.failure == FW_INSUFFICIENT_NODE_MEMORY) {
		event.unit = scopes[FW_PER_NODE].unit;
		event.requested = evaluation->fit.required;
		event.limit = evaluation->fit.available;
	} else if (evaluation->reject_reason == FW_MEMORY_IS_MISSING) {
		event.requested = 0;
	}
	return event;
}

static struct fw_event describe_route(const struct fw_memory_decision *decision)
{
	return (struct fw_event){
		.rule = "RouteAbove",
		.unit = scopes[FW_PER_NODE].unit,
		.requested = fw_get_max_node_memory(&decision->best.bounds, decision->best.memory),
		.limit = decision->route_threshold,
		.new_partitions = decision->route_target->name,
	};
}

static struct fw_event describe_rejection(const struct fw_memory_decision *decision)
{
	bool is_per_node = decision->soft_limits.node.size >= decision->hard_limits.node.size;

	switch (decision->reject_reason) {
	case FW_MEMORY_REQUIRES_ROUTE:
		return describe_route(decision);
	case FW_SOFT_LIMIT_IS_TOO_HIGH:
		return (struct fw_event){ .rule = "soft_limit",
					  .unit = is_per_node ? scopes[FW_PER_NODE].unit
							      : "MiB/task",
					  .requested = is_per_node ? decision->soft_limits.node.size
								   : decision->soft_limits.task,
					  .limit = is_per_node ? decision->hard_limits.node.size
							       : decision->hard_limits.task };
	case FW_COMPONENTS_DO_NOT_FIT:
		return (struct fw_event){ .rule = "het_nodes",
					  .unit = "nodes",
					  .requested = decision->het_failure.required_nodes,
					  .limit = decision->het_failure.available_nodes };
	default:
		return describe_evaluation(&decision->best);
	}
}

static struct fw_event describe_default(const struct fw_memory_decision *decision)
{
	const struct fw_memory_default *selected = &decision->default_memory;
	const char *rule = selected->origin == FW_DEFAULT_FROM_SHARE
				   ? "default_share"
				   : scopes[selected->memory.per].default_key;

	return (struct fw_event){ .rule = decision->replaces_zero ? "ZeroMem" : rule,
				  .unit = scopes[selected->memory.per].unit,
				  .value = selected->memory.amount };
}

/* The event's rule is nullptr if the decision makes no such change. */
static struct fw_event describe_change(const struct fw_memory_job *job,
				       const struct fw_memory_decision *decision,
				       enum fw_memory_event_kind kind)
{
	struct fw_node_soft_limit soft = decision->soft_limits.node;
	struct fw_event event = {};

	if (kind == FW_MEMORY_EVENT_DEFAULT && decision->default_memory.is_written) {
		event = describe_default(decision);
	} else if (kind == FW_MEMORY_EVENT_ROUTE && decision->route_threshold) {
		event = describe_route(decision);
	} else if (kind == FW_MEMORY_EVENT_SPREAD && decision->tasks_per_node) {
		event = (struct fw_event){ .rule = "spread_tasks",
					   .unit = "tasks/node",
					   .value = decision->tasks_per_node };
	} else if (kind == FW_MEMORY_EVENT_DROPPED_PARTITION && decision->dropped.reject_reason) {
		event = describe_evaluation(&decision->dropped);
		event.new_partitions = decision->partitions;
	} else if (kind == FW_MEMORY_EVENT_DEFAULT_SOFT_LIMIT && !job->has_soft_limits &&
		   (soft.size || soft.percent)) {
		event = (struct fw_event){ .rule = "DefMemSoft",
					   .unit = soft.size ? scopes[FW_PER_NODE].unit : "percent",
					   .value = soft.size + soft.percent };
	}
	event.type = FW_EVENT_CHANGE;
	return event;
}

static bool is_same_change(const struct fw_event *a, const struct fw_event *b)
{
	return a->rule && a->value == b->value && a->unit == b->unit &&
	       fw_span_equals(fw_make_span(a->new_partitions), fw_make_span(b->new_partitions));
}

static struct fw_memory_event create_event(struct fw_event event, struct fw_enforcement enforcement,
					   enum fw_memory_event_kind kind,
					   const struct fw_memory_decision *decision)
{
	event.enforcement = enforcement;
	if (!event.partition && !event.new_partitions && decision->best.partition)
		event.partition = decision->best.partition->name;
	return (struct fw_memory_event){ event, kind, decision };
}

size_t fw_list_memory_events(const struct fw_memory_job *job, const struct fw_memory_result *result,
			     struct fw_memory_event events[FW_MAX_MEMORY_EVENTS])
{
	const struct fw_memory_decision *applied = &result->applied;
	const struct fw_memory_decision *rejecting = fw_get_rejecting_decision(result);
	struct fw_enforcement enforced = { FW_ACTION_REFUSE, applied->best.enforcement.message };
	size_t count = 0;

	if (rejecting)
		events[count++] =
			create_event(describe_rejection(rejecting),
				     rejecting == applied ? enforced : result->lenient_enforcement,
				     FW_MEMORY_EVENT_REJECTION, rejecting);
	if (rejecting == applied)
		return count;
	for (enum fw_memory_event_kind kind = FW_MEMORY_EVENT_DEFAULT;
	     kind < FW_MEMORY_EVENT_ADDED_CPUS; kind++) {
		struct fw_event change = describe_change(job, applied, kind);
		struct fw_event withheld = {};

		if (result->lenient_enforcement.action && !rejecting)
			withheld = describe_change(job, &result->hypothetical, kind);
		if (change.rule)
			events[count++] = create_event(change, enforced, kind, applied);
		if (withheld.rule && !is_same_change(&change, &withheld))
			events[count++] = create_event(withheld, result->lenient_enforcement, kind,
						       &result->hypothetical);
	}
	if (applied->with_added_cpus.has_added_cpus)
		events[count++] = create_event((struct fw_event){ .type = FW_EVENT_NOTICE },
					       applied->with_added_cpus.enforcement,
					       FW_MEMORY_EVENT_ADDED_CPUS, applied);
	return count;
}
