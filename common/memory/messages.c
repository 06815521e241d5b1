#include "common/memory/messages.h"

#include <inttypes.h>

#include "common/feasibility/messages.h"
#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

static const char *const scope_names[] = { "node", "CPU", "GPU" };
static_assert(sizeof(scope_names) / sizeof(*scope_names) == FW_PER_COUNT);

struct writer {
	struct fw_string_buffer *buffer;
	const struct fw_cluster *cluster;
	const struct fw_memory_job *job;
	const struct fw_memory_decision *decision;
	bool hides_nodes;
	bool is_withheld;
	bool has_alternative; /* in a sentence of the form "Use A, or B." */
};

/* Appends "partition main", with a capital at the start of a sentence. */
static void format_partition(const struct writer *writer, const struct fw_partition *partition,
			     bool is_capitalized)
{
	const char *names = writer->job->job.partitions;
	bool is_known = names ? fw_list_contains(names, fw_make_span(partition->name))
			      : partition->is_default;

	if (writer->hides_nodes && !is_known)
		fw_append_format(writer->buffer, "%cts partition", is_capitalized ? 'I' : 'i');
	else
		fw_append_format(writer->buffer, "%cartition %s", is_capitalized ? 'P' : 'p',
				 partition->name);
}

/* Appends "This job asks for 16G (16384M) per node". */
static void format_request(const struct writer *writer, struct fw_memory memory)
{
	struct fw_string_buffer *buffer = writer->buffer;

	if (writer->decision->has_default && writer->hides_nodes) {
		fw_append_sentence(buffer, "This job gets the default memory");
		return;
	}
	fw_append_sentence(buffer, "This job%s ",
			   writer->decision->has_default ? "'s default is" : " asks for");
	if (!memory.amount) {
		fw_append_format(buffer, "all the memory of its nodes");
		return;
	}
	fw_append_format(buffer, "%s", fw_format_mib(memory.amount).chars);
	if (memory.amount % 1024 == 0)
		fw_append_format(buffer, " (%" PRIu64 "M)", memory.amount);
	fw_append_format(buffer, " per %s", scope_names[memory.per]);
}

static void format_limit(const struct writer *writer, const struct fw_memory_evaluation *evaluation)
{
	bool is_minimum = evaluation->reject_reason == FW_MEMORY_IS_BELOW_RULE_MIN;
	struct fw_memory limit = evaluation->limit;
	struct fw_string_buffer *buffer = writer->buffer;

	format_request(writer, evaluation->memory);
	if (writer->hides_nodes) {
		fw_append_format(buffer, ", which is %s than ", is_minimum ? "less" : "more");
		format_partition(writer, evaluation->partition, false);
		fw_append_format(buffer, " allows.");
		return;
	}
	if (evaluation->memory.per != limit.per || !evaluation->memory.amount)
		fw_append_format(buffer, ", which %s %" PRIu64 "M per %s",
				 is_minimum ? "is" : "can come to",
				 fw_get_max_node_memory(&evaluation->bounds, evaluation->memory) /
					 evaluation->bounds.max_counts[limit.per],
				 scope_names[limit.per]);
	if (evaluation->reject_reason == FW_MEMORY_EXCEEDS_PARTITION_MAX)
		fw_append_format(buffer, "; MaxMemPerNode in partition %s is %" PRIu64 "M.",
				 evaluation->partition->name, limit.amount);
	else
		fw_append_format(buffer, "; the %s for it in partition %s is %s per %s.",
				 is_minimum ? "minimum" : "maximum", evaluation->partition->name,
				 fw_format_mib(limit.amount).chars, scope_names[limit.per]);
}

static void format_fit_failure(const struct writer *writer,
			       const struct fw_memory_evaluation *evaluation)
{
	const struct fw_partition *partition = evaluation->partition;
	struct fw_available_resources resources =
		fw_get_partition_resources(writer->cluster, partition);
	struct fw_string_buffer *buffer = writer->buffer;

	format_request(writer, evaluation->memory);
	if (evaluation->has_added_cpus && !writer->hides_nodes)
		fw_append_format(
			buffer, ", for which MaxMemPerCPU=%" PRIu64 "M gives it %" PRIu64 " CPUs",
			partition->max_memory_per_cpu, fw_count_cpus(&evaluation->request));
	fw_append_format(buffer, ". ");
	format_partition(writer, partition, true);
	fw_append_format(buffer, " ");
	if (writer->hides_nodes)
		fw_append_format(buffer, "cannot hold it");
	else
		fw_format_fit_failure(buffer, &evaluation->fit, &evaluation->request, &resources,
				      "", writer->job->job.is_update);
	fw_append_format(buffer, ".");
}

