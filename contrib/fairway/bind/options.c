#include "contrib/fairway/bind/options.h"

#include <stdlib.h>

#include "common/cluster/tres_list.h"
#include "common/util/index_list.h"
#include "contrib/fairway/client/invocation.h"
#include "contrib/fairway/output/status.h"
#include "plugins/config/bind_options.h"

static constexpr int MAX_TASKS = 4096;

enum : uint8_t {
	TASKS = 'n',
	CPUS_PER_TASK = 'c',
	DISTRIBUTION = 'm',
	GPUS = 'G',
	OVERCOMMIT = 'O',
	PARTITION = 'p'
};

/* Options without a short form. */
enum : uint8_t {
	CPU_BIND = 128,
	CPUS,
	GPU_BIND,
	GPUS_PER_TASK,
	GRES,
	HINT,
	MEM_BIND,
	PTY,
	SVG,
	TASKS_PER_CORE,
	TASKS_PER_GPU,
	TASKS_PER_SOCKET,
	THREADS_PER_CORE,
	TOPOLOGY,
	WHOLE,
	OPTION_END
};

static const struct option options[] = {
	{ "cpu-bind", required_argument, nullptr, CPU_BIND },
	{ "cpus", required_argument, nullptr, CPUS },
	{ "cpus-per-task", required_argument, nullptr, CPUS_PER_TASK },
	{ "distribution", required_argument, nullptr, DISTRIBUTION },
	{ "exclusive", no_argument, nullptr, WHOLE },
	{ "gpu-bind", required_argument, nullptr, GPU_BIND },
	{ "gpus", required_argument, nullptr, GPUS },
	{ "gpus-per-node", required_argument, nullptr, GPUS },
	{ "gpus-per-task", required_argument, nullptr, GPUS_PER_TASK },
	{ "gres", required_argument, nullptr, GRES },
	{ "hint", required_argument, nullptr, HINT },
	{ "mem-bind", required_argument, nullptr, MEM_BIND },
	{ "ntasks", required_argument, nullptr, TASKS },
	{ "ntasks-per-core", required_argument, nullptr, TASKS_PER_CORE },
	{ "ntasks-per-gpu", required_argument, nullptr, TASKS_PER_GPU },
	{ "ntasks-per-node", required_argument, nullptr, TASKS },
	{ "ntasks-per-socket", required_argument, nullptr, TASKS_PER_SOCKET },
	{ "overcommit", no_argument, nullptr, OVERCOMMIT },
	{ "partition", required_argument, nullptr, PARTITION },
	{ "pty", no_argument, nullptr, PTY },
	{ "svg", required_argument, nullptr, SVG },
	{ "threads-per-core", required_argument, nullptr, THREADS_PER_CORE },
	{ "topology", required_argument, nullptr, TOPOLOGY },
	{ "whole", no_argument, nullptr, WHOLE },
	COMMON_LONG_OPTIONS
};

static bool is_in_slurm_parser;

/* Slurm's parsers log the error, and some then exit with 1, which is STATUS_WARNINGS here. */
static void correct_exit_status(void)
{
	if (is_in_slurm_parser)
		_exit(STATUS_BAD_USAGE);
}

static uint16_t parse_count(struct fw_span text, const char *name)
{
	uint64_t count;

	if (!fw_parse_unsigned(text, MAX_TASKS, &count) || !count)
		exit_with_error(STATUS_BAD_USAGE,
				"--%s has \"%.*s\" where a number from 1 to %d must be", name,
				FW_QUOTE(text), MAX_TASKS);
	return (uint16_t)count;
}

/* Returns 0 if the option was not specified. */
static uint16_t get_count(const char *const *values, int id)
{
	const struct option *option = options;

	while (option->val != id)
		option++;
	return values[id] ? parse_count(fw_make_span(values[id]), option->name) : 0;
}

/* srun ignores --hint if any other binding option is specified. */
static bool read_hint(const char *hint, launch_tasks_request_msg_t *launch, cpu_bind_type_t *flags)
{
	int threads = 0;
	int unused;

	if (!hint || *flags & ~(unsigned)CPU_BIND_VERBOSE || launch->threads_per_core ||
	    launch->ntasks_per_core)
		return true;
	if (verify_hint(hint, &unused, &unused, &threads, &unused, BIND_PARSER_OUTPUT(flags)))
		return false;
	launch->threads_per_core = (uint16_t)threads;
	return true;
}

