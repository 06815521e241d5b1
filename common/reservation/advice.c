#include "common/reservation/advice.h"

#include <string.h>

#include "common/feasibility/messages.h"
#include "common/limits/job_limits.h"
#include "common/util/nearest_name.h"
#include "common/util/saturating_math.h"

static const char *find_nearest_name(const struct fw_cluster *cluster,
				     const struct fw_requester *requester, struct fw_span name)
{
	struct fw_name_search search = { .target = name };

	for (size_t i = 0; i < cluster->reservation_count; i++) {
		const struct fw_reservation *reservation = &cluster->reservations[i];
		struct fw_span other = fw_make_span(reservation->name);
		struct fw_schedule schedule = reservation->schedule;
		struct fw_name_search updated = search;

		if (!fw_charge_deadline(cluster->deadline,
					5 * fw_min(name.length, 64) * fw_min(other.length, 64)))
			return nullptr;
		if (fw_update_nearest_name(&updated, reservation->name) &&
		    fw_find_allowed_account(cluster, requester, reservation) &&
		    fw_is_reservation_visible(cluster, requester, reservation) &&
		    fw_advance_schedule(&schedule, cluster->now))
			search = updated;
	}
	return search.nearest;
}

static struct fw_suggestion suggest_for_name(const struct fw_cluster *cluster,
					     const struct fw_requester *requester,
					     const struct fw_reservation_result *result)
{
	const struct fw_reservation *reservation =
		fw_find_reservation(cluster, result->reservation_name);
	const struct fw_user_account *user_account;
	const char *nearest;

	if (!reservation || !fw_is_reservation_visible(cluster, requester, reservation)) {
		nearest = find_nearest_name(cluster, requester, result->reservation_name);
		return (struct fw_suggestion){ nearest ? FW_OPTION_RESERVATION : FW_OPTION_NONE,
					       .name = nearest };
	}
	user_account = fw_find_allowed_account(cluster, requester, reservation);
	if (!user_account || !user_account->accounts)
		return (struct fw_suggestion){};
	return (struct fw_suggestion){ FW_OPTION_ACCOUNT, .name = user_account->accounts };
}

static struct fw_suggestion suggest_qos(const struct fw_requester *requester, const char *names)
{
	struct fw_suggestion suggestion = { .option = FW_OPTION_QOS };

	for (struct fw_span name; fw_read_list_item(&names, &name);) {
		if (name.length < sizeof(suggestion.qos.chars) &&
		    (!requester->allowed_qos || fw_list_contains(requester->allowed_qos, name))) {
			memcpy(suggestion.qos.chars, name.start, name.length);
			return suggestion;
		}
	}
	return (struct fw_suggestion){};
}

static struct fw_suggestion suggest_time(time_t minutes)
{
	return (struct fw_suggestion){ minutes > 0 ? FW_OPTION_TIME : FW_OPTION_NONE,
				       .number = (uint64_t)minutes };
}

static struct fw_suggestion suggest_licenses(const struct fw_reservation_evaluation *evaluation)
{
	const char *licenses = evaluation->job->licenses;

	if (!evaluation->start.license.name.length || !evaluation->start.available_licenses)
		return (struct fw_suggestion){};
	if (fw_has_multiple_items(licenses))
		return (struct fw_suggestion){ FW_OPTION_LICENSES, .form = FW_LOWER_VALUE };
	return (struct fw_suggestion){ FW_OPTION_LICENSES, evaluation->start.available_licenses,
				       .name = licenses };
}

static struct fw_suggestion
suggest_for_fit_failure(const struct fw_reservation_evaluation *evaluation)
{
	if (!fw_count_node_set(evaluation->resources.nodes))
		return (struct fw_suggestion){};
	if (!fw_is_failure_from_added_cpus(evaluation))
		return fw_suggest_for_fit_failure(&evaluation->fit, &evaluation->request);
	if (evaluation->job->request.memory_per_node)
		return (struct fw_suggestion){ FW_OPTION_MEMORY_PER_NODE,
					       .number = evaluation->partition->max_memory_per_cpu *
							 (evaluation->fit.failure ==
									  FW_INSUFFICIENT_NODE_CPUS
								  ? evaluation->fit.available
								  : 1) };
	return (struct fw_suggestion){ FW_OPTION_MEMORY_PER_CPU,
				       .number = evaluation->partition->max_memory_per_cpu };
}

