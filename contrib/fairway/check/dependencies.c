/*
 * Checks that the task plugins and the soft limits have the plugins and settings that they require.
 */
#include "contrib/fairway/check/checks.h"

#include "contrib/fairway/check/plugin_list.h"
#include "contrib/fairway/check/slurm_parser.h"
#include "plugins/compat/step_limits.h"

static void read_cgroup_conf(void)
{
	(void)cgroup_conf_init();
}

static bool has_task_plugin(const char *name)
{
	return has_plugin(slurm_conf.task_plugin, name);
}

static void check_cgroup_conf(struct fw_reporter reporter)
{
	const cgroup_conf_t *cgroups = &slurm_cgroup_conf;
	char *path = get_extra_conf_path("cgroup.conf");

	if (access(path, R_OK)) {
		report_diagnostic(
			reporter, FW_ERROR, "cgroup",
			"TaskPlugin has a cgroup plugin, but there is no %.200s. Create it, with "
			"ConstrainCores=yes, ConstrainRAMSpace=yes and ConstrainDevices=yes",
			path);
		return;
	}
	if (!check_with_slurm_parser(reporter, "cgroup", read_cgroup_conf, "Correct cgroup.conf"))
		return;
	read_cgroup_conf();
	if (!xstrcmp(cgroups->cgroup_plugin, "disabled"))
		report_diagnostic(reporter, FW_ERROR, "cgroup",
				  "TaskPlugin has a cgroup plugin, but cgroup.conf has "
				  "CgroupPlugin=disabled. "
				  "Set it to autodetect");
	else if (compat_constrains_device_memory() && !cgroups->constrain_devices)
		report_diagnostic(reporter, FW_ERROR, "cgroup",
				  "cgroup.conf has ConstrainDeviceMemory=yes, with which slurmd "
				  "does not start. Also set ConstrainDevices=yes");
	else if (!cgroups->constrain_cores && !cgroups->constrain_ram_space &&
		 !cgroups->constrain_swap_space && !cgroups->constrain_devices)
		report_diagnostic(
			reporter, FW_WARNING, "cgroup",
			"cgroup.conf constrains nothing. Set ConstrainCores, ConstrainRAMSpace or "
			"ConstrainDevices to yes");
	else if (cgroups->constrain_ram_space && !(slurm_conf.select_type_param & CR_MEMORY))
		report_diagnostic(reporter, FW_WARNING, "cgroup",
				  "cgroup.conf has ConstrainRAMSpace=yes, but Slurm does not "
				  "allocate memory. "
				  "Use CR_Core_Memory or the like in SelectTypeParameters");
}

static void check_task_plugins(struct fw_reporter reporter)
{
	static const char *const replacements[][2] = { { "cgroup", "cgroup_fairway" },
						       { "affinity", "affinity_fairway" } };

	for (size_t i = 0; i < ARRAY_SIZE(replacements); i++)
		if (has_task_plugin(replacements[i][0]) && has_task_plugin(replacements[i][1]))
			report_diagnostic(reporter, FW_ERROR, "task",
					  "TaskPlugin has both task/%s and task/%s, which replaces "
					  "it. Remove "
					  "one",
					  replacements[i][0], replacements[i][1]);
	if (!has_task_plugin("cgroup") && !has_task_plugin("cgroup_fairway"))
		return;
	check_cgroup_conf(reporter);
	if (!has_plugin(slurm_conf.proctrack_type, "cgroup"))
		report_diagnostic(
			reporter, FW_ERROR, "proctrack",
			"under %s a process can outlive its job and keep its cgroups. Set "
			"ProctrackType=proctrack/cgroup",
			slurm_conf.proctrack_type);
}

static void check_soft_limits(struct fw_reporter reporter, const struct config *config,
			      bool has_spank)
{
	bool is_enforced = has_task_plugin("cgroup_fairway");
	bool has_default = config->index.has_default_soft_limit;

	if (!is_enforced && (has_default || has_spank))
		report_diagnostic(reporter, FW_ERROR, "soft",
				  "%s soft limits, but no node will send their signal. Put "
				  "task/cgroup_fairway in TaskPlugin",
				  has_default ? "DefMemSoft sets" : "spank_fairway.so offers");
	else if (!is_enforced && has_plugin(slurm_conf.job_submit_plugins, "memory_fairway"))
		report_diagnostic(reporter, FW_NOTE, "soft",
				  "Grid Engine's s_vmem will raise no signal. For that, put "
				  "task/cgroup_fairway in TaskPlugin");
	if (!has_spank && (has_default || is_enforced))
		report_diagnostic(
			reporter, has_default ? FW_WARNING : FW_NOTE, "soft",
			"users have no --mem-soft option to choose or decline a soft limit. Add "
			"\"optional spank_fairway.so\" to plugstack.conf");
}

void check_dependencies(struct fw_reporter reporter, bool has_spank)
{
	struct config config;

	check_task_plugins(reporter);
	check_fairway_conf(reporter, &config);
	check_soft_limits(reporter, &config, has_spank);
	free_config(&config);
}
