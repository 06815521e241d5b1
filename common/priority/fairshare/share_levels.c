#include "common/priority/fairshare/share_levels.h"

#include <stdlib.h>

static void clear_links(struct fw_share_link *links, uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		links[i] = (struct fw_share_link){ .parent = FW_NO_NODE,
						   .first_child = FW_NO_NODE,
						   .next_sibling = FW_NO_NODE };
}

static void link_child(struct fw_share_link *links, uint32_t child, uint32_t parent)
{
	links[child].parent = parent;
	links[child].next_sibling = links[parent].first_child;
	links[parent].first_child = child;
}

/* A breadth-first traversal, with links as scratch space. It never reaches a cycle. */
static void order_top_down(struct fw_share_levels *levels, const struct fw_share_tree *tree)
{
	struct fw_share_link *links = levels->links;

	clear_links(links, tree->count);
	for (uint32_t i = 0; i < tree->count; i++)
		if (i != tree->root && tree->nodes[i].parent < tree->count)
			link_child(links, i, tree->nodes[i].parent);

	levels->top_down[levels->reachable_count++] = tree->root;
	for (uint32_t next = 0; next < levels->reachable_count; next++)
		for (uint32_t child = links[levels->top_down[next]].first_child;
		     child != FW_NO_NODE && levels->reachable_count < tree->count;
		     child = links[child].next_sibling)
			levels->top_down[levels->reachable_count++] = child;
}

static void link_effective_parents(struct fw_share_levels *levels, const struct fw_share_tree *tree)
{
	struct fw_share_link *links = levels->links;

	clear_links(links, tree->count);
	for (uint32_t i = 1; i < levels->reachable_count; i++) {
		uint32_t child = levels->top_down[i];
		const struct fw_share_node *node = &tree->nodes[child];
		bool skips_parent =
			node->parent != tree->root && tree->nodes[node->parent].uses_parent;
		uint32_t parent = skips_parent ? links[node->parent].parent : node->parent;

		link_child(links, child, parent);
		if (!node->uses_parent) {
			links[parent].child_shares += node->shares;
			links[parent].child_usage += node->usage;
		}
	}
}

bool fw_build_share_levels(struct fw_share_levels *levels, const struct fw_share_tree *tree)
{
	*levels = (struct fw_share_levels){
		.links = calloc(tree->count, sizeof(*levels->links)),
		.top_down = calloc(tree->count, sizeof(*levels->top_down)),
	};
	if (!levels->links || !levels->top_down)
		return false;
	order_top_down(levels, tree);
	link_effective_parents(levels, tree);
	return true;
}

void fw_free_share_levels(struct fw_share_levels *levels)
{
	free(levels->links);
	free(levels->top_down);
}

double fw_get_share_fraction(const struct fw_share_levels *levels, const struct fw_share_tree *tree,
			     uint32_t index)
{
	uint64_t total = levels->links[levels->links[index].parent].child_shares;

	return total ? tree->nodes[index].shares / (double)total : 0;
}
