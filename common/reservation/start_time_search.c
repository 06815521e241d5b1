#include "common/reservation/start_time_search.h"

#include <stdlib.h>

#include "common/feasibility/fit.h"
#include "common/util/saturating_math.h"

/* Estimates for the deadline, in nanoseconds. */
static constexpr uint64_t STEP_COST = 10;
static constexpr uint64_t WINDOW_COST = 800;
static constexpr uint64_t LICENSE_COST = 30;
static constexpr uint64_t NODES_PER_NANOSECOND = 50;

/* Every recurrence repeats each week, but its first window may be off the pattern. */
static constexpr time_t PATTERN_LENGTH = (2 * FW_WEEK) + FW_DAY;
static constexpr time_t MAX_SEARCH_LENGTH = 53 * FW_WEEK;

struct sweep {
	time_t earliest;
	time_t latest;
	time_t seconds;
	bool unbounded_only;
};

/* A job without a reservation conflicts with all of them, but only maintenance is checked. */
static bool has_node_conflict(const struct fw_start_search *search,
			      const struct fw_reservation *own, const struct fw_reservation *other,
			      struct fw_node_extent extent)
{
	if (other->cores)
		return false;
	if (!own && (!other->maint ||
		     (other->has_max_start_delay && search->job->may_overlap_reservations)))
		return false;
	if (own &&
	    (fw_has_node_precedence(own, other) || (own->has_variable_nodes && !other->maint)))
		return false;
	return fw_have_common_node_within(search->resources.nodes, other->nodes, extent);
}

static bool has_license_conflict(const char *requested, const struct fw_reservation *other)
{
	for (struct fw_tres_item license; fw_parse_next_tres(&requested, &license);)
		if (fw_sum_tres(other->licenses, &license))
			return true;
	return false;
}

bool fw_open_start_search(struct fw_start_search *search, const struct fw_reservation *reservation)
{
	const struct fw_cluster *cluster = search->cluster;
	struct fw_node_extent extent = fw_get_node_extent(search->resources.nodes);
	uint64_t license_cost = LICENSE_COST * fw_make_span(search->job->licenses).length;

	search->free_nodes = fw_create_node_set(cluster->nodes.size);
	search->conflicts = malloc((cluster->reservation_count + 1) * sizeof(*search->conflicts));
	search->conflict_count = 0;
	if (!search->free_nodes.words || !search->conflicts)
		return false;
	for (size_t i = 0; i < cluster->reservation_count; i++) {
		const struct fw_reservation *other = &cluster->reservations[i];
		struct fw_conflict conflict = { .reservation = other };

		if (other == reservation)
			continue;
		if (!fw_charge_deadline(cluster->deadline,
					STEP_COST + extent.end_word - extent.first_word +
						(other->licenses ? license_cost : 0)))
			return false;
		conflict.holds_nodes = has_node_conflict(search, reservation, other, extent);
		conflict.holds_licenses = reservation && other->licenses &&
					  has_license_conflict(search->job->licenses, other);
		if (conflict.holds_nodes || conflict.holds_licenses)
			search->conflicts[search->conflict_count++] = conflict;
	}
	return true;
}

void fw_close_start_search(struct fw_start_search *search)
{
	fw_free_node_set(&search->free_nodes);
	free(search->conflicts);
}

static bool advance_window(struct fw_start_search *search, struct fw_schedule *window,
			   time_t timestamp)
{
	(void)fw_charge_deadline(
		search->cluster->deadline,
		window->end <= timestamp && fw_get_schedule_period(window) > FW_HOUR ? WINDOW_COST
										     : STEP_COST);
	return fw_advance_schedule(window, timestamp);
}

/*
 * Advances the conflicts to timestamp, moves those that overlap a run from then to the front of the
 * array, and returns their number.
 */
