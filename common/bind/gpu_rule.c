#include "common/bind/gpu_rule.h"

struct selection {
	const struct fw_gpu_rule *rule;
	uint32_t task_counts[FW_MAX_GPUS];
};

static uint64_t get_bit(uint32_t gpu)
{
	return UINT64_C(1) << gpu;
}

static uint64_t get_lowest_bit(uint64_t gpus)
{
	return gpus & -gpus;
}

uint64_t fw_get_allocated_gpus(const struct fw_gpu_rule *rule)
{
	return UINT64_MAX >> (FW_MAX_GPUS - rule->gpu_count);
}

/* A GPU without Cores is close to every task. */
static uint64_t find_close_gpus(const struct fw_gpu_rule *rule, hwloc_const_bitmap_t mask,
				bool must_include_mask)
{
	uint64_t gpus = 0;

	for (uint32_t gpu = 0; gpu < rule->gpu_count; gpu++) {
		hwloc_const_bitmap_t cpus = rule->cores->cpus[gpu];

		if (!cpus || hwloc_bitmap_iszero(cpus) ||
		    (must_include_mask ? hwloc_bitmap_isincluded(mask, cpus)
				       : hwloc_bitmap_intersects(mask, cpus)))
			gpus |= get_bit(gpu);
	}
	return gpus;
}

/* Of the GPUs below max_tasks, claims the first in best, or else in fallback, or else any. */
static uint64_t claim_gpu(struct selection *selection, uint32_t max_tasks, uint64_t best,
			  uint64_t fallback)
{
	uint64_t available = 0;
	uint64_t claimed;

	for (uint32_t gpu = 0; gpu < selection->rule->gpu_count; gpu++)
		if (selection->task_counts[gpu] < max_tasks)
			available |= get_bit(gpu);
	claimed = get_lowest_bit((available & best) ?: (available & fallback) ?: available);
	if (claimed)
		selection->task_counts[__builtin_ctzll(claimed)]++;
	return claimed;
}

/* index wraps around. */
static uint64_t get_nth_gpu(uint64_t gpus, uint32_t index)
{
	for (index = gpus ? index % (uint32_t)__builtin_popcountll(gpus) : 0; index; index--)
		gpus ^= get_lowest_bit(gpus);
	return get_lowest_bit(gpus);
}

static uint64_t select_for_task(struct selection *selection, uint32_t task,
				hwloc_const_bitmap_t mask)
{
	const struct fw_gpu_rule *rule = selection->rule;
	uint64_t all = fw_get_allocated_gpus(rule);
	uint64_t close = find_close_gpus(rule, mask, false);
	uint64_t gpus = 0;

	switch (rule->kind) {
	case FW_GPUS_PER_TASK:
		for (uint32_t i = 0; i < rule->count; i++)
			gpus |= claim_gpu(selection, 1, rule->selects_by_rank ? all : close, 0);
		return gpus;
	case FW_GPUS_SINGLE:
		if (rule->selects_by_rank)
			return get_nth_gpu(close, task / rule->count);
		return claim_gpu(selection, rule->count, find_close_gpus(rule, mask, true), close)
			       ?: get_nth_gpu(all, task);
	case FW_GPUS_CLOSEST:
		return close;
	case FW_GPUS_LISTED:
		for (uint32_t gpu = 0; gpu < rule->gpu_count; gpu++)
			gpus |= hwloc_bitmap_isset(rule->listed[task], gpu) ? get_bit(gpu) : 0;
		return gpus;
	default:
		return all;
	}
}

/* A task that would get no GPU gets the first. */
void fw_select_gpus_by_rule(void *rule, const hwloc_bitmap_t *masks, uint64_t *gpus_by_task)
{
	struct selection selection = { .rule = rule };

	for (uint32_t task = 0; task < selection.rule->task_count; task++)
		gpus_by_task[task] = select_for_task(&selection, task, masks[task]) ?: get_bit(0);
}
