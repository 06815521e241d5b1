#include "common/memory/check.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/memory/routing.h"
#include "common/util/saturating_math.h"

struct context {
	const struct fw_memory_policy *policy;
	const struct fw_memory_job *job;
	bool enforces_all;    /* also the rules with Action=warn or log */
	bool tests_all_nodes; /* even if the memory fits every node */
	struct fw_request request;
	struct fw_node_profile listed_nodes;
	struct fw_memory_candidate *candidates;
	struct fw_memory_evaluation *evaluations; /* one for each candidate */
	size_t count;
	struct fw_enforcement lenient_enforcement;
	struct fw_memory_decision *decision;
};

static bool is_lenient(const struct context *context, struct fw_enforcement enforcement)
{
	return !context->enforces_all && enforcement.action != FW_ACTION_REFUSE;
}

/* Clears a rule that is not enforced, and records the strictest such enforcement in context. */
static void disable_lenient_rule(struct context *context, struct fw_memory_candidate *candidate)
{
	struct fw_memory_rule *rule = &candidate->rule;
	struct fw_enforcement *strictest = &context->lenient_enforcement;

	if (!is_lenient(context, rule->enforcement))
		return;
	if (!strictest->action || rule->enforcement.action < strictest->action)
		*strictest = rule->enforcement;
	candidate->action = rule->enforcement.action;
	*rule = (struct fw_memory_rule){ .zero_policy = FW_ZERO_IS_ALLOWED,
					 .enforcement = rule->enforcement };
}

static void choose_default(struct context *context)
{
	const struct fw_memory_job *job = context->job;
	struct fw_memory_decision *decision = context->decision;

	decision->replaces_zero = job->has_request && !job->memory.amount &&
				  context->candidates->rule.zero_policy == FW_ZERO_IS_DEFAULT;
	decision->has_default = !job->has_request || decision->replaces_zero;
	if (!decision->has_default)
		return;
	decision->default_memory = fw_choose_default(context->candidates, context->count, job);
	decision->default_memory.is_written |= decision->replaces_zero;
}

static struct fw_memory get_job_memory(const struct context *context,
				       const struct fw_memory_candidate *candidate)
{
	const struct fw_memory_decision *decision = context->decision;

	if (!decision->has_default)
		return context->job->memory;
	return decision->default_memory.is_written
		       ? decision->default_memory.memory
		       : fw_get_slurm_default(candidate, &context->request);
}

/* If so, memory cannot keep the job from running, and no node needs a test. */
static bool fits_every_node(const struct fw_memory_candidate *candidate, struct fw_memory memory)
{
	const struct fw_node_profile *profile = &candidate->profile;

	if (candidate->partition->max_memory_per_cpu || memory.per == FW_PER_GPU)
		return false;
	for (size_t i = 0; i < profile->class_count; i++)
		if (fw_saturating_mul(memory.amount,
				      memory.per == FW_PER_CPU ? profile->classes[i].cpus : 1) >
		    profile->classes[i].min_memory)
			return false;
	return true;
}

/*
 * Whether the evaluation's reject_reason is not enforced. Slurm stores an update that exceeds its
 * MaxMemPerNode even though it returns an error, so that reason is enforced under Action=warn too.
 */
static bool is_withheld(const struct context *context,
			const struct fw_memory_evaluation *evaluation)
{
	return is_lenient(context, evaluation->enforcement) &&
	       !(context->job->job.is_update &&
		 evaluation->reject_reason == FW_MEMORY_EXCEEDS_PARTITION_MAX &&
		 evaluation->enforcement.action == FW_ACTION_WARN);
}

static struct fw_memory_evaluation evaluate_candidate(const struct context *context,
						      const struct fw_memory_candidate *candidate,
						      const struct fw_request *request,
						      bool must_test_nodes)
{
	struct fw_memory memory = get_job_memory(context, candidate);
	struct fw_memory_candidate copy;
	struct fw_memory_evaluation evaluation;

	/* ZeroMem applies to a request for 0, not to a default of all the memory. */
	if (context->decision->has_default && !memory.amount) {
		copy = *candidate;
		copy.rule.zero_policy = FW_ZERO_IS_ALLOWED;
		candidate = &copy;
	}
	evaluation = must_test_nodes || !fits_every_node(candidate, memory)
			     ? fw_evaluate_memory(candidate, request, memory)
			     : fw_evaluate_limits(candidate, request, memory);
	if (!context->job->has_request && candidate->rule.is_required &&
	    !evaluation.bounds.takes_all_cpus)
		evaluation.reject_reason = FW_MEMORY_IS_MISSING;
	if (is_withheld(context, &evaluation))
		evaluation.reject_reason = FW_MEMORY_IS_VALID;
	return evaluation;
}

