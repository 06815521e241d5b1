/*
 * The priority plugin's entry points. priority_entry.c defines those that differ between releases,
 * in terms of the hooks below; the plugin defines the hooks and the rest.
 */
#ifndef FAIRWAY_COMPAT_PRIORITY_ENTRY_H
#define FAIRWAY_COMPAT_PRIORITY_ENTRY_H

#include "plugins/compat/sprio.h"

int init(void);
int fini(void);
uint32_t priority_p_set(uint32_t last_priority, job_record_t *job);
void priority_p_reconfig(bool is_full_reconfigure);
void priority_p_set_assoc_usage(slurmdb_assoc_rec_t *assoc);
double priority_p_calc_fs_factor(long double effective_usage, long double norm_shares);
void priority_p_job_end(job_record_t *job);

uint32_t priority_p_recover(uint32_t boost);
int priority_p_thread_start(void);

#if SLURM_AT_LEAST(24, 5)
list_t *priority_p_get_priority_factors_list(rpc_sender sender);
#else
list_t *priority_p_get_priority_factors_list(priority_factors_request_msg_t *message,
					     rpc_sender sender);
#endif

/* Hook: reads the configuration and state, without slurmctld's locks. False fails the load. */
[[nodiscard]] bool load_priority_plugin(void);

/* Hook: starts refreshing priorities, once Slurm has loaded the jobs. */
void start_priority_plugin(void);

/*
 * Hook: returns the rows for sprio, or nullptr. The caller holds the job, node and partition read
 * locks, and also the QOS read lock in the releases where a job can name several QOS.
 */
list_t *get_sprio_response(const struct sprio_request *request);

#endif
