/*
 * Loads the pending and running jobs that Slurm shows the caller.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_JOBS_H
#define FAIRWAY_COMMAND_CLIENT_JOBS_H

#include "contrib/fairway/client/cluster.h"
#include "contrib/fairway/client/users.h"

/* Stores the jobs in audit, sorted by job id. Exits if Slurm does not respond. */
void load_audit_jobs(struct fw_audit *audit, const struct cluster_info *info,
		     const struct user_info *users);

#endif
