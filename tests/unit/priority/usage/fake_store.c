#include "tests/unit/priority/usage/fake_store.h"

#include <string.h>

struct fw_usage_counters view_fake_usage(struct fake_usage *usage)
{
	return (struct fw_usage_counters){ &usage->raw_usage, &usage->wall_seconds,
					   usage->tres_seconds, TRES_COUNT,
					   usage->tres_half_lives };
}

static void *find_assoc(void *context, uint32_t id)
{
	struct fake_assoc *assoc = &((struct fake_store *)context)->assocs[id - 1];

	return assoc->is_deleted ? nullptr : assoc;
}

static void *find_qos(void *context, uint32_t id)
{
	return &((struct fake_store *)context)->qos[id - 1];
}

static struct fw_assoc_view view_assoc(void *record)
{
	struct fake_assoc *assoc = record;

	return (struct fw_assoc_view){ assoc->id, assoc->parent ? assoc->parent->id : 0,
				       assoc->parent, view_fake_usage(&assoc->usage),
				       assoc->run_seconds };
}

static struct fw_qos_view view_qos(void *record)
{
	struct fake_qos *qos = record;

	return (struct fw_qos_view){ qos->id, qos->no_decay, qos->usage_factor,
				     view_fake_usage(&qos->usage) };
}

static struct fw_usage_counters view_leaf_usage(void *record)
{
	struct fake_assoc *assoc = record;

	return view_fake_usage(assoc->is_leaf_usage_shared ? &assoc->usage : &assoc->leaf_usage);
}

static size_t list_qos_run_seconds([[maybe_unused]] void *context, void *qos,
				   [[maybe_unused]] void *job,
				   uint64_t *arrays[FW_MAX_QOS_RUN_SECONDS_ARRAYS])
{
	for (size_t i = 0; i < FW_MAX_QOS_RUN_SECONDS_ARRAYS; i++)
		arrays[i] = ((struct fake_qos *)qos)->run_seconds[i];
	return FW_MAX_QOS_RUN_SECONDS_ARRAYS;
}

static void read_allocation(void *record, struct fw_job_allocation *allocation)
{
	struct fake_job *job = record;

	memcpy(job->recorded_tres, job->tres, sizeof(job->tres));
	*allocation = (struct fw_job_allocation){ job->billing, job->recorded_tres, TRES_COUNT };
}

void init_fake_store(struct fake_store *fake)
{
	static const enum assoc_index parents[] = { [DIVISION] = ROOT_ACCOUNT,
						    [LAB] = DIVISION,
						    [ALICE] = LAB,
						    [BOB] = LAB,
						    [CAROL] = DIVISION };

	static_assert(sizeof(parents) / sizeof(*parents) == ASSOC_COUNT);
	*fake = (struct fake_store){ .store = { fake, find_assoc, find_qos, view_assoc, view_qos,
						view_leaf_usage, list_qos_run_seconds,
						read_allocation } };
	for (uint32_t i = 0; i < ASSOC_COUNT; i++)
		fake->assocs[i] = (struct fake_assoc){
			.id = i + 1,
			.is_leaf_usage_shared = i >= ALICE,
			.parent = i == ROOT_ACCOUNT ? nullptr : &fake->assocs[parents[i]],
		};
	for (uint32_t i = 0; i < QOS_COUNT; i++)
		fake->qos[i] = (struct fake_qos){ .id = i + 1, .usage_factor = 1 };
}

void toggle_suspension(struct fw_run *run, time_t now)
{
	if (!run->is_suspended)
		run->pre_suspend_seconds += now - (run->suspend_time ?: run->start_time);
	run->is_suspended = !run->is_suspended;
	run->suspend_time = now;
}
