#include "plugins/compat/cpu_masks.h"

#include <limits.h>
#include <sched.h>

#include "common/util/index_list.h"

static void copy_to_mask(hwloc_const_bitmap_t set, void *mask, size_t size)
{
	hwloc_bitmap_to_ulongs(set, (unsigned)(size / sizeof(unsigned long)), mask);
}

unsigned long *create_kernel_mask(hwloc_const_bitmap_t set, size_t *size)
{
	size_t word_count = (size_t)MAX(1, hwloc_bitmap_nr_ulongs(set));
	unsigned long *mask = fw_allocate_array(word_count, sizeof(*mask));

	*size = word_count * sizeof(*mask);
	copy_to_mask(set, mask, *size);
	return mask;
}

bool set_cpu_affinity(pid_t pid, hwloc_const_bitmap_t cpus)
{
	size_t size;
	FW_SCOPED_ARRAY unsigned long *mask = create_kernel_mask(cpus, &size);

	return !sched_setaffinity(pid, size, (cpu_set_t *)mask);
}

hwloc_bitmap_t get_cpu_affinity(pid_t pid)
{
	unsigned long mask[FW_INDEX_LIMIT / ULONG_WIDTH];
	hwloc_bitmap_t cpus = fw_create_set();

	if (!sched_getaffinity(pid, sizeof(mask), (cpu_set_t *)mask))
		hwloc_bitmap_from_ulongs(cpus, ARRAY_SIZE(mask), mask);
	return cpus;
}

/* From 23.02, task/affinity follows the hardware where slurm.conf differs from it. */
static uint32_t select_count(uint16_t actual, uint16_t configured)
{
	return (SLURM_AT_LEAST(23, 2) ? actual : 0) ?: configured ?: 1;
}

struct fw_grid compat_create_grid(void)
{
	struct fw_grid grid = {
		.socket_count = select_count(conf->actual_sockets, conf->sockets),
		.cores_per_socket = select_count(conf->actual_cores, conf->cores),
		.threads_per_core = select_count(conf->actual_threads, conf->threads),
		.used_threads = MAX(1, conf->threads),
		.counts_cores = conf->cpus == conf->sockets * conf->cores,
		.slot_count = MAX(1, conf->block_map_size),
	};

	grid.cpu_by_slot = fw_allocate_array(grid.slot_count, sizeof(*grid.cpu_by_slot));
	for (uint32_t slot = 0; slot < grid.slot_count; slot++)
		grid.cpu_by_slot[slot] = conf->block_map ? conf->block_map[slot] : slot;
	return grid;
}

#if SLURM_AT_LEAST(23, 11)

void compat_publish_masks(stepd_step_rec_t *step, const hwloc_bitmap_t *masks)
{
	for (uint32_t task = 0; task < step->node_tasks; task++) {
		stepd_step_task_info_t *record = step->task[task];

		xfree(record->cpu_set);
#if SLURM_AT_LEAST(26, 5)
		record->cpu_set = xcpuset_alloc();
		copy_to_mask(masks[task], &record->cpu_set->mask, record->cpu_set->size);
#else
		record->cpu_set = xmalloc(sizeof(cpu_set_t));
		copy_to_mask(masks[task], record->cpu_set, sizeof(cpu_set_t));
#endif
	}
}

/* Under allow-task-sharing a task may open all the step's devices, but is still told its own. */
list_t *compat_list_bound_devices(stepd_step_rec_t *step, list_t *gres, uint32_t task,
				  [[maybe_unused]] hwloc_const_bitmap_t mask)
{
	uint32_t flags = step->flags;
	list_t *devices;

	step->flags &= ~(uint32_t)LAUNCH_GRES_ALLOW_TASK_SHARING;
	devices = compat_list_task_devices(step, gres, task);
	step->flags = flags;
	return devices;
}

#else

void compat_publish_masks([[maybe_unused]] stepd_step_rec_t *step,
			  [[maybe_unused]] const hwloc_bitmap_t *masks)
{
}

/* Slurm reads the mask of a process, so this thread takes the task's for the call. */
list_t *compat_list_bound_devices(stepd_step_rec_t *step, list_t *gres, uint32_t task,
				  hwloc_const_bitmap_t mask)
{
	FW_SCOPED_SET hwloc_bitmap_t own_mask = get_cpu_affinity(0);
	list_t *devices;

	if (!set_cpu_affinity(0, mask))
		return nullptr;
	devices = gres_g_get_devices(gres, false, step->accel_bind_type, step->tres_bind, (int)task,
				     0);
	(void)set_cpu_affinity(0, own_mask);
	return devices;
}

#endif