static void format_cause(const struct writer *writer, const struct fw_memory_evaluation *evaluation)
{
	struct fw_string_buffer *buffer = writer->buffer;

	switch (evaluation->reject_reason) {
	case FW_MEMORY_IS_MISSING:
		fw_append_sentence(buffer, "This job must say how much memory it needs in ");
		break;
	case FW_MEMORY_IS_ZERO:
		fw_append_sentence(buffer, "A request for 0 takes all of a node's memory");
		if (evaluation->zero_policy != FW_ZERO_IS_REFUSED) {
			fw_append_format(buffer, ", and leaves its other CPUs unusable.");
			return;
		}
		fw_append_format(buffer, ", which this job may not do in ");
		break;
	case FW_MEMORY_IS_MISCOUNTED:
		fw_append_sentence(buffer, "Slurm treats memory per GPU as a whole node's when it "
					   "applies MaxMemPerNode or "
					   "MaxMemPerCPU, so this job would never start in ");
		break;
	case FW_MEMORY_DOES_NOT_FIT:
		format_fit_failure(writer, evaluation);
		return;
	default:
		format_limit(writer, evaluation);
		return;
	}
	format_partition(writer, evaluation->partition, false);
	fw_append_format(buffer, ".");
}

static struct fw_string_buffer *begin_alternative(struct writer *writer)
{
	if (writer->has_alternative)
		fw_append_format(writer->buffer, ", or ");
	else
		fw_append_sentence(writer->buffer, "Use ");
	writer->has_alternative = true;
	return writer->buffer;
}

static void format_alternative(struct writer *writer, enum fw_option option, uint64_t number,
			       const char *suffix)
{
	if (!number)
		return;
	fw_format_option(begin_alternative(writer), writer->cluster,
			 &(struct fw_suggestion){ option, .number = number },
			 writer->job->job.is_update);
	fw_append_format(writer->buffer, "%s", suffix);
}

static void format_amount(struct writer *writer, struct fw_memory memory, const char *suffix)
{
	format_alternative(writer, (enum fw_option)(FW_OPTION_MEMORY_PER_NODE + (int)memory.per),
			   memory.amount, suffix);
}

static void format_private_advice(struct writer *writer, enum fw_memory_reject_reason reject_reason)
{
	if (reject_reason <= FW_MEMORY_IS_ZERO)
		fw_append_format(
			begin_alternative(writer), "%s with a size",
			fw_get_option_name(FW_OPTION_MEMORY_PER_NODE, writer->job->job.is_update));
	else if (!writer->has_alternative)
		fw_append_format(begin_alternative(writer),
				 reject_reason == FW_MEMORY_IS_BELOW_RULE_MIN ? "more" : "less");
}

static void format_advice(struct writer *writer, const struct fw_memory_advice *advice)
{
	if (advice->in_gigabytes.amount)
		fw_append_sentence(writer->buffer,
				   "A number alone is in megabytes: did you mean %s?",
				   fw_format_mib(advice->in_gigabytes.amount).chars);
	format_amount(writer, advice->in_gigabytes, "");
	format_alternative(writer, FW_OPTION_EXCLUSIVE, advice->suggests_exclusive,
			   " for whole nodes");
	if (writer->hides_nodes) {
		format_private_advice(writer, writer->decision->reject_reason);
	} else {
		format_amount(writer, advice->min_memory, " or more");
		format_amount(writer, advice->max_memory,
			      advice->needs_lower_soft_limit ? " or less with a lower soft limit"
							     : " or less");
		format_alternative(writer, FW_OPTION_TASKS_PER_NODE, advice->tasks_per_node, "");
		if (advice->partitions.count)
			fw_format_suggested_partitions(begin_alternative(writer),
						       &advice->partitions,
						       writer->job->job.is_update);
	}
	format_amount(writer, advice->in_megabytes, " if you do mean megabytes");
	if (writer->has_alternative)
		fw_append_format(writer->buffer, ".");
}