static struct fw_suggestion
suggest_for_evaluation(const struct fw_reservation_evaluation *evaluation)
{
	switch (evaluation->outcome) {
	case FW_OUTCOME_DELAYED:
	case FW_OUTCOME_BLOCKED:
		return evaluation->max_feasible_minutes
			       ? suggest_time(evaluation->max_feasible_minutes)
			       : suggest_licenses(evaluation);
	case FW_OUTCOME_KILLED_AT_END:
		return suggest_time((fw_get_kill_time(evaluation->cluster, evaluation->window.end) -
				     evaluation->start.time - 1) /
				    60);
	case FW_OUTCOME_INSUFFICIENT_LICENSES:
		return suggest_licenses(evaluation);
	case FW_OUTCOME_PARTITION_TIME_LIMIT:
		return suggest_time(evaluation->partition->max_minutes);
	case FW_OUTCOME_PARTITION_NODE_LIMIT:
		return (struct fw_suggestion){ FW_OPTION_NODES,
					       .number = evaluation->partition->max_nodes };
	case FW_OUTCOME_RESERVATION_NODE_COUNT:
		return (struct fw_suggestion){ FW_OPTION_NODES, evaluation->reservation->node_count,
					       .form = evaluation->job->earlier_component_nodes
							       ? FW_LOWER_VALUE
							       : FW_SET_VALUE };
	case FW_OUTCOME_FIT_FAILURE:
		return suggest_for_fit_failure(evaluation);
	case FW_OUTCOME_DEADLINE_MISSED:
		return (struct fw_suggestion){ FW_OPTION_DEADLINE,
					       .number = (uint64_t)(evaluation->window.start +
								    evaluation->run_seconds + 60) };
	case FW_OUTCOME_BEGINS_AFTER_END:
		return (struct fw_suggestion){ evaluation->window.end > evaluation->cluster->now
						       ? FW_OPTION_BEGIN
						       : FW_OPTION_NONE,
					       .form = FW_LOWER_VALUE };
	default:
		return (struct fw_suggestion){};
	}
}

static struct fw_suggestion suggest_option(const struct fw_cluster *cluster,
					   const struct fw_requester *requester,
					   const struct fw_reservation_result *result)
{
	switch (result->reject_reason) {
	case FW_REJECT_UNKNOWN_RESERVATION:
	case FW_REJECT_ACCESS_DENIED:
		return suggest_for_name(cluster, requester, result);
	case FW_REJECT_MAX_TIME:
		return suggest_time(result->rule.max_minutes);
	case FW_REJECT_MAX_NODES:
		return (struct fw_suggestion){ FW_OPTION_NODES, .number = result->rule.max_nodes };
	case FW_REJECT_QOS:
		return suggest_qos(requester, result->rule.qos);
	default:
		return suggest_for_evaluation(&result->evaluation);
	}
}

/* Returns whether result has no reject reason, and the job is within a partition's limits. */
static bool is_startable(const struct fw_cluster *cluster,
			 const struct fw_reservation_result *result)
{
	const struct fw_reservation_evaluation *evaluation = &result->evaluation;
	const struct fw_job *job = &result->job;
	struct fw_partition_list partitions;

	if (result->reject_reason || fw_has_expired(cluster->deadline))
		return false;
	fw_list_partitions(cluster, job, &partitions);
	for (size_t i = 0; i < partitions.count; i++) {
		const struct fw_partition *partition = partitions.items[i];
		struct fw_admission admission;

		/* A job that no reservation affects has no evaluation. */
		if (evaluation->partition && evaluation->partition != partition)
			continue;
		admission = fw_get_admission(job, partition);
		if (fw_is_job_allowed(job,
				      evaluation->partition ? &evaluation->request : &job->request,
				      partition, &admission))
			return true;
	}
	return false;
}

/* A later value of an option replaces the earlier one. Returns null if advice is full. */
static const struct fw_suggestion *add_option(struct fw_reservation_advice *advice,
					      struct fw_suggestion suggestion)
{
	size_t index = 0;

	while (index < advice->option_count && advice->options[index].option != suggestion.option)
		index++;
	if (index == FW_MAX_SUGGESTED_OPTIONS)
		return nullptr;
	advice->options[index] = suggestion;
	advice->option_count = fw_max(advice->option_count, index + 1);
	return &advice->options[index];
}

static bool has_value(const struct fw_suggestion *suggestion)
{
	return suggestion->form == FW_SET_VALUE &&
	       (suggestion->number || suggestion->name || suggestion->qos.chars[0]);
}

