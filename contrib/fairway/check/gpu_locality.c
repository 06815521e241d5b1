/*
 * The controller picks the cores of a job or step by the sockets in its GPUs' Cores. A part of a
 * node is local to its GPUs only if those sockets lie within the GPUs' NUMA nodes.
 */
#include "contrib/fairway/check/checks.h"

#include "common/util/value_format.h"
#include "contrib/fairway/check/plugin_list.h"
#include "contrib/fairway/client/node/node.h"

/* Configuration lines: up to three for slurm.conf, and for gres.conf a comment and one per GPU. */
struct config_fix {
	struct fw_string_buffer lines[FW_MAX_GPUS + 4];
	size_t line_count;
};

static bool has_locality(const struct node *node, uint32_t gpu)
{
	return node->gpu_locality.cpus[gpu] && !hwloc_bitmap_iszero(node->gpu_locality.cpus[gpu]);
}

/* Returns the GPUs whose jobs the controller may give remote cores. No Cores means all cores. */
static hwloc_bitmap_t find_gpus_with_remote_cores(const struct node *node)
{
	hwloc_bitmap_t gpus = fw_create_set();

	for (uint32_t gpu = 0; gpu < node->gpu_count; gpu++) {
		hwloc_const_bitmap_t cores = node->gpu_cores.cpus[gpu];
		FW_SCOPED_SET hwloc_bitmap_t cpus =
			fw_copy_set(hwloc_bitmap_iszero(cores) ? node->topology.all_cpus : cores);

		fw_expand_to_sockets(&node->grid, cpus);
		if (has_locality(node, gpu) &&
		    !hwloc_bitmap_isincluded(cpus, node->gpu_locality.cpus[gpu]))
			hwloc_bitmap_set(gpus, gpu);
	}
	return gpus;
}

/* Returns whether the local CPUs of each GPU are whole sockets of grid. */
static bool has_aligned_sockets(const struct node *node, const struct fw_grid *grid)
{
	for (uint32_t gpu = 0; gpu < node->gpu_count; gpu++) {
		FW_SCOPED_SET hwloc_bitmap_t cpus =
			fw_get_local_cpus(&node->gpu_locality, UINT64_C(1) << gpu);

		fw_expand_to_sockets(grid, cpus);
		if (has_locality(node, gpu) &&
		    !hwloc_bitmap_isequal(cpus, node->gpu_locality.cpus[gpu]))
			return false;
	}
	return true;
}

static struct fw_string_buffer *add_line(struct config_fix *fix)
{
	return &fix->lines[fix->line_count++];
}

static void free_fix(struct config_fix *fix)
{
	while (fix->line_count)
		fw_free_buffer(&fix->lines[--fix->line_count]);
}

static void add_slurm_conf_lines(struct config_fix *fix, const struct node *node,
				 const struct fw_grid *grid)
{
	const char *parameters = slurm_conf.slurmd_params;
	struct fw_string_buffer *line;

	fw_append_format(add_line(fix),
			 "# slurm.conf: keep the node's other keys, except Boards and "
			 "SocketsPerBoard");
	if (!SLURM_HAS_NODE_PARAMETERS)
		fw_append_format(add_line(fix), "SlurmdParameters=%s%snuma_node_as_socket",
				 parameters ?: "", parameters ? "," : "");
	line = add_line(fix);
	fw_append_format(line, "NodeName=%s Sockets=%u CoresPerSocket=%u ThreadsPerCore=%u",
			 node->config.name, grid->socket_count, grid->cores_per_socket,
			 MIN(grid->threads_per_core, MAX(1U, node->config.line->threads)));
	parameters = NODE_LINE_PARAMETERS(node->config.line);
	if (SLURM_HAS_NODE_PARAMETERS)
		fw_append_format(line, " Parameters=%s%snuma_node_as_socket", parameters ?: "",
				 parameters ? "," : "");
}

static void add_gres_conf_lines(struct config_fix *fix, const struct node *node,
				const struct fw_grid *grid)
{
	fw_append_format(add_line(fix), "# gres.conf: replace the node's GPUs");
	for (uint32_t index = 0; index < node->gres.gpu_count; index++) {
		const struct gres_gpu *gpu = &node->gres.gpus[index];
		FW_SCOPED_SET hwloc_bitmap_t cpus =
			fw_get_local_cpus(&node->gpu_locality, UINT64_C(1) << index);
		FW_SCOPED_SET hwloc_bitmap_t cores = fw_get_cpu_cores(grid, cpus);
		struct fw_string_buffer *line = add_line(fix);

		fw_append_format(line, "NodeName=%s Name=gpu %s=%s%s", node->config.name,
				 gpu->has_multiple_files ? "MultipleFiles" : "File", gpu->files,
				 gpu->other_options ?: "");
		if (has_locality(node, index))
			fw_append_format(line, " Cores=%s", fw_format_ranges(cores).chars);
	}
}

/* Completes message with the fix, which is for grid: node->grid if keeps_sockets. */
static void report_fix(struct fw_reporter reporter, const struct node *node,
		       const struct fw_grid *grid, bool keeps_sockets,
		       struct fw_string_buffer *message)
{
	[[gnu::cleanup(free_fix)]] struct config_fix fix = {};
	struct fw_diagnostic diagnostic = {
		.severity = is_shared_node(&node->config) ? FW_WARNING : FW_NOTE,
		.kind = "gpu",
	};

	if (!keeps_sockets)
		add_slurm_conf_lines(&fix, node, grid);
	if (node->gres.gpu_count)
		add_gres_conf_lines(&fix, node, grid);
	if (!keeps_sockets && !SLURM_HAS_NODE_PARAMETERS)
		fw_append_sentence(message,
				   "SlurmdParameters applies to all nodes, so each must then "
				   "count its NUMA nodes as Sockets.");
	fw_append_sentence(message,
			   "Drain the node, set these lines, and restart slurmctld and slurmd");
	diagnostic.message = *message;
	diagnostic.fix_lines = fix.lines;
	diagnostic.fix_line_count = fix.line_count;
	reporter.report(&diagnostic, reporter.context);
}

static void report_remote_cores(struct fw_reporter reporter, const struct node *node,
				hwloc_const_bitmap_t gpus)
{
	bool keeps_sockets = has_aligned_sockets(node, &node->grid);
	struct fw_grid grid = keeps_sockets ? node->grid : fw_create_grid(&node->topology, FW_NUMA);
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	fw_append_format(
		&message,
		"a job or step that has only a part of %.100s can get cores outside the NUMA node "
		"of GPU%s %.100s.",
		node->config.name, fw_get_plural_suffix(fw_count_members(gpus)),
		fw_format_ranges(gpus).chars);
	if (has_aligned_sockets(node, &grid))
		report_fix(reporter, node, &grid, keeps_sockets, &message);
	else
		report_diagnostic(
			reporter, FW_NOTE, "gpu",
			"%s Slurm cannot describe NUMA nodes of unequal size, so use --exclusive",
			fw_get_string(&message));
}

void check_gpu_locality(struct fw_reporter reporter)
{
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	struct node node;
	FW_SCOPED_SET hwloc_bitmap_t gpus = nullptr;

	if (!has_plugin(slurm_conf.task_plugin, "affinity_fairway") || !find_slurm_node().line)
		return;
	if (!load_local_node(&node, &error)) {
		report_diagnostic(reporter, FW_ERROR, "gpu", "%s Correct that and check again",
				  fw_get_string(&error));
		return;
	}
	gpus = find_gpus_with_remote_cores(&node);
	if (!hwloc_bitmap_iszero(gpus))
		report_remote_cores(reporter, &node, gpus);
}
