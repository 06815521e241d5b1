#include "common/reservation/check.h"

#include "common/feasibility/fit.h"
#include "common/reservation/rules.h"
#include "common/util/saturating_math.h"

struct feasibility_check {
	const struct fw_cluster *cluster;
	const struct fw_job *job;
	struct fw_partition_list partitions;
	struct fw_reservation_evaluation best; /* open once it has a partition */
	bool is_accepted; /* a candidate has no conflict, or cannot be evaluated */
	bool can_satisfy_prefer;
};

static bool is_better_evaluation(const struct fw_reservation_evaluation *evaluation,
				 const struct fw_reservation_evaluation *best)
{
	if (!best->partition)
		return true;
	if (fw_is_unrunnable(evaluation->outcome) && fw_is_unrunnable(best->outcome) &&
	    evaluation->is_proved != best->is_proved)
		return best->is_proved;
	if (evaluation->outcome != best->outcome)
		return evaluation->outcome < best->outcome;
	if (evaluation->outcome == FW_OUTCOME_FIT_FAILURE)
		return fw_count_node_set(evaluation->resources.nodes) >
		       fw_count_node_set(best->resources.nodes);
	if (evaluation->outcome == FW_OUTCOME_BLOCKED)
		return evaluation->max_feasible_minutes > best->max_feasible_minutes;
	return evaluation->start.time < best->start.time;
}

static void check_preference(struct feasibility_check *check,
			     const struct fw_reservation_evaluation *evaluation)
{
	struct fw_request preferred = evaluation->request;

	preferred.constraint = check->job->prefer;
	if (!fw_are_jobs_confined(evaluation->reservation) ||
	    !fw_check_fit(&preferred, &evaluation->resources).failure)
		check->can_satisfy_prefer = true;
}

static void evaluate_candidate(struct feasibility_check *check,
			       const struct fw_reservation *reservation,
			       const struct fw_partition *partition)
{
	struct fw_reservation_evaluation evaluation = { .cluster = check->cluster,
							.job = check->job,
							.reservation = reservation,
							.partition = partition };

	if (fw_has_expired(check->cluster->deadline) || fw_can_skip_evaluation(&evaluation) ||
	    !fw_open_evaluation(&evaluation)) {
		check->is_accepted = true;
		return;
	}
	fw_run_evaluation(&evaluation);
	if (check->job->prefer)
		check_preference(check, &evaluation);
	if (is_better_evaluation(&evaluation, &check->best)) {
		fw_close_evaluation(&check->best);
		check->best = evaluation;
	} else {
		fw_close_evaluation(&evaluation);
	}
}

static void evaluate_partitions(struct feasibility_check *check,
				const struct fw_reservation *reservation)
{
	for (size_t i = 0; i < check->partitions.count && !check->is_accepted; i++)
		evaluate_candidate(check, reservation, check->partitions.items[i]);
}

/* Slurm may attach a job to a MAGNETIC maintenance reservation, where no other blocks it. */
static bool has_magnetic_maintenance(const struct fw_cluster *cluster, struct fw_user_account owner)
{
	for (size_t i = 0; i < cluster->reservation_count; i++)
		if (cluster->reservations[i].magnetic && cluster->reservations[i].maint &&
		    fw_check_reservation_access(cluster, &cluster->reservations[i], owner) ==
			    FW_ACCESS_GRANTED)
			return true;
	return false;
}

static void evaluate_all_candidates(struct feasibility_check *check)
{
	const char *names = check->job->reservations;

	fw_list_partitions(check->cluster, check->job, &check->partitions);
	if (!names && !has_magnetic_maintenance(check->cluster, check->job->owner))
		evaluate_partitions(check, nullptr);
	for (struct fw_span name; !check->is_accepted && fw_read_list_item(&names, &name);)
		evaluate_partitions(check, fw_find_reservation(check->cluster, name));
	/* Slurm itself refuses a job without a reservation that fits no node. */
	if (!check->best.partition ||
	    (!check->best.reservation && check->best.outcome == FW_OUTCOME_FIT_FAILURE))
		check->is_accepted = true;
}

static void record_best_evaluation(const struct feasibility_check *check,
				   struct fw_reservation_result *result)
{
	const struct fw_reservation_evaluation *evaluation = &check->best;
	const struct fw_reservation *reservation = evaluation->reservation;
	const struct fw_reservation *reported =
		reservation ? reservation : evaluation->start.blocker;
	struct fw_reservation_changes *changes;
	bool is_enforced;

	result->evaluation = *evaluation;
	result->reservation_name = fw_make_span(reported ? reported->name : nullptr);
	result->rule = fw_look_up_reservation_rule(check->cluster, result->reservation_name);
	is_enforced = result->rule.enforcement.action == FW_ACTION_REFUSE;
	if (fw_is_unrunnable(evaluation->outcome)) {
		result->reject_reason = FW_REJECT_INFEASIBLE;
		result->is_refused = evaluation->is_proved && is_enforced &&
				     !(reservation && reservation->releases_jobs_at_end);
		return;
	}
	changes = is_enforced ? &result->changes : &result->withheld_changes;
	changes->drops_prefer =
		check->job->prefer && !check->can_satisfy_prefer && !check->job->is_update;
	changes->prefer_source = result->reservation_name;
}

