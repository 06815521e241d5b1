#include "common/bind/cpu_bind.h"

#include "common/bind/distribution.h"
#include "common/util/value_format.h"

static const char *const mode_names[] = {
	[FW_BIND_NONE] = "none",	   [FW_BIND_RANK] = "rank",
	[FW_BIND_MAP_CPU] = "map_cpu",	   [FW_BIND_MASK_CPU] = "mask_cpu",
	[FW_BIND_RANK_LDOM] = "rank_ldom", [FW_BIND_MAP_LDOM] = "map_ldom",
	[FW_BIND_MASK_LDOM] = "mask_ldom",
};
static_assert(sizeof(mode_names) / sizeof(*mode_names) == FW_BIND_MASK_LDOM + 1);

static bool is_cpu_list_mode(enum fw_bind_mode mode)
{
	return mode == FW_BIND_MAP_CPU || mode == FW_BIND_MASK_CPU;
}

/* Replaces the ldoms in mask with their CPUs. An index above the last node wraps around. */
static void convert_ldoms_to_cpus(const struct fw_topology *topology, hwloc_bitmap_t *mask)
{
	FW_SCOPED_SET hwloc_bitmap_t ldoms = *mask;
	FW_SCOPED_SET hwloc_bitmap_t nodes = fw_create_set();

	FW_FOR_EACH_INDEX (ldom, ldoms)
		hwloc_bitmap_set(nodes, ldom % fw_get_set_end(topology->numa_nodes));
	*mask = fw_get_group_cpus(topology, FW_NUMA, nodes);
}

static void assign_by_rank(const struct fw_topology *topology,
			   const struct fw_bind_request *request, hwloc_bitmap_t *masks)
{
	for (uint32_t task = 0; task < request->task_count; task++) {
		if (request->mode == FW_BIND_NONE)
			hwloc_bitmap_zero(masks[task]);
		else if (request->mode == FW_BIND_RANK)
			hwloc_bitmap_only(masks[task], task % topology->cpu_count);
		else
			hwloc_bitmap_only(masks[task], task % fw_get_set_end(topology->numa_nodes));
	}
}

bool fw_get_listed_masks(const struct fw_topology *topology, const struct fw_bind_request *request,
			 hwloc_bitmap_t *masks, hwloc_bitmap_t listed,
			 struct fw_string_buffer *error)
{
	enum fw_bind_mode mode = request->mode;
	struct fw_set_list list = { request->list,
				    mode == FW_BIND_MASK_CPU || mode == FW_BIND_MASK_LDOM };
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	hwloc_bitmap_zero(listed);
	if (mode == FW_BIND_NONE || mode == FW_BIND_RANK || mode == FW_BIND_RANK_LDOM) {
		assign_by_rank(topology, request, masks);
	} else if (!fw_parse_set_list(list, request->task_count, masks, listed, &cause)) {
		fw_append_format(error, "--cpu-bind=%s: %s", mode_names[mode],
				 fw_get_string(&cause));
		return false;
	}
	for (uint32_t task = 0; mode >= FW_BIND_RANK_LDOM && task < request->task_count; task++)
		convert_ldoms_to_cpus(topology, &masks[task]);
	return true;
}

static enum fw_binding_kind share_cpus(const struct fw_step *step, hwloc_bitmap_t *masks,
				       enum fw_binding_kind kind)
{
	for (uint32_t task = 0; task < step->request->task_count; task++)
		hwloc_bitmap_copy(masks[task], step->cpus);
	return kind;
}

static enum fw_binding_kind append_advice(const struct fw_step *step,
					  struct fw_string_buffer *error, const char *advice)
{
	if (step->request->is_nested)
		advice = "An srun inside another inherits that one's binding, unless you unset "
			 "SLURM_CPU_BIND or pass --cpu-bind=quiet.";
	fw_append_sentence(error, "%s", advice);
	return FW_BINDING_REFUSED;
}

/* The message begins as that of task/affinity does, which sites and users search for. */
static enum fw_binding_kind refuse_outside_cpus(const struct fw_step *step,
						hwloc_const_bitmap_t outside,
						struct fw_string_buffer *error)
{
	fw_append_format(error,
			 "CPU binding outside of job step allocation: %s names CPU%s %.200s, "
			 "but the step has %.200s.",
			 mode_names[step->request->mode],
			 fw_get_plural_suffix(fw_count_members(outside)),
			 fw_format_ranges(outside).chars, fw_format_ranges(step->cpus).chars);
	return append_advice(step, error, "Name only those, or take the node with --exclusive.");
}

static enum fw_binding_kind refuse_partial_node(const struct fw_step *step,
						struct fw_string_buffer *error)
{
	fw_append_format(error,
			 "Entire node must be allocated for %s, but the step has CPUs %.200s.",
			 mode_names[step->request->mode], fw_format_ranges(step->cpus).chars);
	return append_advice(
		step, error,
		"Use --exclusive for the job and --whole for the step, or --cpu-bind=ldoms.");
}