/* Returns whether the job is valid in any candidate. */
static bool evaluate_candidates(struct context *context)
{
	bool is_valid = false;

	for (size_t i = 0; i < context->count; i++) {
		context->evaluations[i] =
			evaluate_candidate(context, &context->candidates[i], &context->request,
					   context->tests_all_nodes || context->count > 1);
		is_valid |= !context->evaluations[i].reject_reason;
	}
	return is_valid;
}

/* Returns false if the job is an update that would have to be routed. */
static bool route_job(struct context *context)
{
	struct fw_memory_decision *decision = context->decision;
	struct fw_memory_candidate target;

	if (context->count > 1)
		return true;
	decision->route_threshold =
		fw_find_route(context->policy, context->job, context->candidates, &target);
	if (!decision->route_threshold)
		return true;
	decision->route_target = target.partition;
	if (context->job->job.is_update) {
		decision->best = fw_evaluate_limits(context->candidates, &context->request,
						    context->job->memory);
		decision->reject_reason = FW_MEMORY_REQUIRES_ROUTE;
		return false;
	}
	context->candidates[0] = target;
	disable_lenient_rule(context, context->candidates);
	(void)snprintf(decision->partitions, sizeof(decision->partitions), "%s",
		       target.partition->name);
	return true;
}

/*
 * Discards a proportional default if the job is valid only without it, as on a node with no
 * RealMemory.
 */
static void discard_unusable_share(struct context *context)
{
	struct fw_memory_decision *decision = context->decision;
	struct fw_memory_default share = decision->default_memory;

	if (share.origin != FW_DEFAULT_FROM_SHARE || decision->replaces_zero)
		return;
	decision->default_memory = (struct fw_memory_default){};
	if (evaluate_candidates(context))
		return;
	decision->default_memory = share;
	(void)evaluate_candidates(context);
}

static bool is_over_limit(const struct fw_memory_evaluation *evaluation)
{
	return evaluation->reject_reason == FW_MEMORY_EXCEEDS_PARTITION_MAX ||
	       evaluation->reject_reason == FW_MEMORY_EXCEEDS_RULE_MAX;
}

/* Sets tasks_per_node if an even distribution over min_nodes brings the job within a maximum. */
static void spread_tasks(struct context *context)
{
	struct fw_request spread = context->request;

	if (context->job->job.is_update || context->decision->has_default || spread.min_nodes < 2 ||
	    !spread.tasks || spread.tasks_per_node || spread.tasks_per_gpu)
		return;
	spread.tasks_per_node = (uint32_t)fw_divide_up(spread.tasks, spread.min_nodes);
	for (size_t i = 0; i < context->count && spread.tasks_per_node <= INT16_MAX; i++) {
		if (!is_over_limit(&context->evaluations[i]) ||
		    evaluate_candidate(context, &context->candidates[i], &spread, true)
			    .reject_reason)
			continue;
		context->request = spread;
		context->decision->tasks_per_node = spread.tasks_per_node;
		(void)evaluate_candidates(context);
		return;
	}
}

/*
 * Returns the first valid evaluation, else one that only warns, else the one that allows most
 * memory. Returns nullptr if the job fits no candidate even without its memory.
 */
static const struct fw_memory_evaluation *find_best_evaluation(const struct context *context)
{
	const struct fw_memory_evaluation *best = nullptr;
	uint64_t best_rank = 0;

	for (size_t i = 0; i < context->count; i++) {
		const struct fw_memory_evaluation *evaluation = &context->evaluations[i];
		uint64_t rank = fw_min(
			fw_get_memory_range(&context->candidates[i], &evaluation->bounds).max,
			evaluation->bounds.node_memory);

		if (!evaluation->reject_reason)
			return evaluation;
		if (evaluation->enforcement.action != FW_ACTION_REFUSE)
			rank = UINT64_MAX;
		if (evaluation->reject_reason != FW_JOB_DOES_NOT_FIT &&
		    (!best || rank > best_rank)) {
			best = evaluation;
			best_rank = rank;
		}
	}
	return best;
}

/*
 * Whether the partition must be removed from the job's list: Slurm would run the job there in
 * violation of a rule, or reject the whole list because of it.
 */
