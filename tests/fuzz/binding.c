/*
 * The first byte of the input selects a mode and a number of tasks. The rest is the list of
 * --cpu-bind and --mem-bind.
 */
#include <string.h>

#include "common/bind/cpu_bind.h"
#include "common/bind/memory.h"
#include "tests/fuzz/targets.h"

static constexpr uint32_t MAX_TASKS = 4;

/* Two NUMA nodes of four single-threaded cores. */
static const struct fw_topology *get_topology(void)
{
	static struct fw_topology topology;
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	hwloc_topology_t hwloc;

	if (topology.cpu_count)
		return &topology;
	REQUIRE(fw_init_hwloc(&hwloc) &&
		!hwloc_topology_set_synthetic(hwloc, "numa:2 core:4 pu:1") &&
		!hwloc_topology_load(hwloc) && fw_read_topology(&topology, hwloc, &error));
	hwloc_topology_destroy(hwloc);
	return &topology;
}

static void check_cpu_bind(const struct fw_bind_request *request)
{
	bool lists_cpus = request->mode == FW_BIND_MAP_CPU || request->mode == FW_BIND_MASK_CPU;
	FW_SCOPED_SETS hwloc_bitmap_t *masks = fw_create_sets(request->task_count);
	FW_SCOPED_SET hwloc_bitmap_t listed = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	if (!fw_get_listed_masks(get_topology(), request, masks, listed, &error)) {
		REQUIRE(error.length && !strchr(fw_get_string(&error), '\n'));
		return;
	}
	for (uint32_t task = 0; task < request->task_count; task++) {
		REQUIRE(hwloc_bitmap_isincluded(masks[task],
						lists_cpus ? listed : get_topology()->all_cpus));
		REQUIRE(request->mode != FW_BIND_MAP_CPU || fw_count_members(masks[task]) == 1);
		REQUIRE(request->mode != FW_BIND_MAP_LDOM || fw_count_members(masks[task]) == 4);
	}
}

static void check_mem_bind(const struct fw_memory_request *request, uint32_t task)
{
	const struct fw_topology *topology = get_topology();
	FW_SCOPED_SET hwloc_bitmap_t nodes = fw_create_set();
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};

	if (fw_get_memory_nodes(topology, request, task, topology->all_cpus, nodes, &error))
		REQUIRE(!hwloc_bitmap_iszero(nodes) &&
			hwloc_bitmap_isincluded(nodes, topology->numa_nodes));
	else
		REQUIRE(error.length && !strchr(fw_get_string(&error), '\n'));
}

static void check_range_list(const char *list)
{
	FW_SCOPED_SET hwloc_bitmap_t set = fw_parse_ranges(list);
	struct fw_range_list formatted = fw_format_ranges(set);
	FW_SCOPED_SET hwloc_bitmap_t reparsed = fw_parse_ranges(formatted.chars);

	REQUIRE(strstr(formatted.chars, "...") || hwloc_bitmap_isequal(set, reparsed));
}

void fuzz_binding(const char *input)
{
	static const enum fw_bind_mode modes[] = { FW_BIND_MAP_CPU, FW_BIND_MASK_CPU,
						   FW_BIND_MAP_LDOM, FW_BIND_MASK_LDOM };
	unsigned selector = (unsigned char)*input;
	uint32_t last_task = selector / 4 % MAX_TASKS;
	const char *list = input + (selector != 0);

	if (selector & 0x40)
		check_cpu_bind(&(struct fw_bind_request){
			.task_count = last_task + 1, .mode = modes[selector % 4], .list = list });
	else if (selector & 0x20)
		check_mem_bind(&(struct fw_memory_request){ .mode = selector & 1 ? FW_MEMORY_MASK
										 : FW_MEMORY_MAP,
							    .list = list,
							    .is_preference = selector & 2,
							    .rank_modulus = 1 },
			       last_task);
	else
		check_range_list(list);
}