static uint32_t get_implied_unit(const launch_tasks_request_msg_t *launch,
				 const char *const *values)
{
	if (values[THREADS_PER_CORE] && !(launch->cpu_bind_type & ~CPU_BIND_VERBOSE))
		return CPU_BIND_TO_THREADS;
	if (launch->cpu_bind_type & BIND_UNIT_FLAGS)
		return 0;
	if (launch->ntasks_per_core)
		return launch->ntasks_per_core == 1 ? CPU_BIND_TO_CORES : CPU_BIND_TO_THREADS;
	return launch->ntasks_per_socket ? CPU_BIND_TO_SOCKETS : 0;
}

static void read_binding(launch_tasks_request_msg_t *launch, const char *const *values)
{
	cpu_bind_type_t cpu_flags = CPU_BIND_VERBOSE;
	mem_bind_type_t memory_flags = MEM_BIND_VERBOSE;
	uint32_t plane_size = 0;

	is_in_slurm_parser = true;
	if ((values[CPU_BIND] && slurm_verify_cpu_bind(values[CPU_BIND], &launch->cpu_bind,
						       BIND_PARSER_OUTPUT(&cpu_flags))) ||
	    (values[MEM_BIND] && slurm_verify_mem_bind(values[MEM_BIND], &launch->mem_bind,
						       BIND_PARSER_OUTPUT(&memory_flags))) ||
	    !read_hint(values[HINT], launch, &cpu_flags))
		exit(STATUS_BAD_USAGE);
	if (values[DISTRIBUTION])
		launch->task_dist = verify_dist_type(values[DISTRIBUTION], &plane_size);
	if (launch->task_dist == (uint32_t)SLURM_ERROR || launch->task_dist == SLURM_DIST_UNKNOWN)
		exit_with_error(STATUS_BAD_USAGE,
				"--distribution is \"%.60s\"; try block:block or block:cyclic",
				values[DISTRIBUTION]);
	is_in_slurm_parser = false;
	launch->mem_bind_type = (uint16_t)memory_flags;
	launch->cpu_bind_type = (uint16_t)cpu_flags;
	launch->cpu_bind_type |= (uint16_t)get_implied_unit(launch, values);
}

static void read_gpu_list(struct fw_gpu_rule *rule, struct fw_span text, bool has_masks)
{
	struct fw_set_list list = { xstrndup(text.start, text.length), has_masks };
	hwloc_bitmap_t *sets = fw_create_sets(rule->task_count);
	FW_SCOPED_SET hwloc_bitmap_t listed = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	if (!fw_parse_set_list(list, rule->task_count, sets, listed, &error))
		exit_with_error(STATUS_BAD_USAGE, "--gpu-bind: %s", fw_get_string(&error));
	rule->kind = FW_GPUS_LISTED;
	rule->listed = sets;
}

static void read_gpu_bind(struct fw_gpu_rule *rule, const char *value)
{
	char *text = xstrdup(value);
	struct fw_span rest;

	(void)xstrtolower(text);
	xstrsubstitute(text, "verbose,", "");
	xstrsubstitute(text, ",verbose", "");
	rest = fw_make_span(text);
	if (fw_span_equals_string(rest, "none") || fw_span_equals_string(rest, "closest")) {
		rule->kind = fw_span_equals_string(rest, "none") ? FW_GPUS_ALL : FW_GPUS_CLOSEST;
	} else if (fw_skip_prefix(&rest, "single:") || fw_skip_prefix(&rest, "per_task:")) {
		rule->kind = *text == 's' ? FW_GPUS_SINGLE : FW_GPUS_PER_TASK;
		rule->count = parse_count(rest, "gpu-bind");
	} else if (fw_skip_prefix(&rest, "map_gpu:") || fw_skip_prefix(&rest, "mask_gpu:")) {
		read_gpu_list(rule, rest, text[2] == 's');
	} else {
		exit_with_error(
			STATUS_BAD_USAGE,
			"--gpu-bind is \"%.60s\"; it must be none, closest, single:N, per_task:N, "
			"map_gpu:LIST or mask_gpu:LIST",
			value);
	}
}

static uint32_t count_gpus(const char *const *values)
{
	return get_count(values, GPUS) ?: (uint32_t)MIN(fw_sum_gpus(values[GRES]), MAX_TASKS);
}

