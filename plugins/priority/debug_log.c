#include "plugins/priority/debug_log.h"

#include "plugins/records/priority_records.h"

static const char *get_qos_name(const slurmdb_qos_rec_t *qos)
{
	return qos ? qos->name : "none";
}

/* Appends " KEY/NAME=POINTS" for each weighted TRES. */
static void append_tres_points(struct fw_string_buffer *buffer, const char *key,
			       const struct priority_settings *settings,
			       const struct fw_priority_input *input)
{
	if (g_tres_count != (uint32_t)settings->slurm_tres_count)
		return;
	for (size_t i = 0; i < settings->policy.tres_weight_count; i++)
		fw_append_format(buffer, " %s/%s=%.2f", key,
				 assoc_mgr_tres_name_array[settings->tres_indexes[i]],
				 fw_compute_tres_points(&settings->policy, input, i));
}

void log_job_factors(const struct priority_settings *settings, const job_record_t *job,
		     struct placement placement, const struct fw_priority_input *input,
		     const struct fw_factor_points *points, uint32_t priority)
{
	FW_SCOPED_BUFFER struct fw_string_buffer fields = {};

	for (enum fw_factor_id id = 0; id < FW_FACTOR_COUNT; id++) {
		const struct fw_factor *factor = fw_get_factor(id);

		if (factor->weight_kind == FW_WEIGHT_PER_TRES)
			append_tres_points(&fields, factor->log_key, settings, input);
		else
			fw_append_format(&fields, " %s=%.*f", factor->log_key,
					 factor->weight_kind == FW_WEIGHT_NONE ? 0 : 2,
					 factor->is_subtracted ? 0.0 - points->values[id]
							       : points->values[id]);
	}
	info("PRIO: JobId=%u partition=%s qos=%s priority=%u%s", job->job_id,
	     placement.partition ? placement.partition->name : "none", get_qos_name(placement.qos),
	     priority, fw_get_string(&fields));
}