static enum fw_binding_kind fill_empty_masks(const struct fw_step *step, hwloc_bitmap_t *masks,
					     struct fw_string_buffer *error)
{
	for (uint32_t task = 0; task < step->request->task_count; task++) {
		if (!hwloc_bitmap_iszero(masks[task]))
			continue;
		if (step->request->mode >= FW_BIND_RANK_LDOM) {
			fw_append_format(error,
					 "--cpu-bind=%s gives task %u no NUMA node that has CPUs.",
					 mode_names[step->request->mode], task);
			return append_advice(step, error,
					     "--cpu-bind=ldoms uses only those that do.");
		}
		hwloc_bitmap_copy(masks[task], step->cpus);
	}
	return FW_BINDING_LISTED;
}

/* A job with a core spec has the whole node, though its steps have fewer CPUs. */
static enum fw_binding_kind bind_by_mode(const struct fw_step *step, hwloc_const_bitmap_t slots,
					 hwloc_bitmap_t *masks, struct fw_string_buffer *error)
{
	const struct fw_bind_request *request = step->request;
	bool has_node = request->has_core_spec || fw_count_members(slots) == step->grid->slot_count;
	FW_SCOPED_SET hwloc_bitmap_t outside = fw_create_set();

	if ((!has_node || request->needs_mask) && request->mode == FW_BIND_NONE)
		return share_cpus(step, masks, FW_BINDING_SHARED);
	if (!has_node && !is_cpu_list_mode(request->mode))
		return refuse_partial_node(step, error);
	if (!fw_get_listed_masks(step->topology, request, masks, outside, error))
		return FW_BINDING_REFUSED;
	hwloc_bitmap_andnot(outside, outside, step->cpus);
	if (is_cpu_list_mode(request->mode) && !request->has_core_spec &&
	    !hwloc_bitmap_iszero(outside))
		return refuse_outside_cpus(step, outside, error);
	return fill_empty_masks(step, masks, error);
}

static void convert_slots_to_cpus(const struct fw_step *step, struct fw_binding *binding)
{
	for (uint32_t task = 0; task < step->request->task_count; task++) {
		FW_SCOPED_SET hwloc_bitmap_t slots = binding->masks[task];

		binding->masks[task] = fw_get_slot_cpus(step->grid, slots);
		if (binding->unit == FW_BIND_LDOMS)
			fw_expand_to_groups(step->topology, FW_NUMA, binding->masks[task]);
	}
}

static enum fw_binding_kind bind_by_unit(const struct fw_step *step, hwloc_const_bitmap_t slots,
					 struct fw_binding *binding, struct fw_string_buffer *error)
{
	const struct fw_bind_request *request = step->request;

	binding->unit = request->unit ?: fw_infer_unit(step->grid, request, slots);
	if (!binding->unit)
		return share_cpus(step, binding->masks, FW_BINDING_UNSIZED);
	if (fw_distribute_slots(step->grid, request, binding->unit, slots, binding->masks)) {
		convert_slots_to_cpus(step, binding);
		if (binding->unit != FW_BIND_SOCKETS ||
		    (request->unit ?: request->autobind) == FW_BIND_SOCKETS)
			return FW_BINDING_DISTRIBUTED;
		/* The number of tasks merely matches that of the sockets. */
		binding->unit = FW_BIND_NO_UNIT;
		return FW_BINDING_UNSIZED;
	}
	if (request->overcommits)
		return share_cpus(step, binding->masks, FW_BINDING_SHARED);
	fw_append_format(error,
			 "The step's CPUs %.200s are too few for %u task%s of %u CPU%s "
			 "under its limits for a core. Ask for more, or pass --overcommit.",
			 fw_format_ranges(step->cpus).chars, request->task_count,
			 fw_get_plural_suffix(request->task_count), request->cpus_per_task,
			 fw_get_plural_suffix(request->cpus_per_task));
	return FW_BINDING_REFUSED;
}

static bool has_binding_option(const struct fw_bind_request *request)
{
	return request->unit || request->autobind || request->has_order || request->memory_mode ||
	       request->threads_per_core || request->tasks_per_core;
}

/* Under --cpu-bind=ldoms, task/affinity rounds the step's own CPUs up to NUMA nodes too. */
void fw_resolve_binding(const struct fw_step *step, struct fw_binding *binding,
			struct fw_string_buffer *error)
{
	FW_SCOPED_SET hwloc_bitmap_t slots = fw_get_cpu_slots(step->grid, step->cpus);
	FW_SCOPED_SET hwloc_bitmap_t cpus = fw_copy_set(step->cpus);
	struct fw_step rounded = { step->topology, step->grid, cpus, step->request };

	if (step->request->unit == FW_BIND_LDOMS)
		fw_expand_to_groups(step->topology, FW_NUMA, cpus);
	binding->unit = FW_BIND_NO_UNIT;
	if (step->request->mode)
		binding->kind = bind_by_mode(&rounded, slots, binding->masks, error);
	else if (has_binding_option(step->request))
		binding->kind = bind_by_unit(&rounded, slots, binding, error);
	else
		binding->kind = share_cpus(step, binding->masks, FW_BINDING_DEFAULT);
}
