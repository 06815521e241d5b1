#include "common/priority/usage/job_charge.h"

/* A resize ends a run in Slurm's accounting, so a save after it includes all time before it. */
time_t fw_get_saved_charge_time(struct fw_saved_usage saved, const struct fw_run *run)
{
	if (run->resize_time > saved.charged_until && run->resize_time <= saved.saved_at)
		return run->resize_time;
	return saved.charged_until;
}

static uint32_t get_qos_id(const struct fw_usage_store *store, void *qos)
{
	return qos ? store->view_qos(qos).id : 0;
}

void fw_record_job_allocation(struct fw_job_usage *usage, const struct fw_usage_store *store,
			      const struct fw_job_view *job)
{
	struct fw_charge_targets targets = fw_get_charge_targets(job);

	store->read_allocation(job->record, &usage->allocation);
	usage->qos_id = get_qos_id(store, targets.qos);
	usage->partition_qos_id = get_qos_id(store, targets.partition_qos);
}

void fw_init_job_usage(struct fw_job_usage *usage, const struct fw_usage_store *store,
		       const struct fw_job_view *job, const struct fw_run *run,
		       time_t charged_until)
{
	*usage = (struct fw_job_usage){ .elapsed = fw_create_elapsed_counter(run, charged_until) };
	fw_record_job_allocation(usage, store, job);
}

static void *find_assoc(const struct fw_usage_store *store, uint32_t id)
{
	return id ? store->find_assoc(store->context, id) : nullptr;
}

static void *find_qos(const struct fw_usage_store *store, uint32_t id)
{
	return id ? store->find_qos(store->context, id) : nullptr;
}

/* Returns the targets of job, and updates usage->fallback_assoc_ids for the next call. */
static struct fw_charge_targets resolve_targets(struct fw_job_usage *usage,
						const struct fw_usage_store *store,
						const struct fw_job_view *job)
{
	struct fw_charge_targets targets = fw_get_charge_targets(job);
	uint32_t *fallback_ids = usage->fallback_assoc_ids;

	targets.is_fallback = !targets.assoc;
	if (targets.is_fallback)
		targets.assoc =
			find_assoc(store, fallback_ids[0]) ?: find_assoc(store, fallback_ids[1]);

	void *account = targets.is_fallback ? targets.assoc : store->view_assoc(job->assoc).parent;
	struct fw_assoc_view view = account ? store->view_assoc(account) : (struct fw_assoc_view){};

	fallback_ids[0] = view.id;
	fallback_ids[1] = view.parent_id;
	return targets;
}

struct fw_job_charges fw_charge_job(struct fw_job_usage *usage, const struct fw_usage_store *store,
				    const struct fw_decay_settings *settings,
				    const struct fw_job_view *job, const struct fw_run *run,
				    time_t until)
{
	struct fw_elapsed_seconds seconds =
		fw_consume_elapsed_seconds(&usage->elapsed, run, run->end_time ?: until);
	struct fw_charge_targets targets = resolve_targets(usage, store, job);
	struct fw_job_charges charges = {};

	if (seconds.previous) {
		struct fw_charge_targets previous_targets = targets;

		previous_targets.qos = find_qos(store, usage->qos_id);
		previous_targets.partition_qos = find_qos(store, usage->partition_qos_id);
		charges.previous = fw_apply_charge(store, settings, &previous_targets,
						   &usage->allocation, seconds.previous);
	}
	fw_record_job_allocation(usage, store, job);
	charges.current =
		fw_apply_charge(store, settings, &targets, &usage->allocation, seconds.current);
	return charges;
}
