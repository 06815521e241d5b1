#include "plugins/cgroup/soft_limits.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/memory/node/recipients.h"
#include "common/util/saturating_math.h"
#include "plugins/cgroup/memory.h"

/* A script or an MPI launcher is one task to Slurm, but may start all the ranks of its node. */
static uint64_t count_ranks_per_task(const stepd_step_rec_t *step)
{
	const char *tasks = getenvp(step->env, "SLURM_TASKS_PER_NODE");

	if (!compat_is_job_level_step(step))
		return 1;
	if (tasks && (step->batch || step->step_id.step_id == SLURM_INTERACTIVE_STEP))
		return fw_max(1, strtoull(tasks, nullptr, 10));
	return fw_max(1, step->cpus);
}

/* A soft limit that is not below hard_limit is dropped; the site's default without a notice. */
static struct fw_threshold make_threshold(struct soft_limits *soft, uint64_t soft_mib,
					  struct fw_hard_limit hard_limit)
{
	struct fw_threshold threshold = { fw_saturating_mul(soft_mib, FW_MIB), hard_limit,
					  compat_constrains_memory() };

	if (threshold.soft < hard_limit.bytes)
		return threshold;
	if (soft->request.is_specified)
		fw_append_sentence(
			&soft->notice,
			"The soft limit of %s is not below the hard limit of %s on %s, and is "
			"ignored.",
			fw_format_mib(soft_mib).chars, fw_format_bytes(hard_limit.bytes).chars,
			conf->node_name);
	threshold.soft = 0;
	return threshold;
}

static uint32_t count_job_cpus(const stepd_step_rec_t *step)
{
	bitstr_t *cores = bit_alloc((bitoff_t)conf->sockets * conf->cores);
	uint32_t count = step->job_alloc_cores && !bit_unfmt(cores, step->job_alloc_cores)
				 ? (uint32_t)bit_set_count(cores) * conf->threads
				 : step->cpus;

	FREE_NULL_BITMAP(cores);
	return count;
}

/* A step that has all its job's memory is throttled with the job. */
static void compute_thresholds(struct soft_limits *soft, uint64_t job_mib, uint64_t step_mib)
{
	const stepd_step_rec_t *step = soft->hierarchy->step;
	struct fw_cgroup_limits job = get_hard_limits(job_mib);
	uint64_t step_limit = get_hard_limits(step_mib).ram;
	bool is_smaller = step_limit < job.ram;
	uint32_t job_cpu_count = count_job_cpus(step);

	soft->node = make_threshold(
		soft, fw_resolve_node_soft_limit(soft->request.limits.node, job.allocated / FW_MIB),
		(struct fw_hard_limit){ job.ram, job_cpu_count });
	soft->task = make_threshold(
		soft, soft->request.limits.task,
		(struct fw_hard_limit){ step_limit, is_smaller ? step->cpus : job_cpu_count });
}

static void export_number(stepd_step_rec_t *step, const char *name, uint64_t value)
{
	unsetenvp(step->env, name);
	if (value)
		(void)env_array_overwrite_fmt(&step->env, name, "%" PRIu64, value);
}

bool prepare_soft_limits(struct soft_limits *soft)
{
	stepd_step_rec_t *step = soft->hierarchy->step;
	bool has_limit;

	if (step->step_id.step_id == SLURM_EXTERN_CONT)
		return false;
	soft->request = read_soft_request(step, &soft->notice);
	soft->ranks_per_task = count_ranks_per_task(step);
	compute_thresholds(soft, step->job_mem, step->step_mem);
	has_limit = soft->node.soft || soft->task.soft;
	export_number(step, "FAIRWAY_MEM_HARD", soft->task.hard.bytes / FW_MIB);
	export_number(step, "FAIRWAY_MEM_SOFT", soft->node.soft / FW_MIB);
	export_number(step, "FAIRWAY_MEM_SOFT_PER_TASK", soft->task.soft / FW_MIB);
	export_number(step, "FAIRWAY_MEM_SOFT_SIGNAL",
		      has_limit ? (uint64_t)(soft->request.signal ?: FW_DEFAULT_SOFT_SIGNAL) : 0);
	return has_limit;
}

/* subject_prefix precedes " of job N", or is nullptr. The monitor owns cgroup.path. */
static void add_monitor(struct soft_limits *soft, struct memory_monitor monitor,
			const char *subject_prefix)
{
	const stepd_step_rec_t *step = soft->hierarchy->step;

	if (subject_prefix && !step->batch)
		(void)snprintf(monitor.subject, sizeof(monitor.subject), "%s of job %u",
			       subject_prefix, step->step_id.job_id);
	else
		(void)snprintf(monitor.subject, sizeof(monitor.subject), "Job %u",
			       step->step_id.job_id);
	monitor.sender = &soft->sender;
	soft->monitors.limits[soft->monitors.limit_count++] = monitor;
}

/* A step whose limit differs from the one that its job is monitored for is monitored by itself. */
static void add_node_monitor(struct soft_limits *soft)
{
	struct memory_monitor monitor = { soft->job_cgroup, soft->node, .is_shared = true,
					  .job_lock = &soft->job_lock,
					  .signalled_limit = soft->signalled_limits };

	if (!join_shared_monitor(&monitor)) {
		monitor.cgroup = soft->step_cgroup;
		monitor.threshold.hard = soft->task.hard;
		monitor.is_shared = false;
	}
	if (monitor.threshold.soft >= monitor.threshold.hard.bytes)
		return;
	monitor.cgroup.path = xstrdup(monitor.cgroup.path);
	add_monitor(soft, monitor, monitor.is_shared ? nullptr : "A step");
}

