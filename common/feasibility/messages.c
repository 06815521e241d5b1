#include "common/feasibility/messages.h"

#include <inttypes.h>

#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

static constexpr uint32_t MAX_HOSTLIST_NODES = 256;
static constexpr size_t MAX_HOSTLIST_LENGTH = 120;

void fw_format_node_set(struct fw_string_buffer *buffer, const struct fw_node_table *table,
			struct fw_node_set nodes)
{
	uint32_t count = fw_count_node_set(nodes);
	FW_SCOPED_BUFFER struct fw_string_buffer hostlist = {};

	fw_append_format(buffer, "%u node%s", count, fw_get_plural_suffix(count));
	if (count && count <= MAX_HOSTLIST_NODES)
		table->format_hostlist(table, nodes, &hostlist);
	if (hostlist.length && hostlist.length <= MAX_HOSTLIST_LENGTH)
		fw_append_format(buffer, " (%s)", fw_get_string(&hostlist));
}

static void format_amount(struct fw_string_buffer *buffer, const struct fw_fit_result *fit,
			  uint64_t amount)
{
	fw_append_format(buffer, "%" PRIu64, amount);
	switch (fit->failure) {
	case FW_INSUFFICIENT_NODE_MEMORY:
		fw_append_format(buffer, "M of memory");
		break;
	case FW_INSUFFICIENT_NODE_DISK:
		fw_append_format(buffer, "M of temporary disk");
		break;
	case FW_INSUFFICIENT_NODE_GRES:
	case FW_INSUFFICIENT_GRES:
		fw_append_format(buffer, " %.*s", FW_QUOTE(fit->tres.name));
		if (fit->tres.type.length)
			fw_append_format(buffer, ":%.*s", FW_QUOTE(fit->tres.type));
		break;
	default:
		fw_append_format(buffer, " CPU%s", fw_get_plural_suffix(amount));
	}
}

static void format_node_requirement(struct fw_string_buffer *buffer,
				    const struct fw_fit_result *fit,
				    const struct fw_request *request)
{
	if (fit->failure == FW_MISSING_FEATURES)
		fw_append_format(buffer, "the features %.*s",
				 FW_QUOTE(fw_make_span(request->constraint)));
	else if (fit->failure == FW_INSUFFICIENT_WHOLE_NODES)
		fw_append_format(buffer, "all its cores");
	else
		format_amount(buffer, fit, fit->required);
}

static void format_node_failure(struct fw_string_buffer *buffer, const struct fw_fit_result *fit,
				const struct fw_request *request,
				const struct fw_available_resources *resources, const char *scope)
{
	const struct fw_node_table *table = resources->node_table;

	if (fit->is_required_node || !fit->eligible_count) {
		if (fit->is_required_node)
			fw_append_format(buffer, "does not have %s with ",
					 fw_get_node(table, fit->node_index).name);
		else
			fw_append_format(buffer, "has no node%s with ", scope);
		format_node_requirement(buffer, fit, request);
		if (fit->failure == FW_INSUFFICIENT_WHOLE_NODES)
			fw_append_format(buffer, ", only %" PRIu64 " of %" PRIu64, fit->available,
					 fit->required);
		else if (fit->available)
			fw_append_format(buffer, "; %s has %" PRIu64 "%s",
					 fit->is_required_node ? "it" : "the largest",
					 fit->available,
					 fit->failure >= FW_INSUFFICIENT_NODE_MEMORY ? "M" : "");
		return;
	}
	fw_append_format(buffer, "has %u node%s%s with ", fit->eligible_count,
			 fw_get_plural_suffix(fit->eligible_count), scope);
	format_node_requirement(buffer, fit, request);
	fw_append_format(buffer, "; this job needs %u", request->min_nodes);
}

static void format_total_failure(struct fw_string_buffer *buffer, const struct fw_fit_result *fit,
				 const struct fw_request *request,
				 const struct fw_available_resources *resources, const char *scope)
{
	if (fit->failure == FW_INSUFFICIENT_TASK_SLOTS) {
		fw_append_format(buffer, "has capacity for %" PRIu64 " such task%s", fit->available,
				 fw_get_plural_suffix(fit->available));
	} else if (fit->failure == FW_INSUFFICIENT_MEMORY_FOR_GPUS) {
		fw_append_format(buffer, "has memory for %" PRIu64 " GPU%s at %" PRIu64 "M each",
				 fit->available, fw_get_plural_suffix(fit->available),
				 request->memory_per_gpu);
	} else {
		fw_append_format(buffer, "has %s",
				 fit->failure == FW_INSUFFICIENT_MEMORY ? "memory for " : "");
		format_amount(buffer, fit, fit->available);
	}
	if (fit->failure == FW_INSUFFICIENT_MEMORY)
		fw_append_format(buffer, " at %" PRIu64 "M each", request->memory_per_cpu);
	fw_append_format(buffer, "%s", scope);
	if (request->max_nodes && request->max_nodes < fit->eligible_count)
		fw_append_format(buffer, " on %u node%s", request->max_nodes,
				 fw_get_plural_suffix(request->max_nodes));
	else if (fit->eligible_count < fw_count_node_set(resources->nodes))
		fw_append_format(buffer, " on the %u node%s that this job can use",
				 fit->eligible_count, fw_get_plural_suffix(fit->eligible_count));
	fw_append_format(buffer, "; this job needs %" PRIu64, fit->required);
}

