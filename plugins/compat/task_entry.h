/*
 * A task plugin's entry points. task_entry.c defines them in terms of task_hooks, which the plugin
 * defines. A hook may be nullptr. One that returns false has logged the cause, and the step does
 * not start.
 */
#ifndef FAIRWAY_COMPAT_TASK_ENTRY_H
#define FAIRWAY_COMPAT_TASK_ENTRY_H

#include "plugins/compat/node.h"

struct task_hooks {
	/* In slurmd and in slurmstepd. */
	bool (*load_plugin)(void);

	/* In slurmd, in several threads at once. These append the cause of a refusal to error. */
	bool (*validate_batch)(batch_job_launch_msg_t *launch, struct fw_string_buffer *error);
	bool (*validate_launch)(launch_tasks_request_msg_t *launch, uint32_t node,
				struct fw_string_buffer *error);

	/* In slurmstepd, as root, before any task exists. */
	bool (*prepare_step)(stepd_step_rec_t *step);

	/* As root, in this order for each task, before any runs. The extern step has none. */
	bool (*attach_task)(stepd_step_rec_t *step, uint32_t task);
	bool (*bind_task)(stepd_step_rec_t *step, uint32_t task);
	bool (*constrain_task)(stepd_step_rec_t *step, uint32_t task);

	/* In the task's own process, as its user. */
	bool (*init_task)(stepd_step_rec_t *step);

	/* In another thread, when a running job's memory is reduced. */
	bool (*resize_memory)(const stepd_step_rec_t *step, uint64_t job_mib, uint64_t step_mib);

	/* Returns whether the step has run out of memory. */
	bool (*end_task)(stepd_step_rec_t *step, const stepd_step_task_info_t *task);

	/* Also when a step fails to start, and again when the plugin is unloaded. */
	void (*end_step)(void);

	/* For a process that joins the extern step, as an ssh session does. */
	bool (*adopt_process)(pid_t pid);
};

extern const struct task_hooks task_hooks;

int init(void);
int fini(void);
int task_p_slurmd_batch_request(batch_job_launch_msg_t *launch);
int task_p_slurmd_launch_request(launch_tasks_request_msg_t *launch, uint32_t node, char **message);
int task_p_pre_setuid(stepd_step_rec_t *step);
int task_p_pre_launch(stepd_step_rec_t *step);
int task_p_post_term(stepd_step_rec_t *step, stepd_step_task_info_t *task);
int task_p_post_step(stepd_step_rec_t *step);
int task_p_add_pid(pid_t pid);

/* Each release calls only some of these. */
int task_p_slurmd_suspend_job(uint32_t job_id);
int task_p_slurmd_resume_job(uint32_t job_id);
int task_p_pre_set_affinity(stepd_step_rec_t *step, uint32_t task);
int task_p_set_affinity(stepd_step_rec_t *step, uint32_t task);
int task_p_post_set_affinity(stepd_step_rec_t *step, uint32_t task);
#if SLURM_AT_LEAST(23, 11)
int task_p_pre_launch_priv(stepd_step_rec_t *step, uint32_t task, uint32_t rank);
#else
int task_p_pre_launch_priv(stepd_step_rec_t *step, uint32_t task);
#endif
int task_p_update_mem_limit(stepd_step_rec_t *step, uint64_t job_mib, uint64_t step_mib);

#endif
