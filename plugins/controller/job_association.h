/*
 * Looks up a job's association and QOS, and whether they and a partition admit the job. Each
 * function takes and releases the assoc_mgr locks, and returns copies.
 */
#ifndef FAIRWAY_CONTROLLER_JOB_ASSOCIATION_H
#define FAIRWAY_CONTROLLER_JOB_ASSOCIATION_H

#include "common/reservation/access.h"
#include "plugins/compat/slurm.h"

/* Starts zeroed. Owns the strings that the functions below store in a job or a requester. */
struct job_association {
	char *accounts;
	char *qos;
	char *allowed_qos;
	struct fw_user_account *memberships;
	size_t membership_count;
};

/* Sets job's accounts, and its QOS or else the default QOS. partition may be nullptr. */
void resolve_association(struct job_association *association, const job_desc_msg_t *description,
			 const struct fw_partition *partition, struct fw_job *job);

/* Stores the owner's associations and allowed QOS in requester. Scans every association. */
void list_memberships(struct job_association *association, const job_desc_msg_t *description,
		      const struct fw_partition *partition, struct fw_requester *requester);

/* The callback for fw_job.get_admission. job->admission_context is the job_desc_msg_t. */
struct fw_admission get_admission(const struct fw_job *job, const struct fw_partition *partition);

void free_job_association(struct job_association *association);

#endif
