/*
 * fairway bind: the masks that task/affinity_fairway gives a step on one node. It needs no
 * controller, and reads slurm.conf and gres.conf only for this machine.
 */
#include "contrib/fairway/bind/command.h"

#include "common/bind/default_binding.h"
#include "common/bind/distribution.h"
#include "common/util/value_format.h"
#include "contrib/fairway/bind/options.h"
#include "contrib/fairway/bind/output.h"
#include "contrib/fairway/output/file.h"

static const char help[] =
	"Usage: fairway bind [--json] [--svg FILE] [--topology FILE.xml] [--cpus LIST]\n"
	"                    [SRUN-OPTION...]\n"
	"\n"
	"Shows the CPUs, GPUs and NUMA nodes that a step's tasks would get on one node.\n"
	"  --topology FILE.xml  a node that \"lstopo --disallowed FILE.xml\" saved; by\n"
	"                       default this host, with its slurm.conf and gres.conf\n"
	"  --cpus LIST          the step's CPUs, as 0-3,8-11; by default all you may use\n"
	"  --svg FILE           also write the binding as an SVG image\n"
	"\n"
	"It accepts these options of srun:\n"
	"  -n, -c, -m, -O, -p, --cpu-bind, --mem-bind, --hint, --threads-per-core,\n"
	"  --ntasks-per-core, --ntasks-per-socket, -G, --gpus-per-task, --ntasks-per-gpu,\n"
	"  --gpu-bind, --gpus-per-node, --gres, --ntasks-per-node, --pty, --whole, --exclusive\n";

static void load_node(struct node *node, const char *topology_path)
{
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	if (topology_path) {
		load_xml_node(node, topology_path);
		return;
	}
	if (has_local_slurm_conf())
		load_slurm_conf();
	if (!load_local_node(node, &error))
		exit_with_error(STATUS_ERRORS, "%s", fw_get_string(&error));
}

static hwloc_const_bitmap_t get_step_cpus(const struct node *node, const char *ranges)
{
	hwloc_const_bitmap_t cpus = ranges ? fw_parse_ranges(ranges) : node->usable_cpus;

	if (hwloc_bitmap_iszero(cpus) || !hwloc_bitmap_isincluded(cpus, node->topology.all_cpus))
		exit_with_error(STATUS_BAD_USAGE,
				"--cpus is \"%.60s\"; it must be a list within %.200s",
				ranges ?: "", fw_format_ranges(node->topology.all_cpus).chars);
	return cpus;
}

static void complete_gpu_rule(struct fw_gpu_rule *rule, const struct node *node)
{
	if (!node->gpu_count || rule->gpu_count > node->gpu_count)
		exit_with_error(STATUS_ERRORS, "the step needs %u GPU%s, but the node has %u",
				MAX(1, rule->gpu_count),
				fw_get_plural_suffix(MAX(1, rule->gpu_count)), node->gpu_count);
	rule->cores = &node->gpu_cores;
	rule->gpu_count = rule->gpu_count ?: node->gpu_count;
	for (uint32_t task = 0; rule->kind == FW_GPUS_LISTED && task < rule->task_count; task++)
		if (fw_get_set_end(rule->listed[task]) > rule->gpu_count)
			exit_with_error(STATUS_ERRORS, "--gpu-bind: the step has no GPU %u",
					fw_get_set_end(rule->listed[task]) - 1);
	/* Slurm binds no GPU where a node has one task. */
	if (rule->task_count == 1)
		rule->kind = FW_GPUS_ALL;
}

static void require_enough_cpus(const struct fw_step *step)
{
	const struct fw_bind_request *request = step->request;
	uint32_t thread_limit = fw_get_thread_limit(step->grid, request);
	uint32_t required = request->task_count * request->cpus_per_task;
	uint32_t available = fw_count_members(step->cpus);

	if (thread_limit)
		available = MIN(available, fw_count_groups(step->topology, FW_CORE, step->cpus) *
						   thread_limit);
	if (required > available && !request->overcommits)
		exit_with_error(STATUS_ERRORS,
				"the step needs %u CPUs, but has %u; see --overcommit", required,
				available);
}

static hwloc_bitmap_t *plan_cpus(const struct fw_step *step, const struct node *node,
				 struct step_options *options)
{
	struct fw_gpu_rule *rule = &options->gpu_rule;
	struct fw_step_gpus gpus = { &node->gpu_locality,
				     options->has_gpus ? fw_get_allocated_gpus(rule) : 0,
				     rule->kind == FW_GPUS_ALL ? nullptr : fw_select_gpus_by_rule,
				     rule };
	struct fw_binding binding = { .masks = fw_create_sets(step->request->task_count) };
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	require_enough_cpus(step);
	fw_resolve_binding(step, &binding, &error);
	if (binding.kind == FW_BINDING_REFUSED)
		exit_with_error(STATUS_ERRORS, "%s", fw_get_string(&error));
	(void)fw_plan_binding(step, &gpus, &binding);
	/* The step's cpuset cuts a mask that was rounded up to a NUMA node. */
	for (hwloc_bitmap_t *mask = binding.masks; *mask; mask++)
		hwloc_bitmap_and(*mask, *mask, step->cpus);
	return binding.masks;
}

static hwloc_bitmap_t *plan_memory(const struct step_binding *binding,
				   const struct fw_memory_request *request)
{
	hwloc_bitmap_t *nodes = fw_create_sets(binding->task_count);
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	for (uint32_t task = 0; task < binding->task_count; task++)
		if (!fw_get_memory_nodes(&binding->node->topology, request, task,
					 binding->masks[task], nodes[task], &error))
			exit_with_error(STATUS_ERRORS, "%s", fw_get_string(&error));
	return nodes;
}

static void write_svg_file(const struct step_binding *binding, const char *path)
{
	FILE *file = open_output_file(path);

	write_binding_svg(binding, file);
	close_output_file(file, path);
}

static enum exit_status run_bind(struct invocation *invocation)
{
	struct bind_arguments arguments = parse_bind_arguments(invocation);
	struct step_options options;
	struct node node;
	struct step_binding binding = { .node = &node };
	uint64_t *gpus;

	load_node(&node, arguments.topology_path);
	options = read_step_options(&arguments, &node.config);
	if (options.has_gpus)
		complete_gpu_rule(&options.gpu_rule, &node);
	binding.task_count = options.request.task_count;
	binding.step = (struct fw_step){ &node.topology, &node.grid,
					 get_step_cpus(&node, arguments.cpus), &options.request };
	binding.masks = plan_cpus(&binding.step, &node, &options);
	binding.gpus = gpus = xcalloc(binding.task_count, sizeof(*gpus));
	if (options.has_gpus)
		fw_select_gpus_by_rule(&options.gpu_rule, binding.masks, gpus);
	if (options.memory.mode)
		binding.memory_nodes = plan_memory(&binding, &options.memory);
	if (arguments.svg_path)
		write_svg_file(&binding, arguments.svg_path);
	(invocation->is_json ? print_binding_json : print_binding_text)(&binding);
	return STATUS_OK;
}

const struct subcommand bind_subcommand = {
	.name = "bind",
	.summary = "show where a step's tasks would run on a node",
	.help = help,
	.run = run_bind,
};
