#include "plugins/affinity/launch.h"

#include "plugins/affinity/masks.h"
#include "plugins/affinity/topology_cache.h"
#include "plugins/compat/cpu_masks.h"
#include "plugins/config/bind_options.h"

static hwloc_bitmap_t read_step_cores(slurm_cred_t *credential)
{
	char *job_cores = nullptr;
	char *step_cores = nullptr;
	uint64_t memory;
	hwloc_bitmap_t cores;

	format_core_allocs(credential, conf->node_name, conf->cpus, &job_cores, &step_cores,
			   &memory, &memory);
	cores = fw_parse_ranges(step_cores);
	xfree(job_cores);
	xfree(step_cores);
	return cores;
}

/* Returns nullptr, with the cause in error, if the step has no CPU. */
static hwloc_bitmap_t read_step_cpus(const struct fw_grid *grid, slurm_cred_t *credential,
				     uint16_t core_spec, struct fw_string_buffer *error)
{
	FW_SCOPED_SET hwloc_bitmap_t cores = read_step_cores(credential);
	FW_SCOPED_SET hwloc_bitmap_t slots =
		fw_get_core_slots(grid, cores, get_spec_thread_count(core_spec));

	if (!hwloc_bitmap_iszero(slots))
		return fw_get_slot_cpus(grid, slots);
	fw_append_format(error, "Slurm gave this step no CPU on %s.", conf->node_name);
	return nullptr;
}

bool resolve_batch_binding(batch_job_launch_msg_t *launch, struct fw_string_buffer *error)
{
	[[gnu::cleanup(fw_free_grid)]] struct fw_grid grid = compat_create_grid();
	FW_SCOPED_SET hwloc_bitmap_t cpus =
		read_step_cpus(&grid, launch->cred, launch->job_core_spec, error);

	if (!cpus)
		return false;
	xfree(launch->cpu_bind);
	append_masks(&launch->cpu_bind, &cpus, 1);
	launch->cpu_bind_type =
		(uint16_t)(CPU_BIND_MASK | (slurm_conf.task_plugin_param & CPU_BIND_VERBOSE));
	return true;
}

static void change_flags(launch_tasks_request_msg_t *launch, uint32_t removed, uint32_t added)
{
	launch->cpu_bind_type = (uint16_t)((launch->cpu_bind_type & ~removed) | added);
}

/* The user's own masks are only reformatted, with the step's CPUs for an empty one. */
static void normalize_masks(launch_tasks_request_msg_t *launch, const struct fw_step *step,
			    const hwloc_bitmap_t *masks)
{
	const char *rest = launch->cpu_bind;
	char *list = nullptr;
	char *end = nullptr;
	uint32_t task = 0;

	for (struct fw_span item; fw_read_list_item(&rest, &item); task++) {
		char *text;

		if (task < step->request->task_count)
			text = format_short_mask(masks[task]);
		else if (strspn(item.start, "0x") >= item.length)
			text = format_short_mask(step->cpus);
		else
			text = xstrndup(item.start, item.length);
		xstrfmtcatat(list, &end, "%s%s", task ? "," : "", text);
		xfree(text);
	}
	xfree(launch->cpu_bind);
	launch->cpu_bind = list;
}

static void encode_binding(launch_tasks_request_msg_t *launch, const struct fw_step *step,
			   const struct fw_binding *binding)
{
	FW_SCOPED_SET hwloc_bitmap_t cpus = fw_copy_set(step->cpus);
	bool is_shared;

	if (binding->kind == FW_BINDING_LISTED) {
		if (step->request->mode == FW_BIND_MASK_CPU)
			normalize_masks(launch, step, binding->masks);
		return;
	}
	xfree(launch->cpu_bind);
	if (binding->kind == FW_BINDING_SHARED) {
		append_masks(&launch->cpu_bind, binding->masks, 1);
		change_flags(launch, CPU_BIND_NONE, CPU_BIND_MASK);
		return;
	}
	append_masks(&launch->cpu_bind, &cpus, 1);
	is_shared = !binding->unit && hwloc_bitmap_isequal(binding->masks[0], cpus);
	if (binding->kind != FW_BINDING_DEFAULT)
		append_masks(&launch->cpu_bind, binding->masks,
			     is_shared ? 1 : step->request->task_count);
	change_flags(launch, BIND_UNIT_FLAGS, get_unit_flag(binding->unit));
}

enum fw_binding_kind decode_binding_kind(const stepd_step_rec_t *step)
{
	if (!step->cpu_bind || get_bind_mode(step->cpu_bind_type))
		return FW_BINDING_LISTED;
	if (get_bind_unit(step->cpu_bind_type))
		return FW_BINDING_DISTRIBUTED;
	return fw_has_multiple_items(step->cpu_bind) ? FW_BINDING_UNSIZED : FW_BINDING_DEFAULT;
}

static bool resolve_binding(launch_tasks_request_msg_t *launch, struct fw_step *step,
			    struct fw_string_buffer *error)
{
	FW_SCOPED_SETS hwloc_bitmap_t *masks = fw_create_sets(step->request->task_count);
	struct fw_binding binding = { .kind = FW_BINDING_REFUSED, .masks = masks };

	step->topology = lock_topology(error);
	if (step->topology)
		fw_resolve_binding(step, &binding, error);
	unlock_topology();
	if (binding.kind != FW_BINDING_REFUSED)
		encode_binding(launch, step, &binding);
	return binding.kind != FW_BINDING_REFUSED;
}

bool resolve_launch_binding(launch_tasks_request_msg_t *launch, uint32_t node,
			    struct fw_string_buffer *error)
{
	struct fw_bind_request request = read_bind_request(launch, launch->tasks_to_launch[node]);
	[[gnu::cleanup(fw_free_grid)]] struct fw_grid grid = compat_create_grid();
	FW_SCOPED_SET hwloc_bitmap_t cpus = nullptr;

	if (!request.task_count)
		return true;
	cpus = read_step_cpus(&grid, launch->cred, launch->job_core_spec, error);
	return cpus && resolve_binding(launch,
				       &(struct fw_step){
					       .grid = &grid, .cpus = cpus, .request = &request },
				       error);
}
