/*
 * The functions that Slurm's loader or the linker looks up in the plugins of the tests and
 * benchmarks.
 */
#ifndef FAIRWAY_TESTS_ENTRY_POINTS_H
#define FAIRWAY_TESTS_ENTRY_POINTS_H

#include "plugins/compat/submit_signature.h"

int init(void);
int fini(void);

/* Its parameters differ between releases, and these plugins read none. */
int job_modify(void);

void site_factor_p_reconfig(void);
void site_factor_p_set(job_record_t *job);
void site_factor_p_update(void);

/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the linker's names */
void __real_unlock_slurmctld(slurmctld_lock_t locks);
void __wrap_unlock_slurmctld(slurmctld_lock_t locks);
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

#endif
