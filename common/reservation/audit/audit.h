/*
 * Reports errors and warnings about reservations, for the administrator. Jobs are validated by the
 * same rules as at submission.
 */
#ifndef FAIRWAY_RESERVATION_AUDIT_AUDIT_H
#define FAIRWAY_RESERVATION_AUDIT_AUDIT_H

#include "common/reservation/reservation.h"
#include "common/util/diagnostics.h"

struct fw_queued_job {
	uint32_t id;
	const char *user;
	struct fw_job job;
	bool is_running;
	struct fw_node_set nodes; /* while it runs */
	time_t end;
};

/* The cluster's associations. An audit has none unless all are visible to the caller. */
struct fw_association_table {
	const struct fw_user_account *user_accounts; /* in order of uid */
	size_t user_account_count;
	const char *const *accounts;
	size_t account_count;
	void (*format_user_name)(uid_t uid, struct fw_string_buffer *buffer);
};

struct fw_audit {
	const struct fw_cluster *cluster;
	const struct fw_association_table *associations; /* or null */
	const struct fw_queued_job *jobs;
	size_t job_count;
	struct fw_reporter reporter;
	bool is_preview; /* cluster->reservations[0] is not yet created or updated */
};

/*
 * Checks one of cluster->reservations, and its overlaps with those after it in the array. Returns
 * false if memory is exhausted.
 */
bool fw_audit_reservation(const struct fw_audit *audit, const struct fw_reservation *reservation);

/*
 * Reports the pending jobs that cannot start or that the reservation's end will kill. If original,
 * the cluster before a change, is not null, reports only the jobs that the change makes worse.
 */
void fw_audit_pending_jobs(const struct fw_audit *audit, const struct fw_cluster *original);

/* The stages of fw_audit_reservation. They overwrite scratch, a set with a bit for each node. */
void fw_audit_access(const struct fw_audit *audit, const struct fw_reservation *reservation);
void fw_audit_running_jobs(const struct fw_audit *audit, const struct fw_reservation *reservation);
void fw_audit_overlaps(const struct fw_audit *audit, const struct fw_reservation *reservation,
		       struct fw_node_set scratch);
void fw_audit_nodes(const struct fw_audit *audit, const struct fw_reservation *reservation,
		    struct fw_node_set scratch);

#endif
