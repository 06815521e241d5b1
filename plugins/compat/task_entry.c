#include "plugins/compat/task_entry.h"

#include <errno.h>

#include "plugins/compat/abi_check.h"

#include "task_table.h"

#define CALL_HOOK(hook, ...)                                                                       \
	(!task_hooks.hook || task_hooks.hook(__VA_ARGS__) ? SLURM_SUCCESS : SLURM_ERROR)

int init(void)
{
	if (!ABI_CHECK_RECORD(conf) || !abi_check_library())
		return SLURM_ERROR;
	return CALL_HOOK(load_plugin);
}

int fini(void)
{
	if (task_hooks.end_step)
		task_hooks.end_step();
	return SLURM_SUCCESS;
}

int task_p_slurmd_batch_request(batch_job_launch_msg_t *launch)
{
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	if (CALL_HOOK(validate_batch, launch, &cause))
		return error("job %u: %s", launch->MESSAGE_JOB_ID, fw_get_string(&cause));
	return SLURM_SUCCESS;
}

int task_p_slurmd_launch_request(launch_tasks_request_msg_t *launch, uint32_t node, char **message)
{
	FW_SCOPED_BUFFER struct fw_string_buffer cause = {};

	if (!CALL_HOOK(validate_launch, launch, node, &cause))
		return SLURM_SUCCESS;
	info("step %u.%u refused: %s", launch->step_id.job_id, launch->step_id.step_id,
	     fw_get_string(&cause));
	if (message)
		xstrcat(*message, fw_get_string(&cause));
	return ESLURMD_CPU_BIND_ERROR;
}

int task_p_pre_setuid(stepd_step_rec_t *step)
{
	return ABI_CHECK_RECORD(step) ? CALL_HOOK(prepare_step, step) : SLURM_ERROR;
}

int task_p_pre_launch(stepd_step_rec_t *step)
{
	return CALL_HOOK(init_task, step);
}

int task_p_post_term(stepd_step_rec_t *step, stepd_step_task_info_t *task)
{
	if (!task_hooks.end_task || !task_hooks.end_task(step, task))
		return SLURM_SUCCESS;
	/* From 26.11 Slurm ignores the result, from which it used to set this. */
	step->oom_error = true;
	return ENOMEM;
}

int task_p_post_step([[maybe_unused]] stepd_step_rec_t *step)
{
	return fini();
}

int task_p_add_pid(pid_t pid)
{
	return CALL_HOOK(adopt_process, pid);
}

#if SLURM_AT_LEAST(23, 11)
int task_p_pre_launch_priv(stepd_step_rec_t *step, uint32_t task, [[maybe_unused]] uint32_t rank)
#else
int task_p_pre_launch_priv(stepd_step_rec_t *step, uint32_t task)
#endif
{
	if (CALL_HOOK(attach_task, step, task) || CALL_HOOK(bind_task, step, task))
		return SLURM_ERROR;
	return CALL_HOOK(constrain_task, step, task);
}

int task_p_slurmd_suspend_job([[maybe_unused]] uint32_t job_id)
{
	return SLURM_SUCCESS;
}

int task_p_slurmd_resume_job([[maybe_unused]] uint32_t job_id)
{
	return SLURM_SUCCESS;
}

int task_p_pre_set_affinity(stepd_step_rec_t *step, uint32_t task)
{
	return CALL_HOOK(attach_task, step, task);
}

int task_p_set_affinity(stepd_step_rec_t *step, uint32_t task)
{
	return CALL_HOOK(bind_task, step, task);
}

int task_p_post_set_affinity(stepd_step_rec_t *step, uint32_t task)
{
	return CALL_HOOK(constrain_task, step, task);
}

int task_p_update_mem_limit(stepd_step_rec_t *step, uint64_t job_mib, uint64_t step_mib)
{
	return CALL_HOOK(resize_memory, step, job_mib, step_mib);
}
