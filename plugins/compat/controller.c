#include "plugins/compat/controller.h"

#define SPRIO_HOLDS_USER_LOCK SLURM_AT_LEAST_PATCH(26, 5, 7)

bool compat_is_operator(rpc_sender sender)
{
#if SLURM_AT_LEAST(26, 11)
	return validate_operator_msg(sender);
#else
	return validate_operator(sender);
#endif
}

bool compat_is_sprio_operator(rpc_sender sender)
{
#if SPRIO_HOLDS_USER_LOCK && !SLURM_AT_LEAST(26, 11)
	return validate_operator_locked(sender);
#else
	return compat_is_operator(sender);
#endif
}

bool compat_is_coordinator(rpc_sender sender, char *account)
{
#if SLURM_AT_LEAST(26, 11)
	return assoc_mgr_is_user_acct_coord(&sender->auth, account, SPRIO_HOLDS_USER_LOCK);
#elif SLURM_AT_LEAST(23, 2)
	return assoc_mgr_is_user_acct_coord(acct_db_conn, sender, account, SPRIO_HOLDS_USER_LOCK);
#else
	return assoc_mgr_is_user_acct_coord(acct_db_conn, sender, account);
#endif
}

bool compat_has_mcs_label(rpc_sender sender, char *label)
{
	return !mcs_g_check_mcs_label(sender, label, SPRIO_HOLDS_USER_LOCK);
}

#if SLURM_AT_LEAST(23, 2)

uint32_t compat_get_node_count(void)
{
	return (uint32_t)active_node_record_count;
}

bool compat_load_site_factor(void)
{
	return site_factor_g_init() == SLURM_SUCCESS;
}

void compat_reconfigure_site_factor(void)
{
	/* A reconfigure starts a new process, which loads the plugin again. */
}

void compat_unload_site_factor(void)
{
	(void)site_factor_g_fini();
}

#else

uint32_t compat_get_node_count(void)
{
	return (uint32_t)node_record_count;
}

bool compat_load_site_factor(void)
{
	return site_factor_plugin_init() == SLURM_SUCCESS;
}

void compat_reconfigure_site_factor(void)
{
	site_factor_g_reconfig();
}

void compat_unload_site_factor(void)
{
	(void)site_factor_plugin_fini();
}

#endif