static size_t collect_overlapping(struct fw_start_search *search, const struct sweep *sweep,
				  time_t timestamp)
{
	size_t count = 0;

	for (size_t i = 0; i < search->conflict_count && !fw_has_expired(search->cluster->deadline);
	     i++) {
		struct fw_conflict *conflict = &search->conflicts[i];
		struct fw_conflict overlapping;

		if ((sweep->unbounded_only && !fw_is_schedule_unbounded(&conflict->window)) ||
		    !advance_window(search, &conflict->window, timestamp) ||
		    conflict->window.start >= timestamp + sweep->seconds)
			continue;
		overlapping = *conflict;
		*conflict = search->conflicts[count];
		search->conflicts[count++] = overlapping;
	}
	return count;
}

static bool is_greater_blocker(const struct fw_conflict *conflict,
			       const struct fw_start_result *start)
{
	if (!start->blocker || conflict->reservation->node_count != start->blocker->node_count)
		return !start->blocker ||
		       conflict->reservation->node_count > start->blocker->node_count;
	return conflict->window.start < start->blocker_window.start;
}

static bool has_free_nodes(struct fw_start_search *search, size_t overlap_count,
			   struct fw_start_result *result)
{
	struct fw_available_resources resources = search->resources;
	struct fw_start_result candidate = {};
	struct fw_fit_result fit;

	resources.nodes = search->free_nodes;
	fw_copy_node_set(&resources.nodes, search->resources.nodes);
	for (const struct fw_conflict *conflict = search->conflicts;
	     conflict < &search->conflicts[overlap_count]; conflict++) {
		if (!conflict->holds_nodes)
			continue;
		fw_remove_nodes(&resources.nodes, conflict->reservation->nodes);
		if (!fw_charge_deadline(search->cluster->deadline,
					STEP_COST + (resources.nodes.size / NODES_PER_NANOSECOND)))
			return true;
		if (is_greater_blocker(conflict, &candidate))
			candidate = (struct fw_start_result){ .blocker = conflict->reservation,
							      .blocker_window = conflict->window };
	}
	if (!candidate.blocker)
		return true;
	fit = fw_check_fit(search->request, &resources);
	if (fit.failure && !result->blocker)
		*result = candidate;
	return !fit.failure;
}

static bool has_free_licenses(struct fw_start_search *search, size_t overlap_count,
			      struct fw_start_result *result)
{
	const struct fw_cluster *cluster = search->cluster;
	const char *requested = overlap_count ? search->job->licenses : nullptr;

	for (struct fw_tres_item license; fw_parse_next_tres(&requested, &license);) {
		struct fw_start_result candidate = { .license = license };

		candidate.available_licenses =
			cluster->count_licenses(cluster->nodes.context, license.name);
		for (size_t i = 0; i < overlap_count; i++) {
			const struct fw_conflict *conflict = &search->conflicts[i];
			uint64_t held =
				conflict->holds_licenses
					? fw_sum_tres(conflict->reservation->licenses, &license)
					: 0;

			if (!fw_charge_deadline(cluster->deadline, LICENSE_COST))
				return true;
			if (!held)
				continue;
			candidate.available_licenses -= fw_min(held, candidate.available_licenses);
			candidate.blocker = conflict->reservation;
			candidate.blocker_window = conflict->window;
		}
		if (!candidate.blocker || candidate.available_licenses >= license.count)
			continue;
		if (!result->blocker)
			*result = candidate;
		return false;
	}
	return true;
}

/* Tests only the times at which a conflict ends or the job's own window starts. */
static struct fw_start_result run_sweep(struct fw_start_search *search, struct sweep sweep)
{
	struct fw_schedule own = search->own_schedule ? *search->own_schedule
						      : (struct fw_schedule){ .end = FW_FOREVER };
	struct fw_start_result start = {};
	time_t timestamp = sweep.earliest;

