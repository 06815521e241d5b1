#include "tests/unit/bind/steps.h"

#include "common/bind/default_binding.h"
#include "common/util/saturating_math.h"
#include "tests/unit/support.h"

struct test_step test_step;

void set_step_cpus(const char *ranges)
{
	fw_free_set(&test_step.cpus);
	test_step.cpus = ranges ? fw_parse_ranges(ranges) : fw_copy_set(topology.all_cpus);
}

hwloc_bitmap_t get_step_cpus_in(enum fw_level level, uint32_t group)
{
	FW_SCOPED_SET hwloc_bitmap_t groups = fw_create_set();
	hwloc_bitmap_t cpus;

	hwloc_bitmap_set(groups, group);
	cpus = fw_get_group_cpus(&topology, level, groups);
	hwloc_bitmap_and(cpus, cpus, test_step.cpus);
	return cpus;
}

void create_random_step(uint64_t *seed)
{
	uint32_t pattern = draw_random(seed, 3);
	uint32_t first = pattern == 1 ? draw_random(seed, topology.cpu_count) : 0;
	uint32_t count;

	set_step_cpus("");
	for (uint32_t i = first; i < topology.cpu_count; i++)
		if (i == first || pattern < 2 || !draw_random(seed, 3))
			hwloc_bitmap_set(test_step.cpus, topology.cpus[i].id[FW_THREAD]);
	fw_expand_to_groups(&topology, FW_CORE, test_step.cpus);
	count = fw_count_members(test_step.cpus);
	test_step.request = (struct fw_bind_request){};
	test_step.request.cpus_per_task =
		draw_random(seed, 2) ? 1 : 1 + draw_random(seed, (uint32_t)fw_min(count, 24));
	test_step.request.task_count = count / test_step.request.cpus_per_task;
	if (draw_random(seed, 3))
		test_step.request.task_count =
			1 + draw_random(seed, draw_random(seed, 2)
						      ? test_step.request.task_count
						      : (uint32_t)fw_min(
								test_step.request.task_count, 9));
}

bool plan_step(struct fw_gpu_rule *rule)
{
	struct fw_step step = { &topology, &grid, test_step.cpus, &test_step.request };
	struct fw_step_gpus gpus = { &test_step.locality, rule ? fw_get_allocated_gpus(rule) : 0,
				     rule && rule->kind ? fw_select_gpus_by_rule : nullptr, rule };
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	struct fw_binding binding;
	bool is_replaced;

	fw_free_sets(&test_step.masks);
	binding.masks = test_step.masks = fw_create_sets(test_step.request.task_count);
	fw_resolve_binding(&step, &binding, &error);
	if (rule)
		rule->task_count = test_step.request.task_count;
	is_replaced = fw_plan_binding(&step, &gpus, &binding);
	if (rule)
		fw_select_gpus_by_rule(rule, test_step.masks, test_step.selected_gpus);
	return is_replaced;
}

uint32_t assert_disjoint_and_sufficient(void)
{
	FW_SCOPED_SET hwloc_bitmap_t used = fw_create_set();

	for (uint32_t task = 0; task < test_step.request.task_count; task++) {
		if (fw_count_members(test_step.masks[task]) < test_step.request.cpus_per_task ||
		    hwloc_bitmap_intersects(test_step.masks[task], used))
			ck_abort_msg("task %u of %u has %s", task, test_step.request.task_count,
				     fw_format_ranges(test_step.masks[task]).chars);
		hwloc_bitmap_or(used, used, test_step.masks[task]);
	}
	ck_assert(hwloc_bitmap_isincluded(used, test_step.cpus));
	ck_assert(test_step.request.task_count > 1 || hwloc_bitmap_isequal(used, test_step.cpus));
	return fw_count_groups(&topology, FW_CORE, test_step.cpus) -
	       fw_count_groups(&topology, FW_CORE, used);
}

bool has_shared_core(void)
{
	FW_SCOPED_SET hwloc_bitmap_t used = fw_create_set();

	for (uint32_t task = 0; task < test_step.request.task_count; task++) {
		FW_SCOPED_SET hwloc_bitmap_t own =
			fw_get_groups(&topology, FW_CORE, test_step.masks[task]);

		if (hwloc_bitmap_intersects(own, used))
			return true;
		hwloc_bitmap_or(used, used, own);
	}
	return false;
}

uint32_t assert_equal_shares(void)
{
	uint32_t min_size = UINT32_MAX;
	uint32_t max_size = 0;

	for (uint32_t task = 0; task < test_step.request.task_count; task++) {
		min_size = (uint32_t)fw_min(min_size, fw_count_members(test_step.masks[task]));
		max_size = (uint32_t)fw_max(max_size, fw_count_members(test_step.masks[task]));
	}
	ck_assert_uint_le(max_size - min_size, grid.threads_per_core);
	return min_size;
}

struct fw_gpu_rule create_gpus(enum fw_gpu_rule_kind kind, uint32_t count,
			       const uint32_t *numa_nodes)
{
	fw_free_gpu_locality(&test_step.locality);
	fw_free_gpu_locality(&test_step.gpu_cores);
	for (uint32_t gpu = 0; gpu < count; gpu++) {
		FW_SCOPED_SET hwloc_bitmap_t nodes =
			fw_create_set_from_bits(UINT64_C(1) << numa_nodes[gpu]);

		test_step.locality.cpus[gpu] = fw_get_group_cpus(&topology, FW_NUMA, nodes);
		test_step.gpu_cores.cpus[gpu] = fw_copy_set(test_step.locality.cpus[gpu]);
		fw_expand_to_sockets(&grid, test_step.gpu_cores.cpus[gpu]);
	}
	return (struct fw_gpu_rule){ kind, 1, .cores = &test_step.gpu_cores, .gpu_count = count };
}
