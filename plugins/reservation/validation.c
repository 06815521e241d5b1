#include "plugins/reservation/validation.h"

#include "common/reservation/events.h"
#include "common/reservation/messages.h"
#include "plugins/controller/cluster_records.h"
#include "plugins/controller/job_association.h"
#include "plugins/controller/job_request.h"
#include "plugins/records/job_conversion.h"
#include "plugins/submit/report.h"

/* A zeroed one may be closed without being opened. */
struct resolved_job {
	struct fw_job job;
	struct job_association association;
};

static void open_resolved_job(struct resolved_job *resolved, const struct filter_call *call,
			      const struct fw_cluster *cluster, const job_desc_msg_t *description)
{
	struct fw_job *job = &resolved->job;

	*job = open_job_request(cluster, description);
	job->is_update = call->update;
	job->may_exceed_partition =
		call->update && (call->record->limit_set.time == ADMIN_SET_LIMIT ||
				 compat_is_operator(call->submitter));
	if (job->reservations)
		resolve_association(&resolved->association, description,
				    find_first_partition(cluster, job), job);
}

static void close_resolved_job(struct resolved_job *resolved)
{
	close_job_request(&resolved->job);
	free_job_association(&resolved->association);
}

static int get_fit_error_code(enum fw_fit_failure failure)
{
	switch (failure) {
	case FW_MISSING_FEATURES:
		return ESLURM_INVALID_FEATURE;
	case FW_INSUFFICIENT_NODE_MEMORY:
	case FW_INSUFFICIENT_MEMORY:
	case FW_INSUFFICIENT_MEMORY_FOR_GPUS:
		return ESLURM_INVALID_TASK_MEMORY;
	case FW_INSUFFICIENT_NODE_CPUS:
	case FW_INSUFFICIENT_CPUS:
	case FW_INSUFFICIENT_TASK_SLOTS:
		return ESLURM_TOO_MANY_REQUESTED_CPUS;
	default:
		return ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE;
	}
}

static int get_evaluation_error_code(const struct fw_reservation_evaluation *evaluation)
{
	switch (evaluation->outcome) {
	case FW_OUTCOME_FIT_FAILURE:
		return get_fit_error_code(evaluation->fit.failure);
	case FW_OUTCOME_INSUFFICIENT_LICENSES:
		return ESLURM_INVALID_LICENSES;
	case FW_OUTCOME_PARTITION_NODE_LIMIT:
	case FW_OUTCOME_RESERVATION_NODE_COUNT:
		return ESLURM_INVALID_NODE_COUNT;
	case FW_OUTCOME_DEADLINE_MISSED:
	case FW_OUTCOME_BEGINS_AFTER_END:
		return ESLURM_INVALID_TIME_VALUE;
	default:
		return ESLURM_INVALID_TIME_LIMIT;
	}
}

static int get_error_code(const struct fw_cluster *cluster, const struct fw_requester *requester,
			  const struct fw_reservation_result *check_result)
{
	static const int codes[] = {
		[FW_REJECT_ACCESS_DENIED] = ESLURM_RESERVATION_ACCESS,
		[FW_REJECT_MAX_TIME] = ESLURM_INVALID_TIME_LIMIT,
		[FW_REJECT_MAX_NODES] = ESLURM_INVALID_NODE_COUNT,
		[FW_REJECT_QOS] = ESLURM_INVALID_QOS,
	};
	static_assert(sizeof(codes) / sizeof(*codes) == FW_REJECT_INFEASIBLE);

	if (fw_is_name_unknown(cluster, requester, check_result))
		return ESLURM_RESERVATION_INVALID;
	if (check_result->reject_reason != FW_REJECT_INFEASIBLE)
		return codes[check_result->reject_reason];
	return requester->hides_nodes ? ESLURM_REQUESTED_NODE_CONFIG_UNAVAILABLE
				      : get_evaluation_error_code(&check_result->evaluation);
}

/* A user who updates another user's job sees nothing private, even what the owner may see. */
static struct fw_requester describe_requester(const struct filter_call *call,
					      const struct fw_cluster *cluster,
					      const struct fw_reservation_result *check_result,
					      struct resolved_job *resolved)
{
	uint16_t hidden = get_private_data_flags(call->submitter, PRIVATE_DATA_RESERVATIONS |
									  PRIVATE_DATA_NODES |
									  PRIVATE_DATA_PARTITIONS);
	struct fw_requester requester = { .hides_reservations = hidden & PRIVATE_DATA_RESERVATIONS,
					  .hides_nodes = hidden & (PRIVATE_DATA_NODES |
								   PRIVATE_DATA_PARTITIONS) };

