#include "common/bind/cpu_assignment.h"

#include "common/util/saturating_math.h"

/* What a share consists of: cores, or threads where the cores are too few. */
struct unit {
	const struct fw_cpu *cpus;
	uint32_t cpu_count;
	uint32_t share; /* counted from 1; 0 while the unit is idle */
};

struct unit_list {
	struct unit **units;
	uint32_t count;
};

struct assignment {
	struct unit *storage;
	struct unit_list all;
	enum fw_level unit_level;
	uint32_t cpus_per_unit; /* in the smallest */
	uint32_t min_size;	/* of a share, in units */
	uint32_t max_size;	/* min_size, or one more */
	uint32_t share_count;
};

/* The units of one package, NUMA node, cache or core, and the tasks that stay within it. */
struct group {
	struct unit_list list;
	uint32_t task_count;
	uint32_t cache_capacity; /* the tasks that fit without spanning caches */
};

/* Some tasks, and the units that they get together. */
struct quota {
	uint32_t task_count;
	uint32_t unit_count;
};

static void create_units(struct assignment *assignment, struct fw_cpu_pool pool,
			 enum fw_level unit_level)
{
	struct unit *storage = fw_allocate_array(pool.count, sizeof(*storage));
	struct unit_list all = { fw_allocate_array(pool.count, sizeof(struct unit *)), 0 };
	uint32_t cpus_per_unit = 0;

	for (const struct fw_cpu *cpu = pool.cpus; cpu < &pool.cpus[pool.count]; cpu++) {
		if (!all.count || cpu->id[unit_level] != cpu[-1].id[unit_level]) {
			storage[all.count].cpus = cpu;
			all.units[all.count] = &storage[all.count];
			all.count++;
		}
		storage[all.count - 1].cpu_count++;
	}
	for (uint32_t i = 0; i < all.count; i++)
		fw_lower_limit(&cpus_per_unit, storage[i].cpu_count);
	*assignment = (struct assignment){ .storage = storage,
					   .all = all,
					   .unit_level = unit_level,
					   .cpus_per_unit = cpus_per_unit ?: 1 };
}

static void free_units(struct assignment *assignment)
{
	fw_free_array(&assignment->storage);
	fw_free_array(&assignment->all.units);
}

/* Removes the first group at level from list, and returns it. */
static struct unit_list consume_group(struct unit_list *list, enum fw_level level)
{
	struct unit_list group = { list->units, 1 };

	while (group.count < list->count &&
	       list->units[group.count]->cpus->id[level] == list->units[0]->cpus->id[level])
		group.count++;
	list->units += group.count;
	list->count -= group.count;
	return group;
}

/* Returns how many shares of size units fit in list, if none spans groups at level. */
static uint32_t count_capacity(struct unit_list list, enum fw_level level, uint32_t size)
{
	uint32_t capacity = 0;

	while (list.count)
		capacity += consume_group(&list, level).count / (size ?: 1);
	return capacity;
}

static uint32_t count_spanning(struct unit_list list, enum fw_level level, uint32_t size,
			       uint32_t task_count)
{
	return (uint32_t)fw_saturating_sub(task_count, count_capacity(list, level, size));
}

/* Returns the units of group that would stay idle even if its tasks had the largest shares. */
static int64_t count_surplus(const struct assignment *assignment, const struct group *group)
{
	return (int64_t)group->list.count - ((int64_t)group->task_count * assignment->max_size);
}

/* Returns by how many units the group would fall short of the largest share for one more task. */
static uint32_t count_shortfall(const struct assignment *assignment, const struct group *group)
{
	int64_t surplus = count_surplus(assignment, group);

	return assignment->max_size -
	       (uint32_t)fw_min(assignment->max_size, surplus > 0 ? (uint64_t)surplus : 0);
}

static bool is_better_group(const struct assignment *assignment, const struct group *group,
			    const struct group *other)
{
	uint32_t shortfall = count_shortfall(assignment, group);
	bool has_free_cache = group->task_count < group->cache_capacity;

	if (shortfall != count_shortfall(assignment, other))
		return shortfall < count_shortfall(assignment, other);
	if (has_free_cache != (other->task_count < other->cache_capacity))
		return has_free_cache;
	return count_surplus(assignment, group) > count_surplus(assignment, other);
}

/*
 * Puts as many of task_count tasks in groups as fit, while their total shortfall is at most
 * max_shortfall. A shortfall never decreases, so the greedy choice is optimal.
 */
