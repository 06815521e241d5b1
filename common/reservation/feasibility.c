#include "common/reservation/feasibility.h"

#include "common/feasibility/fit.h"
#include "common/limits/job_limits.h"
#include "common/util/saturating_math.h"

/* In seconds. A suggested time limit must still be valid when the user resubmits the job. */
static constexpr time_t RESUBMISSION_DELAY = 30;

/*
 * Slurm assumes that a job with neither a memory request nor a default requires all the memory of
 * the partition's first node. So it does for --mem=0, which has_memory_request does not distinguish
 * from --mem-per-gpu.
 */
static uint64_t get_memory_per_node(const struct fw_reservation_evaluation *evaluation)
{
	const struct fw_request *request = &evaluation->request;

	if ((evaluation->job->has_memory_request && !request->is_strict) ||
	    request->memory_per_node || request->memory_per_cpu)
		return request->memory_per_node;
	return fw_get_first_node_memory(evaluation->cluster, evaluation->partition);
}

bool fw_open_evaluation(struct fw_reservation_evaluation *evaluation)
{
	const struct fw_reservation *reservation = evaluation->reservation;
	const struct fw_partition *partition = evaluation->partition;
	const struct fw_cluster *cluster = evaluation->cluster;

	evaluation->request = evaluation->job->request;
	if (!evaluation->job->has_memory_request) {
		evaluation->request.memory_per_node = partition->default_memory_per_node;
		evaluation->request.memory_per_cpu = partition->default_memory_per_cpu;
	}
	if (reservation && !evaluation->job->may_exceed_partition &&
	    !evaluation->request.max_nodes && partition->max_nodes != FW_UNLIMITED)
		evaluation->request.max_nodes = partition->max_nodes;
	evaluation->has_added_cpus = fw_add_cpus_for_memory(
		&evaluation->request, get_memory_per_node(evaluation), cluster, partition);
	evaluation->resources = fw_get_partition_resources(cluster, partition);
	evaluation->resources.nodes = fw_create_node_set(cluster->nodes.size);
	fw_copy_node_set(&evaluation->resources.nodes, partition->nodes);
	if (reservation && fw_are_jobs_confined(reservation)) {
		fw_retain_nodes(&evaluation->resources.nodes, reservation->nodes);
		evaluation->resources.reserved_cores = reservation->cores;
		evaluation->resources.tres_limits =
			reservation->cores ? reservation->tres : nullptr;
	}
	return evaluation->resources.nodes.words;
}

void fw_close_evaluation(struct fw_reservation_evaluation *evaluation)
{
	fw_free_node_set(&evaluation->resources.nodes);
}

static time_t convert_to_seconds(uint32_t minutes)
{
	return minutes == FW_UNLIMITED ? FW_YEAR : (time_t)minutes * 60;
}

/* limits may be null, for an upper bound. */
static time_t get_run_seconds(const struct fw_reservation_evaluation *evaluation,
			      const struct fw_job_limits *limits)
{
	const struct fw_job *job = evaluation->job;

	if (job->min_minutes)
		return convert_to_seconds(job->min_minutes);
	if (job->minutes)
		return convert_to_seconds(job->minutes);
	return convert_to_seconds(
		limits ? fw_resolve_minutes(evaluation->partition, limits, &evaluation->request)
		       : fw_get_default_minutes(evaluation->partition));
}

/* Without --time, a QOS, an association, another partition or --deadline may lower the limit. */
static bool is_time_limit_known(const struct fw_reservation_evaluation *evaluation)
{
	const struct fw_job *job = evaluation->job;

	return job->minutes || job->min_minutes ||
	       !(evaluation->cluster->enforces_limits || job->deadline ||
		 fw_has_multiple_items(job->partitions));
}

static time_t get_earliest_start(const struct fw_reservation_evaluation *evaluation)
{
	return fw_max_time(evaluation->cluster->now, evaluation->job->begin);
}

bool fw_can_skip_evaluation(const struct fw_reservation_evaluation *evaluation)
{
	const struct fw_cluster *cluster = evaluation->cluster;
	time_t earliest = get_earliest_start(evaluation);
	time_t end = earliest + get_run_seconds(evaluation, nullptr);

	(void)fw_charge_deadline(cluster->deadline,
				 evaluation->reservation ? 0 : 100 * cluster->reservation_count);
	for (size_t i = 0; !evaluation->reservation && i < cluster->reservation_count; i++) {
		const struct fw_reservation *other = &cluster->reservations[i];
		struct fw_schedule window = other->schedule;

		if (other->maint && fw_advance_schedule(&window, earliest) && window.start < end &&
		    fw_have_common_node(other->nodes, evaluation->partition->nodes))
			return false;
	}
	return !evaluation->reservation;
}