	/* The charge makes the deadline read its clock before the walk over the associations. */
	if ((requester.hides_reservations ||
	     (check_result->reject_reason &&
	      check_result->reject_reason != FW_REJECT_INFEASIBLE)) &&
	    (is_submitted_by_owner(call) || compat_is_operator(call->submitter)) &&
	    fw_charge_deadline(cluster->deadline, 50'000))
		list_memberships(&resolved->association, call->job,
				 find_first_partition(cluster, &resolved->job), &requester);
	return requester;
}

static void report_rejection_or_notice(const struct filter_call *call,
				       const struct fw_cluster *cluster,
				       struct resolved_job *resolved,
				       const struct fw_reservation_result *check_result,
				       struct filter_result *result)
{
	struct fw_requester requester = describe_requester(call, cluster, check_result, resolved);
	struct fw_event event = fw_describe_reservation_result(check_result);
	struct fw_reservation_advice advice = {};
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	if (check_result->is_refused)
		result->code = get_error_code(cluster, &requester, check_result);
	if (event.enforcement.action != FW_ACTION_LOG)
		advice = fw_find_reservation_advice(cluster, &requester, &resolved->job,
						    check_result);
	fw_format_reservation_message(&message, cluster, &requester, check_result, &advice);
	if (check_result->reject_reason)
		fw_format_reservation_cause(&cause, cluster, &(struct fw_requester){},
					    check_result);
	report_event(call, result, &event, fw_get_string(&message), fw_get_string(&cause));
}

/* A limit that replaces a larger default is logged, but the user gets no notice. */
static void report_changes(const struct filter_call *call, const struct fw_cluster *cluster,
			   const struct fw_reservation_changes *changes,
			   struct filter_result *result)
{
	struct fw_event events[FW_MAX_RESERVATION_CHANGES];
	size_t count = fw_list_reservation_changes(cluster, changes, events);

	for (size_t i = 0; i < count; i++) {
		FW_SCOPED_BUFFER struct fw_string_buffer message = {};

		if (!events[i].value)
			fw_append_format(
				&message,
				"--prefer=%.*s %s dropped: the reservation cannot meet it.",
				FW_QUOTE(fw_make_span(call->job->prefer)),
				events[i].enforcement.action == FW_ACTION_REFUSE ? "is"
										 : "would be");
		report_event(call, result, &events[i], fw_get_string(&message), "");
	}
}

static void check_job(const struct filter_call *call, const struct fw_cluster *cluster,
		      struct resolved_job *resolved, const struct fw_job *original,
		      struct filter_result *result)
{
	struct fw_reservation_result check_result;

	fw_check_reservations(cluster, &resolved->job, original, &check_result);
	if ((check_result.reject_reason || check_result.evaluation.outcome) &&
	    !check_result.is_repeated)
		report_rejection_or_notice(call, cluster, resolved, &check_result, result);
	if (!result->code) {
		report_changes(call, cluster, &check_result.changes, result);
		report_changes(call, cluster, &check_result.withheld_changes, result);
		result->changes.minutes = check_result.changes.minutes;
		result->changes.max_nodes = check_result.changes.max_nodes;
		result->changes.drops_prefer = check_result.changes.drops_prefer;
	}
	fw_free_reservation_result(&check_result);
}

static bool has_reservation(const job_desc_msg_t *job)
{
	return job && get_nonempty_string(job->reservation);
}

static void validate_in_cluster(const struct filter_call *call, const struct fw_cluster *cluster,
				uint32_t earlier_component_nodes, struct filter_result *result)
{
	struct resolved_job resolved = {};
	struct resolved_job original = {};

	open_resolved_job(&resolved, call, cluster, call->job);
	resolved.job.earlier_component_nodes = earlier_component_nodes;
	if (call->before)
		open_resolved_job(&original, call, cluster, call->before);
	check_job(call, cluster, &resolved, call->before ? &original.job : nullptr, result);
	close_resolved_job(&resolved);
	close_resolved_job(&original);
}

void validate_reservations(const struct filter_call *call, uint32_t earlier_component_nodes,
			   struct filter_result *result)
{
	bool maintenance_only = !has_reservation(call->job) && !has_reservation(call->before);
	struct cluster_records records;

	open_cluster_records(&records, call->config, call->deadline);
	read_reservations(&records, maintenance_only);
	if (!maintenance_only || records.cluster.reservation_count) {
		read_partitions(&records);
		validate_in_cluster(call, &records.cluster, earlier_component_nodes, result);
	}
	close_cluster_records(&records);
}