static void format_route(const struct writer *writer)
{
	const struct fw_memory_decision *decision = writer->decision;

	if (writer->hides_nodes)
		fw_append_sentence(writer->buffer,
				   "Jobs with this much memory on a node run in another partition");
	else
		fw_append_sentence(writer->buffer,
				   "Jobs with more than %s on a node run in partition %s",
				   fw_format_mib(decision->route_threshold).chars,
				   decision->route_target->name);
	if (!writer->job->job.is_update)
		fw_append_format(writer->buffer, ", so this one %s there.",
				 writer->is_withheld ? "would go" : "goes");
	else if (writer->hides_nodes)
		fw_append_format(writer->buffer, ". Submit a new job with that amount.");
	else
		fw_append_format(writer->buffer, ". Add Partition=%s.",
				 decision->route_target->name);
}

static void format_soft_limit(const struct writer *writer)
{
	const struct fw_memory_decision *decision = writer->decision;
	const struct fw_memory_job *job = writer->job;
	bool is_per_node = decision->soft_limits.node.size >= decision->hard_limits.node.size;
	uint64_t hard_limit =
		is_per_node ? decision->hard_limits.node.size : decision->hard_limits.task;

	fw_append_sentence(writer->buffer,
			   "The soft limit of %s per %s is not below the hard limit",
			   fw_format_mib(is_per_node ? decision->soft_limits.node.size
						     : decision->soft_limits.task)
				   .chars,
			   is_per_node ? "node" : "task");
	if (!writer->hides_nodes || (job->has_request && job->memory.amount == hard_limit))
		fw_append_format(writer->buffer, " of %s", fw_format_mib(hard_limit).chars);
	fw_append_format(writer->buffer, ", so its signal would never come. ");
	if (job->job.is_update)
		fw_append_format(writer->buffer, "Ask for more memory.");
	else
		fw_append_format(writer->buffer, "Lower --mem-soft%s, or ask for more memory.",
				 is_per_node ? "" : "-per-task");
}

static void format_het_failure(const struct writer *writer)
{
	const struct fw_het_fit_failure *failure = &writer->decision->het_failure;
	struct fw_string_buffer *buffer = writer->buffer;

	fw_append_sentence(
		buffer,
		"Each component of a heterogeneous job needs nodes of its own. These need %" PRIu64,
		failure->required_nodes);
	if (writer->hides_nodes) {
		fw_append_format(buffer, ", more than their partitions have.");
	} else {
		if (failure->memory)
			fw_append_format(buffer, " with %s", fw_format_mib(failure->memory).chars);
		fw_append_format(buffer, ", and their partitions have %" PRIu64 ".",
				 failure->available_nodes);
	}
	fw_append_sentence(
		buffer,
		"Give a component another partition or less memory, or merge the components.");
}

static void format_rejection(struct writer *writer, const struct fw_memory_advice *advice)
{
	switch (writer->decision->reject_reason) {
	case FW_MEMORY_REQUIRES_ROUTE:
		format_route(writer);
		break;
	case FW_SOFT_LIMIT_IS_TOO_HIGH:
		format_soft_limit(writer);
		break;
	case FW_COMPONENTS_DO_NOT_FIT:
		format_het_failure(writer);
		break;
	default:
		format_cause(writer, &writer->decision->best);
		format_advice(writer, advice);
	}
}

static const char *get_change_verb(const struct writer *writer)
{
	return writer->is_withheld ? "would get" : "gets";
}

/* Appends "2000M per CPU", or "4000M (2000M per CPU)" if includes_total and the total is known. */
static void format_default_amount(const struct writer *writer, bool includes_total)
{
	const struct fw_memory_evaluation *best = &writer->decision->best;
	struct fw_memory memory = writer->decision->default_memory.memory;
	uint64_t total = fw_get_min_node_memory(&best->bounds, memory);

	if (writer->hides_nodes)
		fw_append_format(writer->buffer, "a default amount");
	else if (!memory.amount)
		fw_append_format(writer->buffer, "all the memory of its nodes");
	else if (includes_total && total > memory.amount && fw_get_max_nodes(&best->request) == 1 &&
		 total == fw_get_max_node_memory(&best->bounds, memory))
		fw_append_format(writer->buffer, "%s (%s per %s)", fw_format_mib(total).chars,
				 fw_format_mib(memory.amount).chars, scope_names[memory.per]);
	else
		fw_append_format(writer->buffer, "%s per %s", fw_format_mib(memory.amount).chars,
				 scope_names[memory.per]);
}