static bool add_task_monitors(struct soft_limits *soft)
{
	const stepd_step_rec_t *step = soft->hierarchy->step;
	struct memory_monitor monitor = { .threshold = soft->task, .job_lock = &soft->job_lock };

	monitor.threshold.soft = fw_saturating_mul(soft->task.soft, soft->ranks_per_task);
	if (!monitor.threshold.soft || monitor.threshold.soft >= monitor.threshold.hard.bytes)
		return true;
	for (uint32_t task = 0; task < step->node_tasks; task++) {
		char name[32];

		if (!is_task_attached(soft->hierarchy, task))
			continue;
		monitor.cgroup = find_task_cgroup(soft->hierarchy, task);
		if (!monitor.cgroup.path)
			return false;
		monitor.signalled_limit = &soft->signalled_limits[task + 1];
		(void)snprintf(name, sizeof(name), "Task %u", get_task_rank(step, task));
		add_monitor(soft, monitor, name);
	}
	return true;
}

/* Either hard limit can kill the step, whichever cgroup has the soft one. */
static void add_pressure_monitors(struct soft_limits *soft)
{
	struct monitor_set *monitors = &soft->monitors;

	if (!soft->node.is_enforced)
		return;
	monitors->pressures[monitors->pressure_count++] =
		(struct pressure_monitor){ soft->job_cgroup, soft->node.hard, &soft->job_lock,
					   .is_shared = true };
	if (soft->task.hard.bytes < soft->node.hard.bytes)
		monitors->pressures[monitors->pressure_count++] =
			(struct pressure_monitor){ soft->step_cgroup, soft->task.hard,
						   &soft->job_lock, .is_shared = false };
}

/* False with errno on failure. */
static bool create_monitors(struct soft_limits *soft)
{
	const stepd_step_rec_t *step = soft->hierarchy->step;

	errno = ENOENT;
	soft->job_cgroup = find_parent_cgroup(soft->hierarchy, CG_LEVEL_JOB);
	soft->step_cgroup = find_parent_cgroup(soft->hierarchy, CG_LEVEL_STEP);
	if (!soft->job_cgroup.path || !soft->step_cgroup.path ||
	    !open_job_lock(&soft->job_lock, step->step_id.job_id))
		return false;
	soft->sender = (struct signal_sender){ step->uid, soft->request.signal, soft->step_cgroup };
	if (!publish_named_signal(&soft->sender))
		(void)error("%s: cannot record --mem-soft-signal on the cgroup %s: %m", plugin_type,
			    soft->step_cgroup.path);
	soft->monitors.controller = &soft->hierarchy->memory;
	soft->monitors.limits = xcalloc(step->node_tasks + 1, sizeof(*soft->monitors.limits));
	if (soft->node.soft)
		add_node_monitor(soft);
	add_pressure_monitors(soft);
	return add_task_monitors(soft) && (!soft->monitors.limit_count ||
					   start_monitor_thread(&soft->thread, &soft->monitors));
}

static void destroy_monitors(struct soft_limits *soft)
{
	stop_monitor_thread(&soft->thread);
	close_job_lock(&soft->job_lock);
	while (soft->monitors.limit_count)
		xfree(soft->monitors.limits[--soft->monitors.limit_count].cgroup.path);
	xfree(soft->monitors.limits);
	soft->monitors = (struct monitor_set){};
	xfree(soft->job_cgroup.path);
	xfree(soft->step_cgroup.path);
}

static bool has_attached_task(const struct step_hierarchy *hierarchy)
{
	for (uint32_t task = 0; task < hierarchy->task_count; task++)
		if (is_task_attached(hierarchy, task))
			return true;
	return false;
}

static void start_monitors(struct soft_limits *soft)
{
	if (soft->notice.length)
		(void)error("%s", fw_get_string(&soft->notice));
	fw_free_buffer(&soft->notice);
	if ((!soft->node.soft && !soft->task.soft) || !has_attached_task(soft->hierarchy) ||
	    create_monitors(soft))
		return;
	(void)error("%s: cannot monitor the soft limit, so the step runs without it: %m",
		    plugin_type);
	destroy_monitors(soft);
}

void start_soft_limits(struct soft_limits *soft)
{
	(void)pthread_mutex_lock(&soft->mutex);
	soft->signalled_limits =
		xcalloc(soft->hierarchy->step->node_tasks + 1, sizeof(*soft->signalled_limits));
	start_monitors(soft);
	(void)pthread_mutex_unlock(&soft->mutex);
}

void resize_soft_limits(struct soft_limits *soft, uint64_t job_mib, uint64_t step_mib)
{
	(void)pthread_mutex_lock(&soft->mutex);
	if (soft->monitors.limits) {
		destroy_monitors(soft);
		compute_thresholds(soft, job_mib, step_mib);
		start_monitors(soft);
	}
	(void)pthread_mutex_unlock(&soft->mutex);
}

void stop_soft_limits(struct soft_limits *soft)
{
	(void)pthread_mutex_lock(&soft->mutex);
	destroy_monitors(soft);
	xfree(soft->signalled_limits);
	fw_free_buffer(&soft->notice);
	(void)pthread_mutex_unlock(&soft->mutex);
}
