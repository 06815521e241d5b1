#include "common/bind/gpu_affinity.h"

#include <stdlib.h>

#include "common/util/saturating_math.h"

/* The CPUs that a task accepts, from the narrowest set to the widest. */
enum scope : uint8_t {
	SCOPE_PREFERRED,
	SCOPE_PACKAGE,
	SCOPE_ANY,
	SCOPE_COUNT
};

/* A group searches the pool once for each of these kinds of CPU, in this order. */
enum search_pass : uint8_t {
	PASS_UNCONTESTED, /* no other group accepts the CPU, or has a thread of its core */
	PASS_OWN_CORE,	  /* no other group has a thread of its core */
	PASS_ANY,
	PASS_COUNT
};

struct task_group {
	hwloc_bitmap_t accepted_cpus;
	enum scope scope;
	uint32_t task_count;
	uint32_t cpu_count;
	uint32_t cursor;  /* counts through the pool in each pass */
	bool is_complete; /* it can get no more CPUs */
};

struct task {
	uint32_t index;
	hwloc_const_bitmap_t preference;
	struct task_group *candidate; /* the group for its CPUs in the current scope */
	struct task_group *group;
};

struct placement {
	const struct fw_affinity_request *request;
	struct task *tasks;
	struct task_group *groups;
	uint32_t group_count;
	struct task_group **owners;   /* by index in the pool */
	hwloc_bitmap_t accepted_once; /* by any group */
	hwloc_bitmap_t contested;     /* accepted by several */
};

static bool accepts_cpu(const struct placement *placement, const struct task_group *group,
			uint32_t index)
{
	return hwloc_bitmap_isset(group->accepted_cpus,
				  placement->request->pool.cpus[index].id[FW_THREAD]);
}

static bool is_available(const struct placement *placement, const struct task_group *group,
			 uint32_t index)
{
	return !placement->owners[index] && accepts_cpu(placement, group, index);
}

/* Returns the pool's index of the first thread of a CPU's core, and in end that after the last. */
static uint32_t find_core(struct fw_cpu_pool pool, uint32_t index, uint32_t *end)
{
	uint32_t core = pool.cpus[index].id[FW_CORE];

	for (*end = index; *end < pool.count && pool.cpus[*end].id[FW_CORE] == core;)
		++*end;
	while (index && pool.cpus[index - 1].id[FW_CORE] == core)
		index--;
	return index;
}

static bool matches_pass(const struct placement *placement, const struct task_group *group,
			 uint32_t index, enum search_pass pass)
{
	struct fw_cpu_pool pool = placement->request->pool;

	for (uint32_t end, i = find_core(pool, index, &end); pass != PASS_ANY && i < end; i++)
		if (placement->owners[i] && placement->owners[i] != group)
			return false;
	return pass != PASS_UNCONTESTED ||
	       !hwloc_bitmap_isset(placement->contested, pool.cpus[index].id[FW_THREAD]);
}

/* A wider group takes contested CPUs from the end, so that those of each group stay adjacent. */
static bool find_next_cpu(const struct placement *placement, struct task_group *group,
			  uint32_t *index)
{
	uint32_t count = placement->request->pool.count;

	for (; group->cursor < PASS_COUNT * count; group->cursor++) {
		enum search_pass pass = (enum search_pass)(group->cursor / count);

		*index = group->cursor % count;
		if (pass != PASS_UNCONTESTED && group->scope != SCOPE_PREFERRED)
			*index = count - 1 - *index;
		if (is_available(placement, group, *index) &&
		    matches_pass(placement, group, *index, pass))
			return true;
	}
	return false;
}

static void claim_cpu(struct placement *placement, struct task_group *group, uint32_t index)
{
	placement->owners[index] = group;
	group->cpu_count++;
}

static void claim_core(struct placement *placement, struct task_group *group, uint32_t index)
{
	for (uint32_t end, i = find_core(placement->request->pool, index, &end); i < end; i++)
		if (is_available(placement, group, i))
			claim_cpu(placement, group, i);
}

