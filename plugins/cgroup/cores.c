#include "plugins/cgroup/cores.h"

#include "plugins/cgroup/hierarchy.h"

static bool set_cpuset(stepd_step_rec_t *step, cgroup_level_t level, char *cpus, char *numa_nodes)
{
	cgroup_limits_t limits;

	cgroup_init_limits(&limits);
	limits.step = step;
	limits.allow_cores = cpus;
	limits.allow_mems = numa_nodes;
	return set_cgroup_limits(CG_CPUS, level, &limits);
}

/* On cgroup v1 a job is inside a cgroup for its user, which must have the CPUs of all such jobs. */
static bool set_all_cpusets(stepd_step_rec_t *step, const cgroup_limits_t *slurm_cpuset,
			    char *job_cpus, char *step_cpus)
{
	char *user_cpus = xstrdup_printf("%s,%s", job_cpus, slurm_cpuset->allow_cores);
	bool is_set = set_cpuset(step, CG_LEVEL_USER, user_cpus, slurm_cpuset->allow_mems) &&
		      set_cpuset(step, CG_LEVEL_JOB, job_cpus, slurm_cpuset->allow_mems) &&
		      set_cpuset(step, CG_LEVEL_STEP, step_cpus, slurm_cpuset->allow_mems);

	xfree(user_cpus);
	return is_set;
}

bool apply_core_constraints(stepd_step_rec_t *step)
{
	cgroup_limits_t *slurm_cpuset = cgroup_g_constrain_get(CG_CPUS, CG_LEVEL_SLURM);
	char *job_cpus = nullptr;
	char *step_cpus = nullptr;
	bool is_applied = false;

	if (!slurm_cpuset)
		(void)error("%s: cannot read the cpuset that Slurm has on this node", plugin_type);
	else if (xcpuinfo_abs_to_mac(step->job_alloc_cores, &job_cpus) ||
		 xcpuinfo_abs_to_mac(step->step_alloc_cores, &step_cpus) || !*step_cpus)
		(void)error("%s: this node has no cores \"%s\"", plugin_type,
			    step->step_alloc_cores);
	else
		is_applied = set_all_cpusets(step, slurm_cpuset, job_cpus, step_cpus);
	if (is_applied)
		cpu_freq_cgroup_validate(step, step_cpus);
	cgroup_free_limits(slurm_cpuset);
	xfree(job_cpus);
	xfree(step_cpus);
	return is_applied;
}
