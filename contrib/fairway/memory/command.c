/*
 * fairway memory: prints each node's configured, free and unallocated memory.
 */
#include "contrib/fairway/memory/command.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "contrib/fairway/client/cluster.h"
#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/output/json.h"
#include "plugins/compat/node_info.h"

static const char help[] =
	"Usage: fairway memory [--json] [-p PARTITION[,PARTITION...]]\n"
	"\n"
	"Shows each node's memory in megabytes:\n"
	"  TOTAL        what slurm.conf gives it\n"
	"  FREE         what its system last reported as free; page cache counts as used\n"
	"  UNALLOCATED  what Slurm can still give to jobs\n";

/* Sizes are in MiB. */
struct node_row {
	const char *name;
	char *state;
	uint64_t total;
	uint64_t free; /* NO_VAL64 or more if the node has not reported it */
	uint64_t unallocated;
};

static struct node_row read_row(const struct cluster_info *info, uint32_t index)
{
	node_info_t *node = &info->nodes->node_array[index];
	uint64_t allocatable = fw_get_node(&info->cluster.nodes, index).memory;
	struct node_row row = { node->name, xstrdup(node_state_string(node->node_state)),
				node->real_memory, node->free_mem,
				allocatable - MIN(allocatable, compat_get_allocated_memory(node)) };

	(void)xstrtolower(row.state);
	return row;
}

static struct fw_node_set select_nodes(const struct cluster_info *info, const char *partitions)
{
	struct fw_node_set nodes = create_node_set(info, nullptr);

	for (uint32_t node = 0; !partitions && node < nodes.size; node++)
		fw_add_node(&nodes, node);
	for (struct fw_span name; fw_read_list_item(&partitions, &name);) {
		const struct fw_partition *partition = fw_find_partition(&info->cluster, name);

		if (!partition)
			exit_with_error(STATUS_BAD_USAGE,
					"there is no partition \"%.*s\"; see sinfo",
					FW_QUOTE(name));
		fw_add_nodes(&nodes, partition->nodes);
	}
	return nodes;
}

static void print_table(const struct node_row *rows, size_t row_count)
{
	int width = (int)strlen("NODE");

	for (size_t i = 0; i < row_count; i++)
		width = MAX(width, (int)strlen(rows[i].name));
	printf("%-*s %10s %10s %12s  %s\n", width, "NODE", "TOTAL", "FREE", "UNALLOCATED", "STATE");
	for (const struct node_row *row = rows; row < &rows[row_count]; row++) {
		printf("%-*s %9" PRIu64 "M ", width, row->name, row->total);
		if (row->free < NO_VAL64)
			printf("%9" PRIu64 "M", row->free);
		else
			printf("%10s", "-");
		printf(" %11" PRIu64 "M  %s\n", row->unallocated, row->state);
	}
}

static void print_json_rows(const struct node_row *rows, size_t row_count)
{
	json_t *list = json_array();

	for (const struct node_row *row = rows; row < &rows[row_count]; row++)
		(void)json_array_append_new(
			list, json_pack("{so ss sI so sI}", "name", create_json_string(row->name),
					"state", row->state, "total_mb", (json_int_t)row->total,
					"free_mb",
					row->free < NO_VAL64 ? json_integer((json_int_t)row->free)
							     : json_null(),
					"unallocated_mb", (json_int_t)row->unallocated));
	print_json(json_pack("{so}", "nodes", list));
}

static enum exit_status run_memory(struct invocation *invocation)
{
	static const struct option options[] = { { "partition", required_argument, nullptr, 'p' },
						 COMMON_LONG_OPTIONS };
	const char *partitions = nullptr;
	struct fw_node_set nodes;
	struct cluster_info info;
	struct node_row *rows;
	size_t row_count = 0;

	while (parse_next_option(invocation, "p:" COMMON_SHORT_OPTIONS, options))
		partitions = optarg;
	if (invocation->argument_count)
		exit_with_error(STATUS_BAD_USAGE,
				"\"%.60s\" is not an option; see fairway memory --help",
				invocation->arguments[0]);
	connect_to_slurm();
	load_nodes(&info);
	if (partitions)
		load_partitions(&info);
	nodes = select_nodes(&info, partitions);
	rows = xcalloc(nodes.size + 1, sizeof(*rows));
	for (uint32_t node = 0; fw_find_next_node(nodes, &node); node++)
		if (info.nodes->node_array[node].name)
			rows[row_count++] = read_row(&info, node);
	(invocation->is_json ? print_json_rows : print_table)(rows, row_count);
	return STATUS_OK;
}

const struct subcommand memory_subcommand = {
	.name = "memory",
	.summary = "show each node's total, free and unallocated memory",
	.help = help,
	.run = run_memory,
};