static void place_in_groups(const struct assignment *assignment, struct group *groups,
			    uint32_t task_count, uint64_t max_shortfall)
{
	for (; task_count; task_count--) {
		struct group *best = nullptr;

		for (struct group *group = groups; group->list.count; group++)
			if ((group->task_count + 1) * assignment->min_size <= group->list.count &&
			    (!best || is_better_group(assignment, group, best)))
				best = group;
		if (!best || count_shortfall(assignment, best) > max_shortfall)
			break;
		max_shortfall -= count_shortfall(assignment, best);
		best->task_count++;
	}
}

/* Returns a new array, which ends with an empty group. */
static struct group *split_into_groups(const struct assignment *assignment, struct unit_list list,
				       enum fw_level level)
{
	struct group *groups = fw_allocate_array(list.count + 1, sizeof(*groups));

	for (struct group *group = groups; list.count; group++) {
		group->list = consume_group(&list, level);
		group->cache_capacity = count_capacity(group->list, FW_CACHE, assignment->min_size);
	}
	return groups;
}

/* Moves task_count tasks from total to the result, with as many units as they can use of limit. */
static struct quota split_quota(const struct assignment *assignment, struct quota *total,
				uint32_t task_count, uint32_t limit)
{
	uint32_t reserved = (total->task_count - task_count) * assignment->min_size;
	uint64_t usable = fw_min(limit, (uint64_t)task_count * assignment->max_size);
	struct quota part = { task_count, (uint32_t)fw_min(usable, total->unit_count - reserved) };

	total->task_count -= part.task_count;
	total->unit_count -= part.unit_count;
	return part;
}

static void assign_in_order(struct assignment *assignment, struct unit_list list,
			    struct quota quota)
{
	while (quota.task_count) {
		uint32_t size = split_quota(assignment, &quota, 1, list.count).unit_count;

		for (assignment->share_count++; size; size--)
			(*list.units++)->share = assignment->share_count;
	}
}

/* FW_THREAD ends the recursion. Packages matter only to the tasks that span smaller groups. */
static enum fw_level get_inner_level(const struct assignment *assignment, enum fw_level level)
{
	return level == FW_PACKAGE || level + 1 == assignment->unit_level ? FW_THREAD : level + 1;
}

/*
 * Tasks that fit in no group share the units that the others leave. A unit stays idle only at
 * FW_NUMA, to avoid a span; at the other levels the whole quota is used.
 */
/* NOLINTNEXTLINE(misc-no-recursion): each call is nearer to FW_THREAD. */
static void assign_at_level(struct assignment *assignment, struct unit_list list,
			    struct quota quota, enum fw_level level)
{
	FW_SCOPED_ARRAY struct group *groups = nullptr;
	FW_SCOPED_ARRAY struct unit **idle_units = nullptr;
	uint32_t idle_count = 0;
	uint32_t slack = (quota.task_count * assignment->max_size) - quota.unit_count;

	if (level == FW_THREAD || !quota.task_count) {
		assign_in_order(assignment, list, quota);
		return;
	}
	groups = split_into_groups(assignment, list, level);
	place_in_groups(assignment, groups, quota.task_count,
			level == FW_NUMA ? UINT64_MAX : slack);
	for (const struct group *group = groups; group->list.count; group++)
		assign_at_level(
			assignment, group->list,
			split_quota(assignment, &quota, group->task_count, group->list.count),
			get_inner_level(assignment, level));
	idle_units = fw_allocate_array(list.count, sizeof(struct unit *));
	for (uint32_t i = 0; i < list.count; i++)
		if (!list.units[i]->share)
			idle_units[idle_count++] = list.units[i];
	assign_at_level(assignment, (struct unit_list){ idle_units, idle_count },
			split_quota(assignment, &quota, quota.task_count, idle_count),
			level == FW_PACKAGE ? FW_THREAD : FW_PACKAGE);
}

/* Replaces any earlier shares. Returns the number of idle units. */
static uint32_t assign_shares(struct assignment *assignment, uint32_t task_count, uint32_t min_size,
			      uint32_t max_size)
{
	struct unit_list all = assignment->all;
	struct quota quota = { task_count,
			       (uint32_t)fw_min(all.count, (uint64_t)task_count * max_size) };
	uint32_t idle_count = 0;

	assignment->min_size = min_size;
	assignment->max_size = max_size;
	assignment->share_count = 0;
	for (uint32_t i = 0; i < all.count; i++)
		all.units[i]->share = 0;
	assign_at_level(assignment, all, quota, FW_NUMA);
	for (uint32_t i = 0; i < all.count; i++)
		idle_count += !all.units[i]->share;
	return idle_count;
}