/* Applies suggestions one after another, since a job may fail several checks. */
static void find_options(const struct fw_cluster *cluster, const struct fw_requester *requester,
			 struct fw_job job, struct fw_suggestion suggestion,
			 struct fw_reservation_advice *advice)
{
	for (size_t iteration = 0; iteration < 2 * FW_MAX_SUGGESTED_OPTIONS; iteration++) {
		struct fw_reservation_result result;
		const struct fw_suggestion *added =
			has_value(&suggestion) ? add_option(advice, suggestion) : nullptr;
		bool can_start;

		if (!added)
			break;
		fw_apply_suggestion(&job, added);
		fw_check_reservations(cluster, &job, nullptr, &result);
		can_start = is_startable(cluster, &result);
		suggestion = result.reject_reason ? suggest_option(cluster, requester, &result)
						  : (struct fw_suggestion){};
		fw_free_reservation_result(&result);
		if (can_start)
			return;
		/* Further values could disclose nodes or reservations that are private. */
		if (requester->hides_nodes || requester->hides_reservations)
			break;
	}
	advice->option_count = 0;
}

static struct fw_suggested_partitions
find_partitions(const struct fw_cluster *cluster, struct fw_job job,
		const struct fw_reservation_evaluation *evaluation)
{
	struct fw_suggested_partitions found = {};

	for (size_t i = 0; i < cluster->partition_count && !found.is_complete &&
			   fw_charge_deadline(cluster->deadline, cluster->nodes.size / 50);
	     i++) {
		const struct fw_partition *partition = &cluster->partitions[i];
		struct fw_reservation_result result;

		if (!partition->is_public || !fw_is_partition_up(partition) ||
		    partition == evaluation->partition ||
		    (fw_are_jobs_confined(evaluation->reservation) &&
		     !fw_have_common_node(partition->nodes, evaluation->reservation->nodes)))
			continue;
		job.partitions = partition->name;
		fw_check_reservations(cluster, &job, nullptr, &result);
		if (is_startable(cluster, &result)) {
			struct fw_admission admission = fw_get_admission(&job, partition);

			fw_add_suggested_partition(&found, partition, &admission);
		}
		fw_free_reservation_result(&result);
	}
	return found;
}

static bool can_start_without_reservation(const struct fw_cluster *cluster, struct fw_job job)
{
	struct fw_partition_list partitions;
	bool can_start = false;

	job.reservations = job.default_partition = nullptr;
	fw_list_partitions(cluster, &job, &partitions);
	for (size_t i = 0; i < partitions.count && !can_start && !fw_has_expired(cluster->deadline);
	     i++) {
		struct fw_reservation_evaluation evaluation = { .cluster = cluster,
								.job = &job,
								.partition = partitions.items[i] };
		struct fw_admission admission = fw_get_admission(&job, evaluation.partition);

		if (fw_open_evaluation(&evaluation)) {
			fw_run_evaluation(&evaluation);
			can_start = !fw_is_unrunnable(evaluation.outcome) &&
				    !fw_has_expired(cluster->deadline) &&
				    fw_is_job_allowed(&job, &evaluation.request,
						      evaluation.partition, &admission);
		}
		fw_close_evaluation(&evaluation);
	}
	return can_start;
}

struct fw_reservation_advice fw_find_reservation_advice(const struct fw_cluster *cluster,
							const struct fw_requester *requester,
							const struct fw_job *job,
							const struct fw_reservation_result *result)
{
	struct fw_suggestion suggestion = suggest_option(cluster, requester, result);
	struct fw_reservation_advice advice = {};
	struct fw_job strict_job = *job;

	strict_job.request.is_strict = true;
	if (suggestion.option == FW_OPTION_RESERVATION)
		advice.nearest_name = suggestion.name;
	if (result->evaluation.outcome == FW_OUTCOME_FIT_FAILURE)
		advice.partitions = find_partitions(cluster, strict_job, &result->evaluation);
	if (!advice.partitions.count && suggestion.option) {
		if (result->reject_reason && suggestion.form == FW_SET_VALUE)
			find_options(cluster, requester, strict_job, suggestion, &advice);
		else
			(void)add_option(&advice, suggestion);
	}
	advice.can_omit_reservation = result->reject_reason && job->reservations &&
				      !job->is_update &&
				      can_start_without_reservation(cluster, strict_job);
	return advice;
}