void fw_format_fit_failure(struct fw_string_buffer *buffer, const struct fw_fit_result *fit,
			   const struct fw_request *request,
			   const struct fw_available_resources *resources, const char *scope,
			   bool is_update)
{
	const struct fw_node_table *table = resources->node_table;

	if (fit->failure >= FW_INSUFFICIENT_CPUS) {
		format_total_failure(buffer, fit, request, resources, scope);
		return;
	}
	if (fit->failure >= FW_MISSING_FEATURES) {
		format_node_failure(buffer, fit, request, resources, scope);
		return;
	}
	if (fit->failure == FW_INSUFFICIENT_FEATURE_COUNT) {
		fw_append_format(buffer,
				 "has %" PRIu64 " node%s%s with %.*s; this job needs %" PRIu64,
				 fit->available, fw_get_plural_suffix(fit->available), scope,
				 FW_QUOTE(fit->tres.name), fit->required);
		return;
	}
	fw_append_format(buffer, "has ");
	fw_format_node_set(buffer, table, resources->nodes);
	fw_append_format(buffer, "%s; ", scope);
	if (fit->failure == FW_MISSING_REQUIRED_NODE)
		fw_append_format(buffer, "this job asks for %s",
				 fw_get_node(table, fit->node_index).name);
	else if (fit->failure == FW_TOO_MANY_EXCLUDED_NODES)
		fw_append_format(buffer, "%s leaves %" PRIu64 ", and this job needs %" PRIu64,
				 fw_get_option_name(fw_count_node_set(request->required_nodes)
							    ? FW_OPTION_NODELIST
							    : FW_OPTION_EXCLUDE,
						    is_update),
				 fit->available, fit->required);
	else
		fw_append_format(buffer, "this job needs %" PRIu64, fit->required);
}

static struct fw_suggestion suggest_for_node_failure(const struct fw_fit_result *fit,
						     const struct fw_request *request)
{
	uint64_t task_cpus = fw_max(request->cpus_per_task, 1);

	if (fit->failure == FW_INSUFFICIENT_NODE_CPUS && task_cpus > fit->available)
		return (struct fw_suggestion){ FW_OPTION_CPUS_PER_TASK, .number = fit->available };
	if (fit->failure == FW_INSUFFICIENT_NODE_CPUS &&
	    request->tasks_per_node * task_cpus > fit->available)
		return (struct fw_suggestion){ FW_OPTION_TASKS_PER_NODE,
					       .number = fit->available / task_cpus };
	if (fit->failure == FW_INSUFFICIENT_NODE_MEMORY && request->memory_per_node)
		return (struct fw_suggestion){ FW_OPTION_MEMORY_PER_NODE,
					       .number = fit->available };
	/* A second kind of memory option would conflict with the job's own. */
	if (fit->failure == FW_INSUFFICIENT_NODE_MEMORY) {
		uint64_t amount = fw_max(request->memory_per_cpu, request->memory_per_gpu);

		return (struct fw_suggestion){
			request->memory_per_cpu ? FW_OPTION_MEMORY_PER_CPU
						: FW_OPTION_MEMORY_PER_GPU,
			.number = fit->available / fw_divide_up(fit->required, fw_max(amount, 1))
		};
	}
	if (fit->failure == FW_INSUFFICIENT_NODE_DISK)
		return (struct fw_suggestion){ FW_OPTION_TMP_DISK, .number = fit->available };
	return (struct fw_suggestion){ FW_OPTION_GRES, fit->available, .form = FW_LIMIT_PER_NODE };
}

static struct fw_suggestion suggest_for_total_failure(const struct fw_fit_result *fit,
						      const struct fw_request *request)
{
	uint64_t tasks = fit->available;

	if (fit->failure != FW_INSUFFICIENT_TASK_SLOTS)
		tasks /= fw_max(request->cpus_per_task, 1);
	if (request->max_nodes && request->max_nodes < fit->eligible_count)
		return (struct fw_suggestion){ FW_OPTION_NODES, .form = FW_RAISE_VALUE };
	if (fit->failure >= FW_INSUFFICIENT_GRES || !tasks)
		return (struct fw_suggestion){ FW_OPTION_GRES, fit->available,
					       .form = FW_LIMIT_TOTAL };
	return (struct fw_suggestion){ FW_OPTION_TASKS, .number = tasks };
}

struct fw_suggestion fw_suggest_for_fit_failure(const struct fw_fit_result *fit,
						const struct fw_request *request)
{
	enum fw_fit_failure failure = fit->failure;

	if (fit->is_required_node ||
	    (failure == FW_TOO_MANY_EXCLUDED_NODES && fw_count_node_set(request->required_nodes)))
		return (struct fw_suggestion){ FW_OPTION_NODELIST, .form = FW_CHANGE_VALUE };
	if (failure == FW_TOO_MANY_EXCLUDED_NODES)
		return (struct fw_suggestion){ FW_OPTION_EXCLUDE, .form = FW_CHANGE_VALUE };
	if (failure == FW_INSUFFICIENT_NODES && fit->available)
		return (struct fw_suggestion){ FW_OPTION_NODES, .number = fit->available };
	if (failure != FW_INSUFFICIENT_FEATURE_COUNT && failure < FW_INSUFFICIENT_CPUS &&
	    fit->eligible_count)
		return (struct fw_suggestion){ FW_OPTION_NODES, .number = fit->eligible_count };
	if (failure == FW_MISSING_FEATURES || failure == FW_INSUFFICIENT_FEATURE_COUNT)
		return (struct fw_suggestion){ FW_OPTION_CONSTRAINT, .form = FW_CHANGE_VALUE };
	if (failure == FW_INSUFFICIENT_WHOLE_NODES)
		return (struct fw_suggestion){ FW_OPTION_EXCLUSIVE, .form = FW_OMIT_OPTION };
	if (!fit->available)
		return (struct fw_suggestion){};
	return (failure >= FW_INSUFFICIENT_CPUS ? suggest_for_total_failure
						: suggest_for_node_failure)(fit, request);
}