static bool must_drop_partition(const struct context *context,
				const struct fw_memory_evaluation *evaluation)
{
	const struct fw_memory_decision *decision = context->decision;

	if (evaluation->reject_reason != FW_MEMORY_EXCEEDS_PARTITION_MAX)
		return evaluation->reject_reason &&
		       evaluation->reject_reason < FW_MEMORY_EXCEEDS_PARTITION_MAX;
	if (decision->has_default && !decision->default_memory.is_written)
		return false;
	return evaluation->memory.per != FW_PER_NODE || !evaluation->memory.amount ||
	       context->policy->cluster->requires_all_partitions;
}

static const struct fw_memory_evaluation *find_dropped_evaluation(const struct context *context)
{
	for (size_t i = 0; i < context->count; i++)
		if (must_drop_partition(context, &context->evaluations[i]))
			return &context->evaluations[i];
	return nullptr;
}

static void list_remaining_partitions(struct context *context)
{
	char *list = context->decision->partitions;
	size_t length = 0;

	for (size_t i = 0; i < context->count; i++) {
		const char *name = context->candidates[i].partition->name;

		if (!must_drop_partition(context, &context->evaluations[i]) &&
		    length + strlen(name) < FW_MAX_LIST_LENGTH)
			length += (size_t)sprintf(&list[length], "%s%s", length ? "," : "", name);
	}
}

/* A task may be alone on its node, and then has only the memory of its own CPUs. */
static struct fw_soft_limits compute_hard_limits(const struct context *context)
{
	struct fw_soft_limits hard_limits = {};

	for (size_t i = 0; i < context->count; i++) {
		const struct fw_memory_evaluation *evaluation = &context->evaluations[i];
		struct fw_memory memory = evaluation->memory;
		uint64_t node_limit = fw_min(fw_get_max_node_memory(&evaluation->bounds, memory),
					     evaluation->bounds.node_memory);
		bool is_by_cpu = memory.per == FW_PER_CPU && memory.amount &&
				 !evaluation->bounds.takes_all_cpus &&
				 fw_count_tasks(&evaluation->request) > 1;

		hard_limits.node.size = fw_max(hard_limits.node.size, node_limit);
		hard_limits.task = fw_max(
			hard_limits.task,
			is_by_cpu ? fw_saturating_mul(memory.amount, evaluation->bounds.task_cpus)
				  : node_limit);
	}
	return hard_limits;
}

static void decide_soft_limit(struct context *context, const struct fw_memory_candidate *best)
{
	const struct fw_memory_job *job = context->job;
	struct fw_memory_decision *decision = context->decision;
	struct fw_soft_limits *soft = &decision->soft_limits;

	if (!job->has_soft_limits)
		*soft = (struct fw_soft_limits){ .node = best->rule.default_soft_limit };
	if (!fw_has_soft_limit(*soft))
		return;
	decision->hard_limits = compute_hard_limits(context);
	if (!decision->hard_limits.task || (soft->node.size < decision->hard_limits.node.size &&
					    soft->task < decision->hard_limits.task))
		return;
	if (!job->has_soft_limits || job->is_soft_limit_optional)
		*soft = (struct fw_soft_limits){};
	else if (!is_lenient(context, best->rule.enforcement))
		decision->reject_reason = FW_SOFT_LIMIT_IS_TOO_HIGH;
}

static void check_components(struct context *context)
{
	const struct fw_memory_job *job = context->job;
	const struct fw_cluster *cluster = context->policy->cluster;
	struct fw_memory_decision *decision = context->decision;

	if (!job->components || context->count > 1)
		return;
	job->components[job->component_index] = (struct fw_het_component){
		.partition_index = (size_t)(decision->best.partition - cluster->partitions),
		.node_count = (uint32_t)fw_max(decision->best.request.min_nodes, 1),
		.memory_per_node = decision->best.request.memory_per_node,
	};
	if (!is_lenient(context, decision->best.enforcement) &&
	    !fw_fit_het_components(cluster, job->components, job->component_index + 1,
				   &decision->het_failure))
		decision->reject_reason = FW_COMPONENTS_DO_NOT_FIT;
}

static void find_added_cpus(const struct context *context)
{
	for (size_t i = 0; i < context->count; i++) {
		const struct fw_memory_evaluation *evaluation = &context->evaluations[i];

		if (!evaluation->reject_reason && evaluation->has_added_cpus &&
		    !evaluation->bounds.takes_all_cpus) {
			context->decision->with_added_cpus = *evaluation;
			context->decision->with_added_cpus.bounds = fw_compute_candidate_bounds(
				&context->candidates[i], &evaluation->request);
			return;
		}
	}
}