	for (size_t i = 0; i < search->conflict_count; i++)
		search->conflicts[i].window = search->conflicts[i].reservation->schedule;
	while (!fw_has_expired(search->cluster->deadline)) {
		size_t overlap_count;

		if (!advance_window(search, &own, timestamp) ||
		    fw_max_time(timestamp, own.start) > sweep.latest) {
			start.status = FW_START_IMPOSSIBLE;
			return start;
		}
		timestamp = fw_max_time(timestamp, own.start);
		overlap_count = collect_overlapping(search, &sweep, timestamp);
		if (has_free_nodes(search, overlap_count, &start) &&
		    has_free_licenses(search, overlap_count, &start)) {
			start.status = fw_has_expired(search->cluster->deadline) ? FW_START_UNKNOWN
										 : FW_START_FOUND;
			start.time = timestamp;
			return start;
		}
		timestamp = FW_FOREVER;
		for (size_t i = 0; i < overlap_count; i++)
			timestamp = fw_min_time(timestamp, search->conflicts[i].window.end);
	}
	start.status = FW_START_UNKNOWN;
	return start;
}

/* Returns the time after which the schedules only repeat, or sweep->latest if that is earlier. */
static time_t get_search_horizon(const struct fw_start_search *search, const struct sweep *sweep)
{
	time_t last_change = fw_max_time(sweep->earliest,
					 search->own_schedule ? search->own_schedule->start : 0);

	for (size_t i = 0; i < search->conflict_count; i++) {
		const struct fw_schedule *schedule = &search->conflicts[i].reservation->schedule;

		if (fw_is_schedule_unbounded(schedule))
			last_change = fw_max_time(last_change, schedule->start);
		else if (!sweep->unbounded_only)
			last_change = fw_max_time(last_change, schedule->end);
	}
	return fw_min_time(last_change + PATTERN_LENGTH, sweep->latest);
}

/* A run that is at most an hour too long may fit on the day when daylight saving time ends. */
static struct fw_start_result run_exhaustive_sweep(struct fw_start_search *search,
						   struct sweep sweep)
{
	struct sweep bounded = sweep;
	struct fw_start_result start;

	bounded.latest = get_search_horizon(search, &sweep);
	start = run_sweep(search, bounded);
	if (start.status != FW_START_IMPOSSIBLE || bounded.latest == sweep.latest ||
	    sweep.seconds <= FW_HOUR)
		return start;
	bounded.seconds -= FW_HOUR;
	if (run_sweep(search, bounded).status == FW_START_IMPOSSIBLE)
		return start;
	sweep.latest = fw_min_time(sweep.latest, bounded.latest + MAX_SEARCH_LENGTH);
	return run_sweep(search, sweep);
}

/* Tests the unbounded schedules alone first, so that a distant window causes no long sweep. */
struct fw_start_result fw_find_start_time(struct fw_start_search *search, time_t earliest,
					  time_t latest, time_t seconds)
{
	struct fw_start_result start =
		run_exhaustive_sweep(search, (struct sweep){ earliest, latest, seconds, true });

	for (size_t i = 0; start.status == FW_START_FOUND && i < search->conflict_count; i++)
		if (!fw_is_schedule_unbounded(&search->conflicts[i].reservation->schedule))
			return run_exhaustive_sweep(
				search, (struct sweep){ earliest, latest, seconds, false });
	return start;
}

time_t fw_find_max_time_limit(struct fw_start_search *search, time_t earliest, time_t latest,
			      time_t deadline, time_t seconds)
{
	time_t feasible_minutes = 0;
	time_t infeasible_minutes = (seconds + 59) / 60;

	while (infeasible_minutes - feasible_minutes > 1 &&
	       !fw_has_expired(search->cluster->deadline)) {
		time_t minutes = feasible_minutes + ((infeasible_minutes - feasible_minutes) / 2);
		struct sweep sweep = { earliest, fw_min_time(latest, deadline - (minutes * 60)),
				       minutes * 60, false };

		sweep.latest = fw_min_time(get_search_horizon(search, &sweep),
					   earliest + MAX_SEARCH_LENGTH);
		if (run_sweep(search, sweep).status == FW_START_FOUND)
			feasible_minutes = minutes;
		else
			infeasible_minutes = minutes;
	}
	return feasible_minutes;
}
