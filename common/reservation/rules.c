#include "common/reservation/rules.h"

#include "common/limits/job_limits.h"
#include "common/util/saturating_math.h"

static bool find_forbidden_qos(const char *allowed, const char *requested, const char *exempt,
			       struct fw_span *qos)
{
	while (allowed && fw_read_list_item(&requested, qos))
		if (!fw_list_contains(allowed, *qos) && !fw_list_contains(exempt, *qos))
			return true;
	return false;
}

/* The values of exempt are allowed even if they violate rule. Sets *qos for FW_REJECT_QOS. */
static enum fw_reject_reason check_rule(const struct fw_reservation_rule *rule,
					const struct fw_job *job, const struct fw_job *exempt,
					struct fw_span *qos)
{
	uint32_t minutes = job->minutes ? job->minutes : job->min_minutes;

	if (rule->max_minutes && minutes > fw_max(rule->max_minutes, exempt->minutes))
		return FW_REJECT_MAX_TIME;
	if (rule->max_nodes &&
	    job->request.min_nodes > fw_max(rule->max_nodes, exempt->request.min_nodes))
		return FW_REJECT_MAX_NODES;
	return find_forbidden_qos(rule->qos, job->qos, exempt->qos, qos) ? FW_REJECT_QOS
									 : FW_REJECT_NONE;
}

static void apply_limit(uint32_t *value, struct fw_span *source, uint32_t limit,
			struct fw_span name)
{
	fw_lower_limit(value, limit);
	if (limit && *value == limit)
		*source = name;
}

static void apply_rule(const struct fw_cluster *cluster, struct fw_span name,
		       const struct fw_job *job, const struct fw_job *original,
		       struct fw_reservation_result *result)
{
	static const struct fw_job no_exemptions;
	struct fw_reservation_rule rule = fw_look_up_reservation_rule(cluster, name);
	bool is_enforced = rule.enforcement.action == FW_ACTION_REFUSE;
	struct fw_reservation_changes *changes =
		is_enforced ? &result->changes : &result->withheld_changes;
	bool was_in_reservation = original && fw_list_contains(original->reservations, name);
	struct fw_span qos = {};
	enum fw_reject_reason reject_reason =
		check_rule(&rule, job, was_in_reservation ? original : &no_exemptions, &qos);

	if (reject_reason &&
	    (!result->reject_reason || rule.enforcement.action < result->rule.enforcement.action)) {
		result->reject_reason = reject_reason;
		result->is_refused = is_enforced;
		result->reservation_name = name;
		result->rule = rule;
		result->forbidden_qos = qos;
	}
	if (reject_reason)
		return;
	if (!job->minutes)
		apply_limit(&changes->minutes, &changes->minutes_source, rule.max_minutes, name);
	if (rule.max_nodes >= job->request.min_nodes &&
	    (!job->request.max_nodes || job->request.max_nodes > rule.max_nodes) &&
	    (!was_in_reservation || job->request.max_nodes != original->request.max_nodes))
		apply_limit(&changes->max_nodes, &changes->nodes_source, rule.max_nodes, name);
}

static void clamp_change(uint32_t *value, uint64_t limit, uint32_t minimum)
{
	if (*value && limit)
		*value = (uint32_t)fw_max(fw_min(*value, limit), minimum);
}

/*
 * A limit that is written into the job must not exceed what it would get in any of its partitions.
 */
static void clamp_changes_to_defaults(const struct fw_cluster *cluster, const struct fw_job *job,
				      struct fw_reservation_changes *changes)
{
	struct fw_partition_list partitions;

	if (!changes->minutes && !changes->max_nodes)
		return;
	fw_list_partitions(cluster, job, &partitions);
	for (size_t i = 0; i < partitions.count; i++) {
		const struct fw_partition *partition = partitions.items[i];
		struct fw_job_limits limits = fw_get_admission(job, partition).limits;

		clamp_change(&changes->minutes, fw_get_default_minutes(partition),
			     job->min_minutes);
		clamp_change(&changes->minutes, fw_get_max_minutes(&limits, &job->request),
			     job->min_minutes);
		clamp_change(&changes->max_nodes, partition->max_nodes, job->request.min_nodes);
		if (limits.is_enforced)
			clamp_change(&changes->max_nodes, limits.max_per_job[FW_TRES_NODE],
				     job->request.min_nodes);
	}
}

void fw_apply_reservation_rules(const struct fw_cluster *cluster, const struct fw_job *job,
				const struct fw_job *original, struct fw_reservation_result *result)
{
	const char *names = job->reservations;

	for (struct fw_span name; !result->is_refused && fw_read_list_item(&names, &name);)
		apply_rule(cluster, name, job, original, result);
	clamp_changes_to_defaults(cluster, job, &result->changes);
	clamp_changes_to_defaults(cluster, job, &result->withheld_changes);
}