/* A proof that the job never runs replaces a rule's warning, and a notice does not. */
static void check_feasibility(const struct fw_cluster *cluster,
			      struct fw_reservation_result *result)
{
	struct feasibility_check check;

	/* The partition list is too large to zero for each job. */
	check.cluster = cluster;
	check.job = &result->job;
	check.best = (struct fw_reservation_evaluation){};
	check.is_accepted = check.can_satisfy_prefer = false;
	evaluate_all_candidates(&check);
	if (check.is_accepted || (result->reject_reason && !fw_is_unrunnable(check.best.outcome)))
		fw_close_evaluation(&check.best);
	else
		record_best_evaluation(&check, result);
}

/* Slurm refuses a job if any reservation in its list is unknown or denies access. */
static void check_names(const struct fw_cluster *cluster, const struct fw_job *job,
			struct fw_reservation_result *result)
{
	const char *names = job->reservations;

	for (struct fw_span name; !result->reject_reason && !fw_has_expired(cluster->deadline) &&
				  fw_read_list_item(&names, &name);) {
		const struct fw_reservation *reservation = fw_find_reservation(cluster, name);

		if (reservation && fw_check_reservation_access(cluster, reservation, job->owner) ==
					   FW_ACCESS_GRANTED)
			continue;
		result->reject_reason =
			reservation ? FW_REJECT_ACCESS_DENIED : FW_REJECT_UNKNOWN_RESERVATION;
		result->reservation_name = name;
		result->rule = fw_look_up_reservation_rule(cluster, name);
		result->is_refused = result->rule.enforcement.action != FW_ACTION_LOG;
	}
}

static void check_job(const struct fw_cluster *cluster, const struct fw_job *job,
		      const struct fw_job *original, struct fw_reservation_result *result)
{
	*result = (struct fw_reservation_result){ .job = *job };
	check_names(cluster, job, result);
	if (result->reject_reason)
		return;
	fw_apply_reservation_rules(cluster, job, original, result);
	if (result->is_refused || fw_has_expired(cluster->deadline))
		return;
	if (result->changes.minutes)
		result->job.minutes = result->changes.minutes;
	if (result->changes.max_nodes)
		result->job.request.max_nodes = result->changes.max_nodes;
	check_feasibility(cluster, result);
}

static bool is_same_evaluation(const struct fw_reservation_evaluation *a,
			       const struct fw_reservation_evaluation *b)
{
	if (a->outcome != b->outcome)
		return false;
	if (a->outcome == FW_OUTCOME_FIT_FAILURE)
		return a->fit.failure == b->fit.failure && a->fit.required == b->fit.required &&
		       a->fit.available == b->fit.available;
	if (a->outcome == FW_OUTCOME_BLOCKED || a->outcome == FW_OUTCOME_DELAYED ||
	    a->outcome == FW_OUTCOME_KILLED_AT_END || a->outcome == FW_OUTCOME_PARTITION_TIME_LIMIT)
		return a->run_seconds == b->run_seconds && a->start.blocker == b->start.blocker &&
		       a->start.time == b->start.time;
	return a->request.min_nodes == b->request.min_nodes && a->job->begin == b->job->begin &&
	       a->job->deadline == b->job->deadline &&
	       a->start.license.count == b->start.license.count;
}

/* An update does not cause a refusal that applied to original too, or repeat its message. */
static void compare_with_original(const struct fw_cluster *cluster, const struct fw_job *job,
				  const struct fw_job *original,
				  struct fw_reservation_result *result)
{
	bool has_same_names = fw_span_equals(fw_make_span(job->reservations),
					     fw_make_span(original->reservations));
	struct fw_reservation_result original_result;

	check_job(cluster, original, original, &original_result);
	if (result->reject_reason == FW_REJECT_INFEASIBLE &&
	    ((original_result.reject_reason == FW_REJECT_INFEASIBLE &&
	      original_result.is_refused) ||
	     fw_has_expired(cluster->deadline)))
		result->is_refused = false;
	if (result->reject_reason == original_result.reject_reason && has_same_names &&
	    (result->reject_reason == FW_REJECT_UNKNOWN_RESERVATION ||
	     result->reject_reason == FW_REJECT_ACCESS_DENIED))
		result->is_refused = false;
	result->is_repeated =
		!result->is_refused && result->reject_reason == original_result.reject_reason &&
		fw_span_equals(result->reservation_name, original_result.reservation_name) &&
		(!result->evaluation.outcome ||
		 is_same_evaluation(&result->evaluation, &original_result.evaluation));
	fw_free_reservation_result(&original_result);
}

void fw_check_reservations(const struct fw_cluster *cluster, const struct fw_job *job,
			   const struct fw_job *original, struct fw_reservation_result *result)
{
	check_job(cluster, job, original, result);
	if (original && (result->reject_reason || result->evaluation.outcome))
		compare_with_original(cluster, job, original, result);
}

void fw_free_reservation_result(struct fw_reservation_result *result)
{
	fw_close_evaluation(&result->evaluation);
}
