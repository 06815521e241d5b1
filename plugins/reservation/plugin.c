/*
 * job_submit/reservation_fairway: the hooks of the shared submit layer.
 */
#include "plugins/config/config_rules.h"
#include "plugins/controller/reservation_index.h"
#include "plugins/records/job_conversion.h"
#include "plugins/reservation/validation.h"
#include "plugins/util/environment.h"

const char plugin_name[] = "Fairway reservation validator";
const char plugin_type[] = "job_submit/reservation_fairway";
const uint32_t plugin_version = SLURM_VERSION_NUMBER;

/* Slurm presents the components of a heterogeneous job in order, in one thread. */
static thread_local struct {
	uint32_t reservation_id;
	uint32_t nodes;
} components[SLURM_MAX_HET_COMPONENTS];

/* This filter caches nothing. */
void clear_filter_caches(void)
{
}

/* Records this component, and returns the node count of the earlier ones in its reservation. */
static uint32_t count_earlier_nodes(const struct filter_call *call)
{
	const job_desc_msg_t *job = call->job;
	uint32_t offset = job->het_job_offset;
	const slurmctld_resv_t *reservation;
	uint32_t nodes = 0;

	if (call->update || offset >= SLURM_MAX_HET_COMPONENTS || fw_has_expired(call->deadline))
		return 0;
	reservation = find_job_reservation(job);
	components[offset].reservation_id = reservation ? reservation->resv_id : 0;
	components[offset].nodes =
		job->min_nodes == NO_VAL ? 1 : MIN(job->min_nodes, (uint32_t)node_record_count);
	for (uint32_t i = 0; reservation && i < offset; i++)
		if (components[i].reservation_id == reservation->resv_id)
			nodes += components[i].nodes;
	return nodes;
}

/* Each of Slurm's commands reads its own environment variable, and SLURM_RESERVATION is srun's. */
static void warn_about_ignored_variable(const struct filter_call *call,
					struct filter_result *result)
{
	const job_desc_msg_t *job = call->job;
	const char *name;

	if (get_nonempty_string(job->reservation) || !job->script || !resv_list ||
	    !list_count(resv_list))
		return;
	name = get_nonempty_string(
		get_environment_value(job->environment, job->env_size, "SLURM_RESERVATION"));
	if (name &&
	    get_configured_reservation_rule(call->config, name).enforcement.action != FW_ACTION_LOG)
		fw_append_sentence(&result->message,
				   "sbatch ignores SLURM_RESERVATION, so this job names no "
				   "reservation. Set SBATCH_RESERVATION or use --reservation.");
}

void validate_job_request(const struct filter_call *call, struct filter_result *result)
{
	validate_reservations(call, count_earlier_nodes(call), result);
	if (!result->code)
		warn_about_ignored_variable(call, result);
}
