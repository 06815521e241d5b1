/*
 * Finds when a job can start on an otherwise idle cluster, given the reservations that conflict
 * with it. Set the first five members of a search, then open it. Close it even if opening fails.
 *
 * Once cluster->deadline has expired, a search returns FW_START_UNKNOWN.
 */
#ifndef FAIRWAY_RESERVATION_START_TIME_SEARCH_H
#define FAIRWAY_RESERVATION_START_TIME_SEARCH_H

#include "common/cluster/tres_list.h"
#include "common/reservation/reservation.h"

struct fw_conflict {
	const struct fw_reservation *reservation;
	struct fw_schedule window;
	bool holds_nodes;
	bool holds_licenses;
};

struct fw_start_search {
	const struct fw_cluster *cluster;
	const struct fw_job *job;
	const struct fw_request *request;
	const struct fw_schedule *own_schedule;	 /* the job must start within this; may be null */
	struct fw_available_resources resources; /* they satisfy request */
	struct fw_node_set free_nodes;
	struct fw_conflict *conflicts;
	size_t conflict_count;
};

enum fw_start_status : uint8_t {
	FW_START_FOUND,
	FW_START_IMPOSSIBLE,
	FW_START_UNKNOWN
};

struct fw_start_result {
	enum fw_start_status status;
	time_t time;
	/* The main cause of a delayed or impossible start, or null. */
	const struct fw_reservation *blocker;
	struct fw_schedule blocker_window;
	struct fw_tres_item license; /* that blocker holds; its name is empty for a node conflict */
	uint64_t available_licenses;
};

/*
 * Finds the conflicts for a job in reservation, which may be null. Returns false if memory is
 * exhausted or the deadline has expired.
 */
[[nodiscard]] bool fw_open_start_search(struct fw_start_search *search,
					const struct fw_reservation *reservation);
void fw_close_start_search(struct fw_start_search *search);

/* Returns the first start time from earliest to latest for a run of that many seconds. */
struct fw_start_result fw_find_start_time(struct fw_start_search *search, time_t earliest,
					  time_t latest, time_t seconds);

/*
 * Returns the longest time limit in minutes, shorter than seconds, with which the job could start
 * from earliest to latest and end by deadline. Returns 0 if there is none.
 */
time_t fw_find_max_time_limit(struct fw_start_search *search, time_t earliest, time_t latest,
			      time_t deadline, time_t seconds);

#endif