/* Admits as many of the group's candidates as fit, and claims their minimum. */
static void fill_group(struct placement *placement, struct task_group *group)
{
	const struct fw_affinity_request *request = placement->request;
	uint32_t min_cpus = request->limits.min_cpus;
	uint32_t available_count = 0;

	for (uint32_t i = 0; i < request->pool.count; i++)
		available_count += is_available(placement, group, i);
	for (struct task *task = placement->tasks; task < &placement->tasks[request->task_count];
	     task++) {
		if (task->candidate == group && group->task_count < available_count / min_cpus) {
			task->group = group;
			group->task_count++;
		}
	}
	for (uint32_t index; group->cpu_count < group->task_count * min_cpus &&
			     find_next_cpu(placement, group, &index);)
		claim_cpu(placement, group, index);
}

static struct task_group *add_group(struct placement *placement, hwloc_const_bitmap_t preference,
				    enum scope scope)
{
	const struct fw_topology *topology = placement->request->topology;
	hwloc_bitmap_t cpus = fw_copy_set(scope == SCOPE_ANY ? topology->all_cpus : preference);
	FW_SCOPED_SET hwloc_bitmap_t overlap = fw_create_set();
	struct task_group *group = placement->groups;

	if (scope == SCOPE_PACKAGE)
		fw_expand_to_groups(topology, FW_PACKAGE, cpus);
	for (; group < &placement->groups[placement->group_count]; group++) {
		if (group->scope == scope && hwloc_bitmap_isequal(group->accepted_cpus, cpus)) {
			fw_free_set(&cpus);
			return group;
		}
	}
	hwloc_bitmap_and(overlap, placement->accepted_once, cpus);
	hwloc_bitmap_or(placement->contested, placement->contested, overlap);
	hwloc_bitmap_or(placement->accepted_once, placement->accepted_once, cpus);
	*group = (struct task_group){ .accepted_cpus = cpus, .scope = scope };
	placement->group_count++;
	return group;
}

/* The group that accepts the fewest CPUs is filled first, since it has the fewest choices. */
static void form_groups(struct placement *placement, enum scope scope)
{
	uint32_t first_group = placement->group_count;
	FW_SCOPED_SET hwloc_bitmap_t sizes = fw_create_set();

	for (uint32_t i = 0; i < placement->request->task_count; i++) {
		struct task *task = &placement->tasks[i];

		if (task->group || (scope != SCOPE_ANY && hwloc_bitmap_iszero(task->preference)))
			continue;
		task->candidate = add_group(placement, task->preference, scope);
		hwloc_bitmap_set(sizes, fw_count_members(task->candidate->accepted_cpus));
	}
	FW_FOR_EACH_INDEX (size, sizes)
		for (uint32_t i = first_group; i < placement->group_count; i++)
			if (fw_count_members(placement->groups[i].accepted_cpus) == size)
				fill_group(placement, &placement->groups[i]);
}

/* Returns the incomplete group with the fewest CPUs for a task, or nullptr. */
static struct task_group *find_smallest_group(const struct placement *placement)
{
	struct task_group *smallest = nullptr;

	for (struct task_group *group = placement->groups;
	     group < &placement->groups[placement->group_count]; group++)
		if (group->task_count && !group->is_complete &&
		    (!smallest || (uint64_t)group->cpu_count * smallest->task_count <
					  (uint64_t)smallest->cpu_count * group->task_count))
			smallest = group;
	return smallest;
}

/* Moves a CPU from a wider group to group, if the wider one finds a replacement. */
static bool exchange_cpu(struct placement *placement, struct task_group *group, uint32_t index)
{
	struct task_group *owner = placement->owners[index];
	uint32_t replacement;

	if (!owner || owner->scope <= group->scope || !accepts_cpu(placement, group, index) ||
	    !find_next_cpu(placement, owner, &replacement))
		return false;
	placement->owners[replacement] = owner;
	claim_cpu(placement, group, index);
	return true;
}

static bool add_core(struct placement *placement, struct task_group *group)
{
	uint32_t index;
	uint32_t end;

	if (find_next_cpu(placement, group, &index)) {
		claim_core(placement, group, index);
		return true;
	}
	for (index = 0; index < placement->request->pool.count; index++) {
		if (!exchange_cpu(placement, group, index))
			continue;
		for (index = find_core(placement->request->pool, index, &end); index < end; index++)
			(void)exchange_cpu(placement, group, index);
		return true;
	}
	return false;
}

