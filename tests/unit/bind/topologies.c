#include "tests/unit/bind/topologies.h"

#include "tests/unit/support.h"

struct fw_topology topology;
struct fw_grid grid;

void load_topology(const char *description)
{
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	hwloc_topology_t hwloc;

	fw_free_topology(&topology);
	fw_free_grid(&grid);
	ck_assert(fw_init_hwloc(&hwloc));
	ck_assert_msg(!hwloc_topology_set_synthetic(hwloc, description), "%s", description);
	ck_assert(!hwloc_topology_load(hwloc));
	ck_assert_msg(fw_read_topology(&topology, hwloc, &error), "%s", fw_get_string(&error));
	hwloc_topology_destroy(hwloc);
	grid = fw_create_grid(&topology, FW_PACKAGE);
}

void load_random_topology(uint64_t *seed)
{
	uint32_t packages = 1 + draw_random(seed, 4);
	uint32_t nodes = 1 + draw_random(seed, 4);
	uint32_t caches = 1 + draw_random(seed, 4);
	uint32_t threads = 1 << draw_random(seed, 3);
	uint32_t max_cores = 1536 / (packages * nodes * caches * threads);
	uint32_t cores = draw_random(seed, 8) ? 1 + draw_random(seed, 6) : max_cores;
	FW_SCOPED_BUFFER struct fw_string_buffer description = {};

	fw_append_format(&description, "pack:%u %s", packages,
			 draw_random(seed, 4) || nodes == 1 ? "" : "[numa] ");
	fw_append_format(&description, "group:%u [numa] %s", nodes,
			 draw_random(seed, 4) ? "" : "[numa] ");
	fw_append_format(&description, "%s:%u core:%u pu:%u", draw_random(seed, 4) ? "l3" : "group",
			 caches, cores, threads);
	if (draw_random(seed, 2) && threads > 1)
		fw_append_format(&description, "(indexes=%u*%u:1*%u)", threads,
				 packages * nodes * caches * cores, threads);
	load_topology(fw_get_string(&description));
}

void append_mask_ranges(struct fw_string_buffer *buffer, const hwloc_bitmap_t *masks,
			uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		fw_append_sentence(buffer, "%s", fw_format_ranges(masks[i]).chars);
}