static void finalize_decision(struct context *context)
{
	struct fw_memory_decision *decision = context->decision;
	const struct fw_memory_evaluation *best = find_best_evaluation(context);
	const struct fw_memory_evaluation *dropped = find_dropped_evaluation(context);

	if (!best)
		return;
	if (dropped && !best->reject_reason && context->job->job.is_update)
		best = dropped;
	decision->best = *best;
	decision->reject_reason = best->reject_reason;
	if (decision->reject_reason)
		return;
	if (dropped) {
		decision->dropped = *dropped;
		list_remaining_partitions(context);
	}
	decide_soft_limit(context, &context->candidates[best - context->evaluations]);
	if (!decision->reject_reason)
		check_components(context);
	find_added_cpus(context);
}

/* Returns nullptr unless the job can run only on the nodes of its --nodelist. */
static const struct fw_node_profile *profile_listed_nodes(struct context *context)
{
	const struct fw_cluster *cluster = context->policy->cluster;
	const struct fw_request *request = &context->request;
	uint32_t listed_count = fw_count_node_set(request->required_nodes);

	if (!listed_count ||
	    (listed_count < fw_get_max_nodes(request) &&
	     !(request->may_use_nodelist_subset && listed_count > fw_max(request->min_nodes, 1))) ||
	    !fw_charge_deadline(cluster->deadline, UINT64_C(100) * listed_count))
		return nullptr;
	fw_profile_nodes(&context->listed_nodes, &cluster->nodes, request->required_nodes);
	return &context->listed_nodes;
}

static void decide_among_partitions(struct context *context,
				    const struct fw_partition_list *partitions)
{
	const struct fw_node_profile *listed_nodes = profile_listed_nodes(context);

	for (size_t i = 0; i < context->count; i++) {
		fw_init_candidate(&context->candidates[i], context->policy, context->job,
				  partitions->items[i], listed_nodes);
		disable_lenient_rule(context, &context->candidates[i]);
	}
	choose_default(context);
	if (!route_job(context))
		return;
	if (!evaluate_candidates(context))
		discard_unusable_share(context);
	spread_tasks(context);
	finalize_decision(context);
}

/* The caller sets policy, job, enforces_all and tests_all_nodes in context, and zeroes the rest. */
static void decide_memory(struct context *context, struct fw_memory_decision *decision)
{
	struct fw_partition_list partitions;

	fw_list_partitions(context->policy->cluster, &context->job->job, &partitions);
	*decision = (struct fw_memory_decision){ .soft_limits = context->job->soft_limits,
						 .candidate_count = partitions.count };
	if (!partitions.count)
		return;
	context->decision = decision;
	context->request = context->job->job.request;
	context->count = partitions.count;
	context->candidates = malloc(partitions.count * sizeof(*context->candidates));
	context->evaluations = malloc(partitions.count * sizeof(*context->evaluations));
	if (context->candidates && context->evaluations)
		decide_among_partitions(context, &partitions);
	free(context->candidates);
	free(context->evaluations);
}

void fw_check_memory(const struct fw_memory_policy *policy, const struct fw_memory_job *job,
		     struct fw_memory_result *result)
{
	struct context context = { .policy = policy, .job = job };

	if (job->components)
		job->components[job->component_index] = (struct fw_het_component){};
	decide_memory(&context, &result->applied);
	result->lenient_enforcement = result->applied.reject_reason ? (struct fw_enforcement){}
								    : context.lenient_enforcement;
	if (result->lenient_enforcement.action)
		decide_memory(
			&(struct context){ .policy = policy, .job = job, .enforces_all = true },
			&result->hypothetical);
}

const struct fw_memory_decision *fw_get_rejecting_decision(const struct fw_memory_result *result)
{
	if (result->applied.reject_reason)
		return &result->applied;
	return result->lenient_enforcement.action && result->hypothetical.reject_reason
		       ? &result->hypothetical
		       : nullptr;
}

bool fw_is_startable(const struct fw_memory_policy *policy, const struct fw_memory_job *job)
{
	struct fw_memory_job standalone_job = *job;
	struct fw_memory_decision decision;
	struct fw_admission admission;

	if (fw_has_expired(policy->cluster->deadline))
		return false;
	standalone_job.components = nullptr;
	decide_memory(&(struct context){ .policy = policy,
					 .job = &standalone_job,
					 .enforces_all = true,
					 .tests_all_nodes = true },
		      &decision);
	if (decision.reject_reason || !decision.best.partition ||
	    fw_has_expired(policy->cluster->deadline))
		return false;
	admission = fw_get_admission(&job->job, decision.best.partition);
	return fw_is_evaluation_allowed(&job->job, &decision.best, &admission);
}
