#include "contrib/fairway/client/node/slurm_node.h"

#include <stdlib.h>

#include "common/util/span.h"

bool has_local_slurm_conf(void)
{
	const char *path = getenv("SLURM_CONF");

	if (path)
		return !access(path, R_OK);
	return !access(default_slurm_config_file, R_OK) ||
	       !access("/run/slurm/conf/slurm.conf", R_OK);
}

bool has_host(const char *hosts, const char *name)
{
	host_list list = hosts ? hostlist_create(hosts) : nullptr;
	bool is_found = list && hostlist_find(list, name) >= 0;

	if (list)
		hostlist_destroy(list);
	return is_found;
}

struct slurm_node find_slurm_node(void)
{
	struct slurm_node node = { .name = getenv("SLURMD_NODENAME") };
	slurm_conf_node_t **lines = nullptr;
	int line_count = slurm_conf.slurm_conf ? slurm_conf_nodename_array(&lines) : 0;
	char host[256] = "";

	(void)gethostname_short(host, sizeof(host));
	if (!node.name && line_count)
		node.name = slurm_conf_get_nodename(host) ?: slurm_conf_get_nodename("localhost");
	node.name = node.name ?: xstrdup(host);
	for (int i = 0; i < line_count && !node.line; i++)
		if (has_host(lines[i]->nodenames, node.name))
			node.line = lines[i];
	return node;
}

/* Returns whether SlurmdParameters, or the node's Parameters, has parameter. */
static bool has_slurmd_parameter(const struct slurm_node *node, const char *parameter)
{
	return node->line && (xstrcasestr(slurm_conf.slurmd_params, parameter) ||
			      xstrcasestr(NODE_LINE_PARAMETERS(node->line), parameter));
}

static enum fw_level get_socket_level(const struct slurm_node *node)
{
	if (has_slurmd_parameter(node, "l3cache_as_socket"))
		return FW_CACHE;
	return has_slurmd_parameter(node, "numa_node_as_socket") ? FW_NUMA : FW_PACKAGE;
}

/* A line that gives only CPUs makes each thread a socket. */
struct fw_grid create_slurm_grid(const struct slurm_node *node, const struct fw_topology *topology)
{
	struct fw_grid grid = fw_create_grid(topology, get_socket_level(node));
	const slurm_conf_node_t *line = node->line;

	if (!line)
		return grid;
	if (line->tot_sockets == grid.slot_count) {
		grid.socket_count = grid.slot_count;
		grid.cores_per_socket = grid.threads_per_core = 1;
	}
	grid.used_threads = MIN(grid.threads_per_core, MAX(1U, line->threads));
	grid.counts_cores = line->cpus == line->tot_sockets * line->cores;
	return grid;
}

/* CpuSpecList has Slurm's indexes of CPUs. CoreSpecCount takes a core from each socket in turn. */
static hwloc_bitmap_t get_specialized_cores(const slurm_conf_node_t *line,
					    const struct fw_grid *grid)
{
	FW_SCOPED_SET hwloc_bitmap_t cpus = fw_parse_ranges(line->cpu_spec_list);
	bool is_first = xstrcasestr(slurm_conf.sched_params, "spec_cores_first");
	uint32_t core_count = grid->socket_count * grid->cores_per_socket;
	hwloc_bitmap_t cores = fw_create_set();

	FW_FOR_EACH_INDEX (cpu, cpus)
		hwloc_bitmap_set(cores, cpu / grid->used_threads);
	for (uint32_t i = 0; !line->cpu_spec_list && i < MIN(line->core_spec_cnt, core_count);
	     i++) {
		uint32_t core = (i % grid->socket_count * grid->cores_per_socket) +
				(i / grid->socket_count);

		hwloc_bitmap_set(cores, is_first ? core : core_count - 1 - core);
	}
	return cores;
}

void remove_specialized_cpus(const struct slurm_node *node, const struct fw_grid *grid,
			     hwloc_bitmap_t cpus)
{
	FW_SCOPED_SET hwloc_bitmap_t cores = get_specialized_cores(node->line, grid);
	FW_SCOPED_SET hwloc_bitmap_t specialized = fw_get_core_cpus(grid, cores);

	hwloc_bitmap_andnot(cpus, cpus, specialized);
}

static bool has_node(const slurm_conf_partition_t *partition, const struct slurm_node *node)
{
	slurm_conf_nodeset_t **sets = nullptr;
	int set_count = slurm_conf_nodeset_array(&sets);

	for (int i = 0; i < set_count; i++)
		if (has_host(partition->nodes, sets[i]->name) &&
		    (has_host(sets[i]->nodes, node->name) || !xstrcasecmp(sets[i]->nodes, "ALL") ||
		     fw_list_contains(node->line->feature, fw_make_span(sets[i]->feature))))
			return true;
	return !xstrcasecmp(partition->nodes, "ALL") || has_host(partition->nodes, node->name);
}

const slurm_conf_partition_t *find_node_partition(const struct slurm_node *node, const char *name)
{
	const slurm_conf_partition_t *found = nullptr;
	slurm_conf_partition_t **partitions = nullptr;
	int count = node->line ? slurm_conf_partition_array(&partitions) : 0;

	for (int i = 0; i < count; i++)
		if (has_node(partitions[i], node) && (name ? !xstrcmp(partitions[i]->name, name)
							   : !found || partitions[i]->default_flag))
			found = partitions[i];
	return found;
}

bool is_shared_node(const struct slurm_node *node)
{
	slurm_conf_partition_t **partitions = nullptr;
	int count = node->line ? slurm_conf_partition_array(&partitions) : 0;

	for (int i = 0; i < count; i++)
		if (partitions[i]->max_share && has_node(partitions[i], node))
			return !xstrstr(slurm_conf.select_type, "linear");
	return false;
}
