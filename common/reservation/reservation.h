/*
 * A reservation, and how its flags affect jobs and other reservations. Strings and node sets are
 * borrowed, as in fw_cluster.
 */
#ifndef FAIRWAY_RESERVATION_RESERVATION_H
#define FAIRWAY_RESERVATION_RESERVATION_H

#include "common/cluster/cluster.h"
#include "common/reservation/schedule.h"

/* In a deny list, each name starts with '-'. */
struct fw_access_lists {
	const char *users;
	const char *groups;
	const char *accounts;
	const uid_t *uids; /* of the users, or of the groups' members */
	size_t uid_count;
};

struct fw_reservation {
	const char *name;
	const char *partition;
	const char *licenses;
	const char *tres;
	const char *features;
	const void *cores; /* as reserved_cores in fw_available_resources */
	struct fw_node_set nodes;
	uint32_t node_count;
	uint32_t core_count;
	struct fw_schedule schedule;
	struct fw_access_lists access;
	bool maint;
	bool overlap;
	bool flex;
	bool any_nodes;
	bool magnetic;
	bool ignores_jobs;
	bool has_variable_nodes;   /* it has node_count nodes, but Slurm may replace them */
	bool releases_jobs_at_end; /* NO_HOLD_JOBS_AFTER_END */
	bool has_max_start_delay;  /* MaxStartDelay */
};

/* Returns null if no reservation has that name. */
const struct fw_reservation *fw_find_reservation(const struct fw_cluster *cluster,
						 struct fw_span name);

/* Returns the partition of reservation, which may be null, or else the default one, or null. */
const struct fw_partition *fw_find_reservation_partition(const struct fw_cluster *cluster,
							 const struct fw_reservation *reservation);

/* Returns the rule of fairway.conf for the reservation called name. */
struct fw_reservation_rule fw_look_up_reservation_rule(const struct fw_cluster *cluster,
						       struct fw_span name);

/* Returns when Slurm kills the jobs of a window that ends at end, or FW_FOREVER if it does not. */
time_t fw_get_kill_time(const struct fw_cluster *cluster, time_t end);

/* Returns whether uid is root or SlurmUser, who may use any reservation. */
bool fw_is_slurm_user(const struct fw_cluster *cluster, uid_t uid);

/* Returns whether Slurm lets reservation share nodes with another. */
bool fw_may_overlap(const struct fw_reservation *reservation);

/* Returns whether the jobs in reservation may use the nodes that it shares with other. */
bool fw_has_node_precedence(const struct fw_reservation *reservation,
			    const struct fw_reservation *other);

/* Returns whether the jobs in reservation, which may be null, can use only its nodes. */
bool fw_are_jobs_confined(const struct fw_reservation *reservation);

#endif