static void format_default(const struct writer *writer, bool reports_default)
{
	const struct fw_memory_decision *decision = writer->decision;

	if (decision->replaces_zero || decision->default_memory.is_lowered) {
		fw_append_sentence(writer->buffer, "This job %s ", get_change_verb(writer));
		format_default_amount(writer, false);
		fw_append_format(
			writer->buffer, ", since %s.",
			decision->replaces_zero
				? "a request for 0 means the default here"
				: "the configured default would exceed the partition's limit");
	} else if (reports_default && !writer->is_withheld) {
		fw_append_sentence(writer->buffer,
				   "This job asks for no memory, so by default it gets ");
		format_default_amount(writer, true);
		fw_append_format(writer->buffer, ". Use --mem if it needs more.");
	}
}

static void format_spread(const struct writer *writer)
{
	uint32_t count = writer->decision->tasks_per_node;

	fw_append_sentence(
		writer->buffer,
		"This job %s at most %u task%s per node, to keep within the memory limit.",
		get_change_verb(writer), count, fw_get_plural_suffix(count));
}

static void format_dropped_partition(const struct writer *writer)
{
	format_cause(writer, &writer->decision->dropped);
	fw_append_sentence(
		writer->buffer, "It %s use only %s.", writer->is_withheld ? "would" : "will",
		writer->hides_nodes ? "its other partitions" : writer->decision->partitions);
}

static void format_added_cpus(const struct writer *writer)
{
	const struct fw_memory_evaluation *evaluation = &writer->decision->with_added_cpus;
	const struct fw_request *request = &writer->job->job.request;
	uint64_t requested_cpus = fw_count_cpus(request);
	uint64_t allocated_cpus = fw_count_cpus(&evaluation->request);
	bool is_approximate = writer->cluster->may_underallocate_cpus && requested_cpus > 1 &&
			      (evaluation->memory.per != FW_PER_CPU || request->min_nodes > 1);

	if (allocated_cpus <= requested_cpus)
		return;
	/* Slurm allocates whole cores or sockets. */
	allocated_cpus = fw_max(allocated_cpus, evaluation->bounds.min_counts[FW_PER_CPU] *
							fw_max(request->min_nodes, 1));
	if (writer->decision->candidate_count > 1) {
		fw_append_sentence(writer->buffer, "If it runs in ");
		format_partition(writer, evaluation->partition, false);
		fw_append_format(writer->buffer, ", this job gets ");
	} else {
		fw_append_sentence(writer->buffer, "This job gets ");
	}
	if (writer->hides_nodes)
		fw_append_format(writer->buffer, "more CPUs than it asks for, since MaxMemPerCPU "
						 "limits the memory of each.");
	else
		fw_append_format(writer->buffer,
				 "%s%" PRIu64 " CPUs, not %" PRIu64
				 ", since MaxMemPerCPU in partition %s is %" PRIu64 "M.",
				 is_approximate ? "about " : "", allocated_cpus, requested_cpus,
				 evaluation->partition->name,
				 evaluation->partition->max_memory_per_cpu);
}

void fw_format_memory_event(struct fw_string_buffer *buffer,
			    const struct fw_memory_message_options *options,
			    const struct fw_memory_event *event,
			    const struct fw_memory_advice *advice)
{
	struct writer writer = { .buffer = buffer,
				 .cluster = options->cluster,
				 .job = options->job,
				 .decision = event->decision,
				 .hides_nodes = options->hides_nodes,
				 .is_withheld =
					 event->event.enforcement.action != FW_ACTION_REFUSE };

	switch (event->kind) {
	case FW_MEMORY_EVENT_REJECTION:
		format_rejection(&writer, advice);
		break;
	case FW_MEMORY_EVENT_DEFAULT:
		format_default(&writer, options->reports_default);
		break;
	case FW_MEMORY_EVENT_ROUTE:
		format_route(&writer);
		break;
	case FW_MEMORY_EVENT_SPREAD:
		format_spread(&writer);
		break;
	case FW_MEMORY_EVENT_DROPPED_PARTITION:
		format_dropped_partition(&writer);
		break;
	case FW_MEMORY_EVENT_ADDED_CPUS:
		format_added_cpus(&writer);
		break;
	default:
	}
}