static time_t get_job_deadline(const struct fw_reservation_evaluation *evaluation)
{
	return evaluation->job->deadline ? evaluation->job->deadline : FW_FOREVER;
}

static bool is_confined_to_window(const struct fw_reservation_evaluation *evaluation)
{
	return evaluation->reservation && !evaluation->reservation->flex;
}

static enum fw_reservation_outcome check_window(struct fw_reservation_evaluation *evaluation)
{
	time_t seconds = is_time_limit_known(evaluation) ? evaluation->run_seconds : 0;

	evaluation->window = (struct fw_schedule){ .end = FW_FOREVER };
	if (!is_confined_to_window(evaluation))
		return FW_OUTCOME_RUNNABLE;
	evaluation->window = evaluation->reservation->schedule;
	if (!fw_advance_schedule(&evaluation->window, get_earliest_start(evaluation)))
		return FW_OUTCOME_BEGINS_AFTER_END;
	if (evaluation->window.start > get_earliest_start(evaluation) &&
	    evaluation->window.start + seconds > get_job_deadline(evaluation))
		return FW_OUTCOME_DEADLINE_MISSED;
	return FW_OUTCOME_RUNNABLE;
}

/* Slurm tries --prefer instead of --constraint, not in addition to it. */
static bool check_fit(struct fw_reservation_evaluation *evaluation)
{
	struct fw_request preferred = evaluation->request;

	evaluation->fit = fw_check_fit(&evaluation->request, &evaluation->resources);
	if (!evaluation->job->prefer || !evaluation->request.constraint)
		return !evaluation->fit.failure;
	preferred.constraint = evaluation->job->prefer;
	if (evaluation->fit.failure && fw_check_fit(&preferred, &evaluation->resources).failure)
		return false;
	evaluation->request.constraint = nullptr;
	return true;
}

static bool has_licenses(struct fw_reservation_evaluation *evaluation)
{
	const struct fw_cluster *cluster = evaluation->cluster;
	const char *requested = evaluation->job->licenses;

	while (fw_charge_deadline(cluster->deadline, 500) &&
	       fw_parse_next_tres(&requested, &evaluation->start.license)) {
		evaluation->start.available_licenses = cluster->count_licenses(
			cluster->nodes.context, evaluation->start.license.name);
		if (evaluation->start.available_licenses < evaluation->start.license.count)
			return false;
	}
	return true;
}

static bool may_start_underallocated(const struct fw_reservation_evaluation *evaluation)
{
	return evaluation->cluster->may_underallocate_cpus &&
	       evaluation->fit.failure == FW_INSUFFICIENT_TASK_SLOTS &&
	       evaluation->request.cpus_per_task > 1;
}

static enum fw_reservation_outcome check_resources(struct fw_reservation_evaluation *evaluation)
{
	const struct fw_reservation *reservation = evaluation->reservation;
	const struct fw_partition *partition = evaluation->partition;
	const struct fw_job *job = evaluation->job;
	uint64_t nodes = fw_max(job->request.min_nodes, 1);

	if (!check_fit(evaluation)) {
		evaluation->is_proved = !may_start_underallocated(evaluation);
		return FW_OUTCOME_FIT_FAILURE;
	}
	if (!reservation)
		return FW_OUTCOME_RUNNABLE;
	if (!reservation->flex && !reservation->any_nodes &&
	    nodes + job->earlier_component_nodes > reservation->node_count)
		return FW_OUTCOME_RESERVATION_NODE_COUNT;
	if (!job->may_exceed_partition &&
	    fw_max(nodes, job->request.max_nodes) > partition->max_nodes)
		return FW_OUTCOME_PARTITION_NODE_LIMIT;
	if (!job->may_exceed_partition && (job->minutes || job->min_minutes) &&
	    evaluation->run_seconds > convert_to_seconds(partition->max_minutes) &&
	    partition->max_minutes != FW_UNLIMITED)
		return FW_OUTCOME_PARTITION_TIME_LIMIT;
	return has_licenses(evaluation) ? FW_OUTCOME_RUNNABLE : FW_OUTCOME_INSUFFICIENT_LICENSES;
}

