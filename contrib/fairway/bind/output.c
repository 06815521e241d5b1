#include "contrib/fairway/bind/output.h"

#include <string.h>

#include "common/bind/messages.h"
#include "common/util/value_format.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/text.h"

#define INDENT "   "

int find_cpu_owner(const struct step_binding *binding, const struct fw_cpu *cpu)
{
	int owner = OWNER_NONE;

	if (!hwloc_bitmap_isset(binding->step.cpus, cpu->id[FW_THREAD]))
		return OWNER_OUTSIDE;
	for (uint32_t task = 0; task < binding->task_count; task++)
		if (hwloc_bitmap_isset(binding->masks[task], cpu->id[FW_THREAD]))
			owner = owner == OWNER_NONE ? (int)task : OWNER_SEVERAL;
	return owner;
}

const struct fw_cpu *find_group_end(const struct step_binding *binding, const struct fw_cpu *cpu,
				    enum fw_level level)
{
	const struct fw_topology *topology = &binding->node->topology;
	const struct fw_cpu *end = cpu;

	while (end < &topology->cpus[topology->cpu_count] &&
	       !memcmp(end->id, cpu->id, (level + 1U) * sizeof(*cpu->id)))
		end++;
	return end;
}

uint64_t find_local_gpus(const struct step_binding *binding, const struct fw_cpu *cpu)
{
	uint64_t gpus = 0;

	for (uint32_t gpu = 0; gpu < binding->node->gpu_count; gpu++)
		if (hwloc_bitmap_isset(binding->node->gpu_locality.cpus[gpu], cpu->id[FW_THREAD]))
			gpus |= UINT64_C(1) << gpu;
	return gpus;
}

/* Appends the owner of each thread from cpu to end. */
static void format_core(struct fw_string_buffer *buffer, const struct step_binding *binding,
			const struct fw_cpu *cpu, const struct fw_cpu *end)
{
	static const char *const symbols[] = { [-OWNER_NONE] = ".",
					       [-OWNER_SEVERAL] = "*",
					       [-OWNER_OUTSIDE] = "-" };
	int width = snprintf(nullptr, 0, "%u", binding->task_count - 1);

	for (const char *separator = " ["; cpu < end; cpu++, separator = " ") {
		int owner = find_cpu_owner(binding, cpu);

		if (owner < 0)
			fw_append_format(buffer, "%s%*s", separator, width, symbols[-owner]);
		else
			fw_append_format(buffer, "%s%*d", separator, width, owner);
	}
	fw_append_format(buffer, "]");
}

static void print_cache_group(const struct step_binding *binding, const struct fw_cpu *cpu,
			      const struct fw_cpu *end)
{
	size_t column = (size_t)printf(INDENT);

	while (cpu < end) {
		const struct fw_cpu *next = find_group_end(binding, cpu, FW_CORE);
		FW_SCOPED_BUFFER struct fw_string_buffer core = {};

		format_core(&core, binding, cpu, next);
		if (column + core.length > MAX_LINE_WIDTH)
			column = (size_t)printf("\n" INDENT "  ") - 1;
		column += (size_t)printf("%s", fw_get_string(&core));
		cpu = next;
	}
	printf("\n");
}

static void print_numa_node(const struct step_binding *binding, const struct fw_cpu *cpu,
			    const struct fw_cpu *end)
{
	FW_SCOPED_SET hwloc_bitmap_t gpus = fw_create_set_from_bits(find_local_gpus(binding, cpu));

	printf("Package %u, NUMA node %u", cpu->id[FW_PACKAGE], cpu->id[FW_NUMA]);
	if (fw_count_members(gpus))
		printf(", GPU%s %s", fw_get_plural_suffix(fw_count_members(gpus)),
		       fw_format_ranges(gpus).chars);
	printf("\n");
	for (const struct fw_cpu *next; cpu < end; cpu = next) {
		next = find_group_end(binding, cpu, FW_CACHE);
		print_cache_group(binding, cpu, next);
	}
}

static bool has_memory_policy(const struct step_binding *binding, uint32_t task)
{
	return binding->memory_nodes && !hwloc_bitmap_iszero(binding->memory_nodes[task]);
}

void print_binding_text(const struct step_binding *binding)
{
	const struct fw_topology *topology = &binding->node->topology;

	for (const struct fw_cpu *cpu = topology->cpus, *next;
	     cpu < &topology->cpus[topology->cpu_count]; cpu = next) {
		next = find_group_end(binding, cpu, FW_NUMA);
		print_numa_node(binding, cpu, next);
	}
	printf("A row shares a cache. [ ] is a core, with each thread's task (. none, * several,\n"
	       "- not the step's).\n\n");
	for (uint32_t task = 0; task < binding->task_count; task++) {
		FW_SCOPED_BUFFER struct fw_string_buffer location = {};

		fw_format_task_location(&location, &binding->step, &binding->node->gpu_locality,
					binding->masks[task], binding->gpus[task]);
		if (has_memory_policy(binding, task))
			fw_append_format(&location, ", memory from %s",
					 fw_format_ranges(binding->memory_nodes[task]).chars);
		printf("task %u: %s\n", task, fw_get_string(&location));
	}
}

static json_t *create_set_json(hwloc_const_bitmap_t set)
{
	json_t *members = json_array();

	FW_FOR_EACH_INDEX (member, set)
		(void)json_array_append_new(members, json_integer(member));
	return members;
}

static json_t *create_numa_nodes_json(const struct node *node, hwloc_const_bitmap_t cpus)
{
	FW_SCOPED_SET hwloc_bitmap_t nodes = fw_get_groups(&node->topology, FW_NUMA, cpus);

	return create_set_json(nodes);
}

static json_t *create_task_json(const struct step_binding *binding, uint32_t task)
{
	FW_SCOPED_SET hwloc_bitmap_t gpus = fw_create_set_from_bits(binding->gpus[task]);
	hwloc_const_bitmap_t mask = binding->masks[task];

	return json_pack("{si so so so sb so}", "task", (int)task, "cpus", create_set_json(mask),
			 "numa_nodes", create_numa_nodes_json(binding->node, mask), "gpus",
			 create_set_json(gpus), "remote",
			 fw_is_remote(&binding->node->gpu_locality, mask, binding->gpus[task]),
			 "memory_nodes",
			 has_memory_policy(binding, task)
				 ? create_set_json(binding->memory_nodes[task])
				 : json_null());
}

void print_binding_json(const struct step_binding *binding)
{
	const struct node *node = binding->node;
	json_t *tasks = json_array();
	json_t *gpus = json_array();

	for (uint32_t task = 0; task < binding->task_count; task++)
		(void)json_array_append_new(tasks, create_task_json(binding, task));
	for (uint32_t gpu = 0; gpu < node->gpu_count; gpu++)
		(void)json_array_append_new(
			gpus,
			json_pack("{si so}", "gpu", (int)gpu, "numa_nodes",
				  create_numa_nodes_json(node, node->gpu_locality.cpus[gpu])));
	print_json(json_pack("{so so so}", "cpus", create_set_json(binding->step.cpus), "gpus",
			     gpus, "tasks", tasks));
}