static uint32_t count_numa_nodes(struct unit_list list)
{
	uint32_t count = 0;

	for (; list.count; count++)
		(void)consume_group(&list, FW_NUMA);
	return count;
}

/*
 * NUMA nodes of unequal size, as under CoreSpecCount, may hold a multiple of their number of tasks
 * only if some shares are one unit below the average.
 */
static void assign_equal_shares(struct assignment *assignment, uint32_t task_count,
				uint32_t min_size)
{
	struct unit_list all = assignment->all;
	uint32_t size = all.count / task_count;

	if (size > min_size && task_count % count_numa_nodes(all) == 0 &&
	    count_spanning(all, FW_NUMA, size, task_count) &&
	    !count_spanning(all, FW_NUMA, size - 1, task_count) &&
	    assign_shares(assignment, task_count, size - 1, size) < task_count)
		return;
	(void)assign_shares(assignment, task_count, size, size + 1);
}

static bool adds_spans(struct unit_list list, uint32_t task_count, uint32_t size)
{
	for (enum fw_level level = FW_PACKAGE; level < FW_CORE; level++)
		if (count_spanning(list, level, size + 1, task_count) >
		    count_spanning(list, level, size, task_count))
			return true;
	return false;
}

/* A share that needs several NUMA nodes grows no further than to fill those. */
static void assign_requested_shares(struct assignment *assignment, uint32_t task_count,
				    uint32_t size, uint32_t max_size)
{
	uint64_t largest_node = 1;

	for (struct unit_list rest = assignment->all; rest.count;)
		largest_node = fw_max(largest_node, consume_group(&rest, FW_NUMA).count);
	fw_lower_limit(&max_size, (uint32_t)fw_round_up(size, largest_node));
	fw_lower_limit(&max_size, assignment->all.count / task_count);
	while (size < max_size && !adds_spans(assignment->all, task_count, size))
		size++;
	(void)assign_shares(assignment, task_count, size, size);
}

static uint32_t convert_to_units(const struct assignment *assignment, uint32_t cpu_count)
{
	return (uint32_t)fw_divide_up(cpu_count, assignment->cpus_per_unit);
}

/* Tasks share a core only if the cores are too few, or if that keeps more in one NUMA node. */
static bool prefers_cores(const struct assignment *cores, const struct assignment *threads,
			  struct fw_share_limits limits, uint32_t task_count)
{
	uint32_t size = convert_to_units(cores, limits.min_cpus);

	return cores->all.count / task_count >= size &&
	       count_spanning(cores->all, FW_NUMA, size, task_count) <=
		       count_spanning(threads->all, FW_NUMA, limits.min_cpus, task_count);
}

static void store_masks(const struct assignment *assignment, hwloc_bitmap_t *masks)
{
	FW_SCOPED_ARRAY hwloc_bitmap_t *mask_by_share =
		fw_allocate_array(assignment->share_count + 1, sizeof(hwloc_bitmap_t));

	for (uint32_t i = 0; i < assignment->all.count; i++) {
		const struct unit *unit = assignment->all.units[i];

		if (!unit->share)
			continue;
		if (!mask_by_share[unit->share]) {
			hwloc_bitmap_zero(*masks);
			mask_by_share[unit->share] = *masks++;
		}
		for (uint32_t j = 0; j < unit->cpu_count; j++)
			hwloc_bitmap_set(mask_by_share[unit->share], unit->cpus[j].id[FW_THREAD]);
	}
}

uint32_t fw_assign_cpus(struct fw_cpu_pool pool, struct fw_share_limits limits, uint32_t task_count,
			hwloc_bitmap_t *masks)
{
	[[gnu::cleanup(free_units)]] struct assignment cores;
	[[gnu::cleanup(free_units)]] struct assignment threads;
	struct assignment *assignment;
	uint32_t min_size;

	create_units(&cores, pool, FW_CORE);
	create_units(&threads, pool, FW_THREAD);
	assignment = prefers_cores(&cores, &threads, limits, task_count) ? &cores : &threads;
	min_size = convert_to_units(assignment, limits.min_cpus);
	if (limits.is_requested)
		assign_requested_shares(assignment, task_count, min_size,
					convert_to_units(assignment, limits.max_cpus));
	else
		assign_equal_shares(assignment, task_count, min_size);
	store_masks(assignment, masks);
	return assignment->min_size * assignment->cpus_per_unit;
}