static struct fw_start_result find_start(const struct fw_reservation_evaluation *evaluation,
					 struct fw_start_search *search, time_t seconds)
{
	return fw_find_start_time(search, get_earliest_start(evaluation),
				  get_job_deadline(evaluation) - seconds, seconds);
}

static enum fw_reservation_outcome check_start_time(struct fw_reservation_evaluation *evaluation,
						    struct fw_start_search *search)
{
	time_t resubmission_time =
		fw_max_time(evaluation->cluster->now + RESUBMISSION_DELAY, evaluation->job->begin);

	evaluation->start = find_start(evaluation, search, evaluation->run_seconds);
	if (evaluation->start.status == FW_START_UNKNOWN || !evaluation->start.blocker)
		return FW_OUTCOME_RUNNABLE;
	if (evaluation->start.status == FW_START_FOUND) {
		evaluation->max_feasible_minutes = fw_find_max_time_limit(
			search, resubmission_time,
			fw_min_time(evaluation->start.time,
				    evaluation->start.blocker_window.start) -
				1,
			get_job_deadline(evaluation), evaluation->run_seconds);
		return FW_OUTCOME_DELAYED;
	}
	evaluation->is_proved = is_time_limit_known(evaluation) ||
				find_start(evaluation, search, 1).status == FW_START_IMPOSSIBLE;
	evaluation->max_feasible_minutes =
		fw_find_max_time_limit(search, resubmission_time, FW_FOREVER,
				       get_job_deadline(evaluation), evaluation->run_seconds);
	return FW_OUTCOME_BLOCKED;
}

static enum fw_reservation_outcome check_conflicts(struct fw_reservation_evaluation *evaluation)
{
	struct fw_start_search search = { .cluster = evaluation->cluster,
					  .job = evaluation->job,
					  .request = &evaluation->request,
					  .own_schedule =
						  is_confined_to_window(evaluation)
							  ? &evaluation->reservation->schedule
							  : nullptr,
					  .resources = evaluation->resources };
	enum fw_reservation_outcome outcome = FW_OUTCOME_RUNNABLE;

	evaluation->start =
		(struct fw_start_result){ .time = fw_max_time(get_earliest_start(evaluation),
							      evaluation->window.start) };
	if (fw_open_start_search(&search, evaluation->reservation) && search.conflict_count)
		outcome = check_start_time(evaluation, &search);
	fw_close_start_search(&search);
	return outcome;
}

static bool is_killed_at_end(struct fw_reservation_evaluation *evaluation)
{
	return is_confined_to_window(evaluation) && evaluation->start.status == FW_START_FOUND &&
	       fw_advance_schedule(&evaluation->window, evaluation->start.time) &&
	       evaluation->start.time + evaluation->run_seconds >
		       fw_get_kill_time(evaluation->cluster, evaluation->window.end);
}

static bool requires_down_nodes(const struct fw_reservation_evaluation *evaluation)
{
	struct fw_available_resources resources = evaluation->resources;

	resources.excludes_down_nodes = true;
	return fw_are_jobs_confined(evaluation->reservation) &&
	       evaluation->window.start <= evaluation->cluster->now &&
	       fw_check_fit(&evaluation->request, &resources).failure;
}

void fw_run_evaluation(struct fw_reservation_evaluation *evaluation)
{
	struct fw_admission admission = {};

	if (!evaluation->job->minutes && !evaluation->partition->default_minutes)
		admission = fw_get_admission(evaluation->job, evaluation->partition);
	evaluation->run_seconds = get_run_seconds(evaluation, &admission.limits);
	evaluation->is_proved = true;
	evaluation->outcome = check_window(evaluation);
	if (!evaluation->outcome)
		evaluation->outcome = check_resources(evaluation);
	if (!evaluation->outcome)
		evaluation->outcome = check_conflicts(evaluation);
	if (!evaluation->outcome && requires_down_nodes(evaluation))
		evaluation->outcome = FW_OUTCOME_NODES_DOWN;
	if (evaluation->outcome != FW_OUTCOME_NODES_DOWN &&
	    !fw_is_unrunnable(evaluation->outcome) && is_killed_at_end(evaluation))
		evaluation->outcome = FW_OUTCOME_KILLED_AT_END;
}
