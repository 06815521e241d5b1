#include "plugins/affinity/step.h"

#include <stdio.h>

#include "common/bind/default_binding.h"
#include "common/bind/messages.h"
#include "plugins/affinity/launch.h"
#include "plugins/affinity/masks.h"
#include "plugins/affinity/topology_cache.h"
#include "plugins/compat/cpu_masks.h"
#include "plugins/config/bind_options.h"

/* Importing the topology takes milliseconds, which a step that does not need it saves. */
static bool load_topology(struct step_binding *state)
{
	if (state->node)
		return true;
	state->node = get_cached_topology();
	if (state->node)
		locate_step_gpus(&state->gpus, state->node);
	return state->node;
}

static bool parse_masks(struct step_binding *state, enum fw_bind_mode mode, const char *list,
			uint32_t count, hwloc_bitmap_t *masks)
{
	struct fw_bind_request request = { .task_count = count, .mode = mode, .list = list };
	FW_SCOPED_SET hwloc_bitmap_t listed = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	if (mode != FW_BIND_MAP_CPU && mode != FW_BIND_MASK_CPU && !load_topology(state))
		return false;
	if (fw_get_listed_masks(state->node ? &state->node->topology : nullptr, &request, masks,
				listed, &message))
		return true;
	(void)error("%s: %s", plugin_type, fw_get_string(&message));
	return false;
}

static bool read_listed_masks(struct step_binding *state, const stepd_step_rec_t *step)
{
	enum fw_bind_mode mode = get_bind_mode(step->cpu_bind_type) ?: FW_BIND_MASK_CPU;
	char *ranges = nullptr;

	if (state->is_verbose && step->step_alloc_cores)
		(void)xcpuinfo_abs_to_mac(step->step_alloc_cores, &ranges);
	state->cpus = fw_parse_ranges(ranges);
	xfree(ranges);
	if (mode == FW_BIND_NONE || (mode == FW_BIND_MASK_CPU && !step->cpu_bind))
		return true;
	state->masks = fw_create_sets(step->node_tasks);
	return parse_masks(state, mode, step->cpu_bind, step->node_tasks, state->masks);
}

/* Returns whether the plan replaced the masks. Without a topology, they stay as they are. */
static bool plan_masks(struct step_binding *state, stepd_step_rec_t *step,
		       struct fw_binding *binding)
{
	struct fw_bind_request request = read_bind_request(step->msg, step->node_tasks);
	[[gnu::cleanup(fw_free_grid)]] struct fw_grid grid = compat_create_grid();
	struct fw_step plan_step = { .grid = &grid, .cpus = state->cpus, .request = &request };
	struct fw_step_gpus gpus = describe_step_gpus(&state->gpus);

	if (!fw_needs_plan(&plan_step, &gpus, binding) || !load_topology(state))
		return false;
	plan_step.topology = &state->node->topology;
	return fw_plan_binding(&plan_step, &gpus, binding);
}

/* Converts the encoding of launch.h to the list and flags that task/affinity would leave. */
static bool finish_masks(struct step_binding *state, stepd_step_rec_t *step,
			 enum fw_binding_kind kind)
{
	const char *comma = strchr(step->cpu_bind, ',');
	const char *task_list = comma ? comma + 1 : step->cpu_bind;
	struct fw_binding binding = { kind, get_bind_unit(step->cpu_bind_type),
				      fw_create_sets(step->node_tasks) };
	char *list = nullptr;
	bool is_planned;

	state->cpus = fw_create_set();
	state->masks = binding.masks;
	if (!parse_masks(state, FW_BIND_MASK_CPU, step->cpu_bind, 1, &state->cpus) ||
	    !parse_masks(state, FW_BIND_MASK_CPU, task_list, step->node_tasks, state->masks))
		return false;
	is_planned = plan_masks(state, step, &binding);
	state->is_automatic = is_planned || kind == FW_BINDING_DEFAULT;
	if (is_planned)
		append_masks(&list, state->masks, step->node_tasks);
	else
		list = xstrdup(task_list);
	xfree(step->cpu_bind);
	step->cpu_bind = list;
	step->cpu_bind_type = (step->cpu_bind_type & ~(uint32_t)BIND_UNIT_FLAGS) | CPU_BIND_MASK;
	return true;
}

