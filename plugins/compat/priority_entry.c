#include "plugins/compat/priority_entry.h"

#include "plugins/compat/abi_check.h"

#include "priority_table.h"

#if SLURM_AT_LEAST(23, 11)

int init(void)
{
	return !running_in_slurmctld() || (abi_check_controller() && load_priority_plugin())
		       ? SLURM_SUCCESS
		       : SLURM_ERROR;
}

int priority_p_thread_start(void)
{
	/* Slurm holds its locks here, so the thread starts in priority_p_recover instead. */
	return SLURM_SUCCESS;
}

uint32_t priority_p_recover([[maybe_unused]] uint32_t boost)
{
	start_priority_plugin();
	return 0;
}

#if SLURM_AT_LEAST(24, 5)
list_t *priority_p_get_priority_factors_list(rpc_sender sender)
{
#else
list_t *
priority_p_get_priority_factors_list([[maybe_unused]] priority_factors_request_msg_t *message,
				     rpc_sender sender)
{
#endif
	return get_sprio_response(&(struct sprio_request){ .sender = sender });
}

#else

int init(void)
{
	if (!running_in_slurmctld())
		return SLURM_SUCCESS;
	if (!abi_check_controller() || !load_priority_plugin())
		return SLURM_ERROR;
	/* A request that is served during a shutdown loads the plugin again. */
	if (!slurmctld_config.shutdown_time)
		start_priority_plugin();
	return SLURM_SUCCESS;
}

list_t *priority_p_get_priority_factors_list(priority_factors_request_msg_t *message,
					     rpc_sender sender)
{
	slurmctld_lock_t locks = { .job = READ_LOCK, .node = READ_LOCK, .part = READ_LOCK };
	struct sprio_request request = { .sender = sender,
					 .job_ids = message->job_id_list,
					 .user_ids = message->uid_list,
					 .partitions = message->partitions };
	list_t *rows;

	lock_slurmctld(locks);
	rows = get_sprio_response(&request);
	unlock_slurmctld(locks);
	return rows;
}

#endif
