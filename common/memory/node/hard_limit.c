#include "common/memory/node/hard_limit.h"

#include "common/util/saturating_math.h"

static uint64_t apply_percent(uint64_t bytes, double percent)
{
	double result = (double)bytes * (percent / 100);

	if (!(result > 0))
		return 0;
	return result < (double)INT64_MAX ? (uint64_t)result : INT64_MAX;
}

/* min takes precedence if it exceeds max. */
static uint64_t clamp_bytes(uint64_t bytes, uint64_t min, uint64_t max)
{
	return bytes < min ? min : fw_min(bytes, max);
}

struct fw_cgroup_limits fw_compute_cgroup_limits(const struct fw_cgroup_config *config,
						 uint64_t allocation)
{
	uint64_t requested = allocation ?: config->real_memory;
	uint64_t max_ram = apply_percent(config->real_memory, config->max_ram_percent);
	uint64_t max_swap = apply_percent(config->real_memory, config->max_swap_percent);
	double allowed_percent =
		allocation && config->constrains_ram ? config->allowed_ram_percent : 100;
	uint64_t ram =
		clamp_bytes(apply_percent(requested, allowed_percent), config->min_ram, max_ram);
	uint64_t with_swap = clamp_bytes(
		fw_saturating_add(ram, apply_percent(requested, config->allowed_swap_percent)),
		config->min_ram, fw_saturating_add(max_ram, max_swap));

	return (struct fw_cgroup_limits){
		.ram = config->constrains_ram ? ram : with_swap,
		.with_swap = with_swap,
		.allocated = fw_min(clamp_bytes(requested, config->min_ram, max_ram), ram),
	};
}
