#include "plugins/compat/step_limits.h"

#if SLURM_AT_LEAST(26, 11)

struct shard_allocation {
	uint64_t *count_by_device;
	int device_count;
	list_t *limits;
};

bool compat_has_controller(cgroup_ctl_type_t controller)
{
	return cgroup_g_has_feature(controller == CG_PIDS ? CG_PIDS_CONTROLLER : CG_DMEM_MAX);
}

bool compat_read_process_limit(const stepd_step_rec_t *step, cgroup_limits_t *limits)
{
	cgroup_init_limits(limits);
	limits->max_npids = step->max_npids;
	return step->max_npids < NO_VAL;
}

/* Returns 0 if device has no allocated shard, or slurmd found no memory region for it. */
static uint64_t get_allocated_bytes(const struct shard_allocation *shards,
				    const gres_device_t *device)
{
	bool has_region = device->dmem && device->dmem->state == GRES_DMEM_USABLE;

	return has_region && device->index >= 0 && device->index < shards->device_count
		       ? shards->count_by_device[device->index] * device->dmem->slice
		       : 0;
}

static int append_device_limit(void *item, void *context)
{
	const gres_device_t *device = item;
	const struct shard_allocation *shards = context;
	uint64_t bytes = get_allocated_bytes(shards, device);

	if (!bytes)
		return 0;
	cgroup_limits_t *limits = xmalloc(sizeof(*limits));

	cgroup_init_limits(limits);
	limits->dmem_region = device->dmem->region;
	limits->limit_in_bytes = bytes;
	list_append(shards->limits, limits);
	return 0;
}

list_t *compat_list_device_memory_limits(list_t *gres, cgroup_level_t level)
{
	struct shard_allocation shards = { .limits = list_create(xfree_ptr) };
	list_t *devices = gres_g_get_dmem_devices();

	shards.count_by_device = gres_get_per_bit_alloc(
		gres, level == CG_LEVEL_JOB, gres_build_id("shard"), &shards.device_count);
	if (devices && shards.count_by_device)
		(void)list_for_each_ro(devices, append_device_limit, &shards);
	xfree(shards.count_by_device);
	return shards.limits;
}

#else

bool compat_has_controller([[maybe_unused]] cgroup_ctl_type_t controller)
{
	return false;
}

bool compat_read_process_limit([[maybe_unused]] const stepd_step_rec_t *step,
			       cgroup_limits_t *limits)
{
	cgroup_init_limits(limits);
	return false;
}

list_t *compat_list_device_memory_limits([[maybe_unused]] list_t *gres,
					 [[maybe_unused]] cgroup_level_t level)
{
	return list_create(nullptr);
}

#endif