static void distribute_remaining_cores(struct placement *placement)
{
	for (uint32_t index = 0; index < placement->request->pool.count; index++)
		if (placement->owners[index])
			claim_core(placement, placement->owners[index], index);
	for (uint32_t i = 0; i < placement->group_count; i++)
		placement->groups[i].cursor = 0;
	for (struct task_group *group; (group = find_smallest_group(placement));)
		group->is_complete = !add_core(placement, group);
}

/* Returns the CPUs in the group's smallest share. */
static uint32_t assign_within_group(const struct placement *placement,
				    const struct task_group *group, struct fw_share_limits limits,
				    hwloc_bitmap_t *masks)
{
	const struct fw_affinity_request *request = placement->request;
	FW_SCOPED_ARRAY struct fw_cpu *cpus = fw_allocate_array(group->cpu_count, sizeof(*cpus));
	FW_SCOPED_ARRAY hwloc_bitmap_t *group_masks =
		fw_allocate_array(group->task_count, sizeof(hwloc_bitmap_t));
	struct fw_cpu_pool pool = { cpus, 0 };
	uint32_t task_count = 0;

	for (uint32_t i = 0; i < request->pool.count; i++)
		if (placement->owners[i] == group)
			cpus[pool.count++] = request->pool.cpus[i];
	for (uint32_t i = 0; i < request->task_count; i++)
		if (placement->tasks[i].group == group)
			group_masks[task_count++] = masks[placement->tasks[i].index];
	return fw_assign_cpus(pool, limits, task_count, group_masks);
}

/* Returns the CPUs in the smallest share of any group. */
static uint32_t assign_within_groups(const struct placement *placement,
				     struct fw_share_limits limits, hwloc_bitmap_t *masks)
{
	uint32_t smallest_share = 0;

	for (uint32_t i = 0; i < placement->group_count; i++)
		if (placement->groups[i].task_count)
			fw_lower_limit(&smallest_share,
				       assign_within_group(placement, &placement->groups[i], limits,
							   masks));
	return smallest_share;
}

/* In a wider group, this order gives a task the share that is nearest to its preference. */
static int compare_tasks(const void *left, const void *right)
{
	const struct task *a = left;
	const struct task *b = right;

	return hwloc_bitmap_compare_first(a->preference, b->preference)
		       ?: FW_COMPARE(a->index, b->index);
}

void fw_assign_preferred_cpus(const struct fw_affinity_request *request,
			      const hwloc_bitmap_t *preferences, hwloc_bitmap_t *masks)
{
	FW_SCOPED_ARRAY struct task *tasks = fw_allocate_array(request->task_count, sizeof(*tasks));
	FW_SCOPED_ARRAY struct task_group *groups =
		fw_allocate_array((size_t)SCOPE_COUNT * request->task_count, sizeof(*groups));
	FW_SCOPED_ARRAY struct task_group **owners =
		fw_allocate_array(request->pool.count, sizeof(struct task_group *));
	FW_SCOPED_SET hwloc_bitmap_t accepted_once = fw_create_set();
	FW_SCOPED_SET hwloc_bitmap_t contested = fw_create_set();
	struct placement placement = {
		request, tasks, groups, 0, owners, accepted_once, contested
	};
	struct fw_share_limits limits = request->limits;

	for (uint32_t i = 0; i < request->task_count; i++)
		tasks[i] = (struct task){ .index = i, .preference = preferences[i] };
	qsort(tasks, request->task_count, sizeof(*tasks), compare_tasks);
	for (enum scope scope = SCOPE_PREFERRED; scope < SCOPE_COUNT; scope++)
		form_groups(&placement, scope);
	distribute_remaining_cores(&placement);
	/* Tasks that requested the same number of CPUs get the same in every group. */
	limits.max_cpus = assign_within_groups(&placement, limits, masks);
	if (limits.is_requested)
		(void)assign_within_groups(&placement, limits, masks);
	for (uint32_t i = 0; i < placement.group_count; i++)
		fw_free_set(&groups[i].accepted_cpus);
}
