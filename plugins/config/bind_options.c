#include "plugins/config/bind_options.h"

#include "plugins/util/environment.h"

/* Returns the index of the first flag that is set, or 0. */
static uint8_t find_first_flag(uint32_t flags, const uint32_t *choices, size_t bytes)
{
	for (size_t index = 1; index < bytes / sizeof(*choices); index++)
		if (flags & choices[index])
			return (uint8_t)index;
	return 0;
}

enum fw_bind_mode get_bind_mode(uint32_t flags)
{
	static const uint32_t modes[] = {
		[FW_BIND_NONE] = CPU_BIND_NONE,	       [FW_BIND_RANK] = SLURM_BIND_RANK,
		[FW_BIND_MAP_CPU] = CPU_BIND_MAP,      [FW_BIND_MASK_CPU] = CPU_BIND_MASK,
		[FW_BIND_RANK_LDOM] = CPU_BIND_LDRANK, [FW_BIND_MAP_LDOM] = CPU_BIND_LDMAP,
		[FW_BIND_MASK_LDOM] = CPU_BIND_LDMASK,
	};
	static_assert(ARRAY_SIZE(modes) == FW_BIND_MASK_LDOM + 1);

	return find_first_flag(flags, modes, sizeof(modes));
}

static const uint32_t unit_flags[] = { [FW_BIND_THREADS] = CPU_BIND_TO_THREADS,
				       [FW_BIND_CORES] = CPU_BIND_TO_CORES,
				       [FW_BIND_SOCKETS] = CPU_BIND_TO_SOCKETS,
				       [FW_BIND_LDOMS] = CPU_BIND_TO_LDOMS };
static_assert(ARRAY_SIZE(unit_flags) == FW_BIND_LDOMS + 1);

enum fw_bind_unit get_bind_unit(uint32_t flags)
{
	return find_first_flag(flags, unit_flags, sizeof(unit_flags));
}

uint32_t get_unit_flag(enum fw_bind_unit unit)
{
	return unit_flags[unit];
}

static enum fw_bind_unit get_configured_autobind(void)
{
	static const uint32_t units[] = { [FW_BIND_THREADS] = CPU_AUTO_BIND_TO_THREADS,
					  [FW_BIND_CORES] = CPU_AUTO_BIND_TO_CORES,
					  [FW_BIND_SOCKETS] = CPU_AUTO_BIND_TO_SOCKETS };

	return find_first_flag(slurm_conf.task_plugin_param, units, sizeof(units));
}

static enum fw_memory_mode get_memory_mode(uint32_t flags)
{
	static const uint32_t modes[] = { [FW_MEMORY_LOCAL] = MEM_BIND_LOCAL,
					  [FW_MEMORY_RANK] = MEM_BIND_RANK,
					  [FW_MEMORY_MAP] = MEM_BIND_MAP,
					  [FW_MEMORY_MASK] = MEM_BIND_MASK };
	static_assert(ARRAY_SIZE(modes) == FW_MEMORY_MASK + 1);

	return flags & MEM_BIND_NONE ? FW_MEMORY_FIRST_TOUCH
				     : find_first_flag(flags, modes, sizeof(modes));
}

/* srun always sends an order for the nodes, so only the rest shows that the user gave one. */
static void read_order(struct fw_bind_request *request, uint32_t distribution)
{
	uint32_t sockets = distribution & SLURM_DIST_SOCKCFULL;
	bool is_plane = (distribution & SLURM_DIST_NODEMASK) == SLURM_DIST_PLANE;
	bool defaults_to_block = slurm_conf.select_type_param & CR_CORE_DEFAULT_DIST_BLOCK;

	request->has_order = sockets || is_plane;
	if (is_plane || sockets == SLURM_DIST_SOCKBLOCK || (!sockets && defaults_to_block))
		request->order = FW_BIND_BLOCK;
	else if (sockets == SLURM_DIST_SOCKCFULL)
		request->order = FW_BIND_FULL_CYCLIC;
}

static uint32_t get_specified_count(uint16_t count)
{
	return count < NO_VAL16 ? count : 0;
}

uint32_t get_spec_thread_count(uint16_t core_spec)
{
	return core_spec != NO_VAL16 && core_spec & CORE_SPEC_THREAD
		       ? core_spec & ~(uint32_t)CORE_SPEC_THREAD
		       : 0;
}

struct fw_bind_request read_bind_request(const launch_tasks_request_msg_t *launch,
					 uint32_t task_count)
{
	struct fw_bind_request request = {
		.task_count = task_count,
		.cpus_per_task = launch->cpus_per_task,
		.mode = get_bind_mode(launch->cpu_bind_type),
		.list = launch->cpu_bind,
		/* Only slurmstepd sets this, and not for a batch script. */
		.is_nested = get_environment_value(launch->env, launch->envc,
						   "SLURM_LAUNCH_NODE_IPADDR"),
		.is_interactive = launch->flags & LAUNCH_PTY,
		.needs_mask = SLURM_BINDS_INTERACTIVE_STEP &&
			      launch->step_id.step_id == SLURM_INTERACTIVE_STEP,
		.unit = get_bind_unit(launch->cpu_bind_type),
		.autobind = get_configured_autobind(),
		.memory_mode = get_memory_mode(launch->mem_bind_type),
		.threads_per_core = get_specified_count(launch->threads_per_core),
		.tasks_per_core = get_specified_count(launch->ntasks_per_core),
		.tasks_per_socket = get_specified_count(launch->ntasks_per_socket),
		.overcommits = launch->flags & LAUNCH_OVERCOMMIT,
		.has_core_spec = launch->job_core_spec != NO_VAL16,
		.spec_thread_count = get_spec_thread_count(launch->job_core_spec),
	};

	if (!request.threads_per_core && launch->cpu_bind_type & CPU_BIND_ONE_THREAD_PER_CORE)
		request.threads_per_core = 1;
	read_order(&request, launch->task_dist);
	return request;
}

struct fw_memory_request read_memory_request(uint32_t flags, const char *list,
					     uint32_t rank_modulus)
{
	return (struct fw_memory_request){ get_memory_mode(flags), list, flags & MEM_BIND_PREFER,
					   MAX(1, rank_modulus) };
}
