#include "tests/unit/cluster/clusters.h"

static struct fw_node read_node(const void *nodes, uint32_t index)
{
	return ((const struct fw_node *)nodes)[index];
}

static uint32_t count_cores([[maybe_unused]] const void *nodes, const void *cores,
			    [[maybe_unused]] uint32_t index)
{
	return *(const uint32_t *)cores;
}

static void format_hostlist(const struct fw_node_table *table, struct fw_node_set nodes,
			    struct fw_string_buffer *buffer)
{
	for (uint32_t node = 0; fw_find_next_node(nodes, &node); node++)
		fw_append_format(buffer, "%s%s", buffer->length ? "," : "",
				 read_node(table->context, node).name);
}

struct fw_node_table create_node_table(const struct fw_node *nodes, uint32_t count)
{
	return (struct fw_node_table){ count, nodes, read_node, count_cores, format_hostlist };
}
