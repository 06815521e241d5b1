#include "plugins/cgroup/memory.h"

#include "common/util/saturating_math.h"
#include "plugins/cgroup/hierarchy.h"

struct fw_cgroup_limits get_hard_limits(uint64_t allocation_mib)
{
	const cgroup_conf_t *cgroup_conf = &slurm_cgroup_conf;
	struct fw_cgroup_config config = { .real_memory = fw_saturating_mul(
						   compat_get_real_memory(), FW_MIB),
					   .max_ram_percent = 100 };

	if (compat_constrains_memory()) {
		config.constrains_ram = cgroup_conf->constrain_ram_space;
		config.allowed_ram_percent = cgroup_conf->allowed_ram_space;
		config.allowed_swap_percent = cgroup_conf->allowed_swap_space;
		config.max_ram_percent = cgroup_conf->max_ram_percent;
		config.max_swap_percent = cgroup_conf->max_swap_percent;
		config.min_ram = fw_saturating_mul(cgroup_conf->min_ram_space, FW_MIB);
	}
	return fw_compute_cgroup_limits(&config, fw_saturating_mul(allocation_mib, FW_MIB));
}

/*
 * On cgroup v1, Slurm's "soft limit" selects the cgroups to reclaim from first. On v2 it is
 * memory.high, which would stall a job that AllowedRAMSpace lets grow, so it is not set.
 */
static bool set_level_limits(const struct memory_controller *controller, cgroup_level_t level,
			     uint64_t allocation_mib)
{
	struct fw_cgroup_limits hard = get_hard_limits(allocation_mib);
	cgroup_limits_t limits;

	cgroup_init_limits(&limits);
	limits.limit_in_bytes = hard.ram;
	if (!controller->is_v2)
		limits.soft_limit_in_bytes = hard.allocated;
	if (slurm_cgroup_conf.constrain_swap_space) {
		limits.memsw_limit_in_bytes = hard.with_swap;
		limits.swappiness = slurm_cgroup_conf.memory_swappiness;
	}
	compat_limit_kernel_memory(&limits);
	return set_cgroup_limits(CG_MEMORY, level, &limits);
}

bool apply_hard_limits(const struct memory_controller *controller, uint64_t job_mib,
		       uint64_t step_mib)
{
	return set_level_limits(controller, CG_LEVEL_JOB, job_mib) &&
	       set_level_limits(controller, CG_LEVEL_STEP, step_mib);
}
