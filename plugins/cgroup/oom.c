#include "plugins/cgroup/oom.h"

#include "common/memory/node/oom.h"
#include "common/util/saturating_math.h"
#include "plugins/cgroup/memory.h"
#include "plugins/records/job_memory.h"

void start_oom_monitor(struct oom_monitor *monitor)
{
	monitor->is_running = !compat_start_oom_monitor(monitor->hierarchy->step);
	if (!monitor->is_running)
		(void)error("%s: cannot start the out-of-memory monitor; the step runs without it",
			    plugin_type);
}

/* Frees cgroup.path. */
static uint64_t read_counter(uint64_t (*read)(struct memory_cgroup cgroup),
			     struct memory_cgroup cgroup)
{
	uint64_t value = read(cgroup);

	xfree(cgroup.path);
	return value;
}

/* An update may have replaced the default that the marker records with a request. */
static void find_request(struct fw_oom *oom, const stepd_step_rec_t *step)
{
	const char *marker = getenvp(step->env, DEFAULT_MEMORY_VARIABLE);

	oom->is_default = marker;
	for (enum fw_memory_scope per = FW_PER_NODE; per < FW_PER_COUNT; per++) {
		const char *value = getenvp(step->env, memory_variables[per]);
		uint64_t mib;

		if (!fw_parse_mib(fw_make_span(value), &mib) || !mib)
			continue;
		oom->is_default = !xstrcmp(marker, ANY_DEFAULT_MEMORY) ||
				  is_marker_amount(marker, per, value);
		if (!oom->is_default)
			oom->request = (struct fw_memory){ mib, per };
	}
}

static struct fw_oom_scope read_scope(struct step_hierarchy *hierarchy, cgroup_level_t level,
				      uint64_t allocation_mib)
{
	return (struct fw_oom_scope){ (allocation_mib ?: compat_get_real_memory()) * FW_MIB,
				      get_hard_limits(allocation_mib).ram,
				      read_counter(read_peak_memory,
						   find_parent_cgroup(hierarchy, level)) };
}

/* MaxRAMPercent can make a larger allocation useless. */
static uint64_t get_allocatable_memory(void)
{
	uint64_t real_memory = compat_get_real_memory();

	return MIN(fw_saturating_sub(real_memory, conf->mem_spec_limit) * FW_MIB,
		   (uint64_t)((double)(real_memory * FW_MIB) * slurm_cgroup_conf.max_ram_percent /
			      100));
}

static void report_kill(struct oom_monitor *monitor, const char *victim, uint64_t task_peak)
{
	const stepd_step_rec_t *step = monitor->hierarchy->step;
	struct fw_oom oom = { .victim = victim,
			      .node_name = step->node_name,
			      .node_memory = get_allocatable_memory(),
			      .task_peak = task_peak,
			      .step = read_scope(monitor->hierarchy, CG_LEVEL_STEP, step->step_mem),
			      .job = read_scope(monitor->hierarchy, CG_LEVEL_JOB, step->job_mem) };
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	find_request(&oom, step);
	fw_format_oom(&message, &oom);
	(void)error("%s", fw_get_string(&message));
	if (!monitor->has_reported_kill)
		compat_end_step_after_oom(step);
	monitor->has_reported_kill = true;
}

static void report_task_kill(struct oom_monitor *monitor, uint32_t task)
{
	const stepd_step_rec_t *step = monitor->hierarchy->step;
	FW_SCOPED_BUFFER struct fw_string_buffer victim = {};

	if (step->batch)
		fw_append_format(&victim, "A process of job %u's script", step->step_id.job_id);
	else
		fw_append_format(&victim, "Task %u of job %u", get_task_rank(step, task),
				 step->step_id.job_id);
	report_kill(monitor, fw_get_string(&victim),
		    step->batch ? 0
				: read_counter(read_peak_memory,
					       find_task_cgroup(monitor->hierarchy, task)));
}

/* On cgroup v1 Slurm returns its count only once, but it also counts where the kernel does not. */
static uint64_t stop_and_count_kills(struct oom_monitor *monitor)
{
	cgroup_oom_t *results =
		monitor->is_running ? compat_stop_oom_monitor(monitor->hierarchy->step) : nullptr;
	uint64_t kill_count = results ? results->oom_kill_cnt : 0;

	monitor->is_running = false;
	xfree(results);
	return kill_count;
}

bool check_oom_kill(struct oom_monitor *monitor, uint32_t task, bool is_last)
{
	bool was_killed =
		compat_constrains_memory() &&
		read_counter(read_oom_kill_count, find_task_cgroup(monitor->hierarchy, task));

	if (was_killed)
		report_task_kill(monitor, task);
	if (is_last && stop_and_count_kills(monitor) && !monitor->has_reported_kill) {
		report_kill(monitor, "A process", 0);
		was_killed = true;
	}
	return was_killed;
}

void stop_oom_monitor(struct oom_monitor *monitor)
{
	(void)stop_and_count_kills(monitor);
}