static void read_gpus(struct step_options *step, const char *const *values)
{
	struct fw_gpu_rule *rule = &step->gpu_rule;
	uint32_t per_task = get_count(values, GPUS_PER_TASK);
	uint32_t per_gpu = get_count(values, TASKS_PER_GPU);

	*rule = (struct fw_gpu_rule){ .task_count = step->request.task_count,
				      .selects_by_rank = SLURM_ASSIGNS_GPUS_BY_RANK };
	if (per_task || per_gpu) {
		rule->kind = per_task ? FW_GPUS_PER_TASK : FW_GPUS_SINGLE;
		rule->count = per_task ?: per_gpu;
		rule->gpu_count = per_task ? rule->task_count * per_task
					   : (rule->task_count + per_gpu - 1) / per_gpu;
	}
	rule->gpu_count = MAX(rule->gpu_count, count_gpus(values));
	if (values[GPU_BIND])
		read_gpu_bind(rule, values[GPU_BIND]);
	step->has_gpus = rule->gpu_count || values[GPU_BIND];
}

static uint32_t count_tasks(const char *const *values)
{
	uint64_t by_gpus = (uint64_t)count_gpus(values) * get_count(values, TASKS_PER_GPU);

	return get_count(values, TASKS) ?: (uint32_t)MIN(by_gpus, MAX_TASKS) ?: 1;
}

/* A step without a binding gets the CpuBind of its node or partition, or TaskPluginParam's. */
static void apply_cluster_defaults(launch_tasks_request_msg_t *launch,
				   const struct slurm_node *node, const char *partition_name)
{
	const slurm_conf_partition_t *partition = find_node_partition(node, partition_name);
	uint32_t cluster_flags = slurm_conf.task_plugin_param & (BIND_UNIT_FLAGS | CPU_BIND_NONE);

	if (!node->line)
		return;
	if (partition_name && !partition)
		exit_with_error(STATUS_BAD_USAGE,
				"--partition is \"%.60s\", but no such partition has %.60s",
				partition_name, node->name);
	if (!(launch->cpu_bind_type & ~CPU_BIND_VERBOSE))
		launch->cpu_bind_type |= (uint16_t)(node->line->cpu_bind
							    ?: (partition ? partition->cpu_bind : 0)
							    ?: cluster_flags);
	if (!launch->ntasks_per_core && slurm_conf.select_type_param & CR_ONE_TASK_PER_CORE)
		launch->ntasks_per_core = 1;
}

struct bind_arguments parse_bind_arguments(struct invocation *invocation)
{
	const char **values = xcalloc(OPTION_END, sizeof(*values));

	(void)atexit(correct_exit_status);
	for (int id;
	     (id = parse_next_option(invocation, "c:G:m:n:Op:" COMMON_SHORT_OPTIONS, options));)
		values[id] = optarg ?: "";
	if (invocation->argument_count)
		exit_with_error(STATUS_BAD_USAGE,
				"\"%.60s\" is not an option; see fairway bind --help",
				invocation->arguments[0]);
	return (struct bind_arguments){ values[CPUS], values[TOPOLOGY], values[SVG], values };
}

void load_slurm_conf(void)
{
	is_in_slurm_parser = true;
	(void)slurm_conf_init(nullptr);
	is_in_slurm_parser = false;
}

struct step_options read_step_options(const struct bind_arguments *arguments,
				      const struct slurm_node *node)
{
	const char *const *values = arguments->values;
	launch_tasks_request_msg_t launch = { .job_core_spec = NO_VAL16 };
	struct step_options step = {};

	launch.cpus_per_task = get_count(values, CPUS_PER_TASK) ?: 1;
	launch.threads_per_core = get_count(values, THREADS_PER_CORE);
	launch.ntasks_per_core = get_count(values, TASKS_PER_CORE);
	launch.ntasks_per_socket = get_count(values, TASKS_PER_SOCKET);
	launch.flags =
		(values[OVERCOMMIT] ? LAUNCH_OVERCOMMIT : 0) | (values[PTY] ? LAUNCH_PTY : 0);
	read_binding(&launch, values);
	apply_cluster_defaults(&launch, node, values[PARTITION]);
	step.request = read_bind_request(&launch, count_tasks(values));
	step.memory = read_memory_request(launch.mem_bind_type, launch.mem_bind, FW_INDEX_LIMIT);
	read_gpus(&step, values);
	return step;
}