bool prepare_step_binding(struct step_binding *state, stepd_step_rec_t *step)
{
	enum fw_binding_kind kind = decode_binding_kind(step);

	if (step->step_id.step_id == SLURM_EXTERN_CONT)
		return true;
	state->is_verbose = remove_gpu_verbose(step) || step->cpu_bind_type & CPU_BIND_VERBOSE;
	init_step_gpus(&state->gpus, step);
	/* The tasks inherit the topology for --mem-bind, and cannot read it themselves. */
	if ((state->is_verbose || step->mem_bind_type) && !load_topology(state))
		return false;
	if (!(kind == FW_BINDING_LISTED ? read_listed_masks(state, step)
					: finish_masks(state, step, kind)))
		return false;
	if (state->masks)
		compat_publish_masks(step, state->masks);
	cpu_freq_cpuset_validate(step);
	return true;
}

/* The line begins as that of task/affinity does, for the scripts that parse it. */
static void report_binding(const struct step_binding *state, const stepd_step_rec_t *step,
			   uint32_t task)
{
	static const char *const units[] = { "", "-threads", "-cores", "-sockets", "-ldoms" };
	static_assert(ARRAY_SIZE(units) == FW_BIND_LDOMS + 1);
	static const char *const modes[] = { "NULL", "NONE",   "RANK",	 "MAP ",
					     "MASK", "LDRANK", "LDMAP ", "LDMASK" };
	static_assert(ARRAY_SIZE(modes) == FW_BIND_MASK_LDOM + 1);
	const stepd_step_task_info_t *record = step->task[task];
	FW_SCOPED_SET hwloc_bitmap_t mask = get_cpu_affinity(record->pid);
	char *mask_text = format_short_mask(mask);
	FW_SCOPED_BUFFER struct fw_string_buffer location = {};

	fw_format_task_location(
		&location,
		&(struct fw_step){ .topology = &state->node->topology, .cpus = state->cpus },
		&state->gpus.locality, mask, get_task_gpus(&state->gpus, task, mask));
	(void)fprintf(stderr, "cpu-bind%s=%s - %s, task %2u %2u [%d]: mask 0x%s%s; %s\n",
		      state->masks ? units[get_bind_unit(step->cpu_bind_type)] : "",
		      modes[get_bind_mode(step->cpu_bind_type)], step->node_name, record->gtid,
		      task, record->pid, mask_text, state->masks ? " set" : "",
		      fw_get_string(&location));
	xfree(mask_text);
}

/*
 * All CPUs of a task's share may be offline, or outside slurmd's cpuset. A task that did not
 * request them runs on the step's others. A task that has already died is reaped like any other.
 */
static bool apply_mask(const struct step_binding *state, const stepd_step_task_info_t *record,
		       hwloc_const_bitmap_t mask)
{
	if (set_cpu_affinity(record->pid, mask) || errno == ESRCH)
		return true;
	if (state->is_automatic && set_cpu_affinity(record->pid, state->cpus)) {
		info("%s: task %u cannot use CPUs %s, and runs on all of the step's", plugin_type,
		     record->gtid, fw_format_ranges(mask).chars);
		return true;
	}
	(void)error("Cannot bind task %u to CPUs %s: %m", record->gtid,
		    fw_format_ranges(mask).chars);
	return false;
}

bool apply_task_binding(const struct step_binding *state, const stepd_step_rec_t *step,
			uint32_t task)
{
	if (state->masks && !apply_mask(state, step->task[task], state->masks[task]))
		return false;
	if (state->is_verbose)
		report_binding(state, step, task);
	return true;
}

void hide_automatic_binding(const struct step_binding *state, stepd_step_rec_t *step)
{
	if (state->is_automatic)
		unsetenvp(step->env, "SLURM_CPU_BIND");
}

void free_step_binding(struct step_binding *state)
{
	free_step_gpus(&state->gpus);
	fw_free_set(&state->cpus);
	fw_free_sets(&state->masks);
}
