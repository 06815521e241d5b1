#include "common/reservation/audit/audit.h"

#include <inttypes.h>

#include "common/cluster/tres_list.h"
#include "common/util/saturating_math.h"
#include "common/util/value_format.h"

static void audit_duration(const struct fw_audit *audit, const struct fw_reservation *reservation)
{
	const struct fw_schedule *schedule = &reservation->schedule;
	time_t period = fw_get_schedule_period(schedule);
	time_t duration = schedule->end - schedule->start;

	if (schedule->recurrence == FW_TIME_FLOAT)
		return;
	if (duration <= 0)
		fw_report_diagnostic(audit->reporter, reservation->name, FW_ERROR, "duration",
				     "it ends %s it starts", duration ? "before" : "when");
	else if (schedule->end >= FW_FOREVER)
		fw_report_diagnostic(
			audit->reporter, reservation->name, FW_ERROR, "duration",
			"a duration of 0 never ends. Give it a Duration or an EndTime");
	else if (period && duration >= period)
		fw_report_diagnostic(
			audit->reporter, reservation->name, FW_ERROR, "duration",
			"each %swindow lasts %s and runs into the next. Make it shorter than %s",
			fw_get_recurrence_prefix(schedule), fw_format_duration(duration).chars,
			fw_format_duration(period).chars);
	else if (duration >= FW_YEAR)
		fw_report_diagnostic(audit->reporter, reservation->name, FW_WARNING, "duration",
				     "it lasts a year or more: it holds its resources until %s",
				     fw_format_timestamp(schedule->end).chars);
}

static void audit_start(const struct fw_audit *audit, const struct fw_reservation *reservation)
{
	const struct fw_schedule *schedule = &reservation->schedule;
	time_t now = audit->cluster->now;

	if (schedule->start > now + FW_YEAR)
		fw_report_diagnostic(audit->reporter, reservation->name, FW_WARNING, "start",
				     "it starts at %s, in %" PRId64 " days. Check the year",
				     fw_format_timestamp(schedule->start).chars,
				     (int64_t)((schedule->start - now) / FW_DAY));
	else if (audit->is_preview && schedule->end < now - FW_PAST_TIME_TOLERANCE)
		fw_report_diagnostic(audit->reporter, reservation->name, FW_ERROR, "start",
				     "it ends at %s, which is past",
				     fw_format_timestamp(schedule->end).chars);
}

static uint64_t find_largest_other_holding(const struct fw_cluster *cluster,
					   const struct fw_reservation *reservation,
					   const struct fw_tres_item *license, const char **holder)
{
	uint64_t max_held = 0;

	for (const struct fw_reservation *other = cluster->reservations;
	     other < &cluster->reservations[cluster->reservation_count]; other++) {
		uint64_t held = other == reservation ? 0 : fw_sum_tres(other->licenses, license);
		struct fw_schedule overlap;

		if (held > max_held &&
		    fw_find_schedule_overlap(reservation->schedule, other->schedule, cluster->now,
					     &overlap)) {
			max_held = held;
			*holder = other->name;
		}
	}
	return max_held;
}

static void audit_licenses(const struct fw_audit *audit, const struct fw_reservation *reservation)
{
	const struct fw_cluster *cluster = audit->cluster;
	const char *list = reservation->licenses;

	for (struct fw_tres_item license; fw_parse_next_tres(&list, &license);) {
		uint64_t total = cluster->count_licenses(cluster->nodes.context, license.name);
		const char *holder = nullptr;
		uint64_t held = find_largest_other_holding(cluster, reservation, &license, &holder);
		FW_SCOPED_BUFFER struct fw_string_buffer holder_clause = {};

		if (fw_saturating_add(license.count, held) <= total)
			continue;
		if (holder)
			fw_append_format(&holder_clause, ", and reservation \"%s\" holds %" PRIu64,
					 holder, held);
		fw_report_diagnostic(audit->reporter, reservation->name, FW_ERROR, "licenses",
				     "it asks for %" PRIu64
				     " %.*s licenses; the cluster has %" PRIu64 "%s",
				     license.count, FW_QUOTE(license.name), total,
				     fw_get_string(&holder_clause));
	}
}

bool fw_audit_reservation(const struct fw_audit *audit, const struct fw_reservation *reservation)
{
	struct fw_node_set scratch = fw_create_node_set(audit->cluster->nodes.size);

	if (!scratch.words)
		return false;
	audit_duration(audit, reservation);
	audit_start(audit, reservation);
	fw_audit_access(audit, reservation);
	fw_audit_nodes(audit, reservation, scratch);
	audit_licenses(audit, reservation);
	fw_audit_overlaps(audit, reservation, scratch);
	fw_audit_running_jobs(audit, reservation);
	fw_free_node_set(&scratch);
	return true;
}
