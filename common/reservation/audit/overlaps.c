#include "common/feasibility/messages.h"
#include "common/reservation/audit/audit.h"
#include "common/util/value_format.h"

struct overlap {
	const struct fw_audit *audit;
	const struct fw_reservation *reservation;
	const struct fw_reservation *other;
	struct fw_node_set nodes;
	struct fw_schedule time;
};

static void report_overlap(const struct overlap *overlap)
{
	const struct fw_reservation *own = overlap->reservation;
	const struct fw_reservation *other = overlap->other;
	const struct fw_reservation *overridden = fw_has_node_precedence(own, other) ? other : own;
	enum fw_severity severity = FW_NOTE;
	FW_SCOPED_BUFFER struct fw_string_buffer message = {};

	fw_append_format(&message, "it overlaps %s%s \"%s\" on ",
			 fw_get_recurrence_prefix(&other->schedule),
			 other->maint ? "maintenance" : "reservation", other->name);
	fw_format_node_set(&message, &overlap->audit->cluster->nodes, overlap->nodes);
	fw_append_format(&message, " from %s to %s", fw_format_timestamp(overlap->time.start).chars,
			 fw_format_timestamp(overlap->time.end).chars);
	if (!fw_may_overlap(own) && !fw_may_overlap(other)) {
		severity = FW_ERROR;
		fw_append_format(&message, ". Move one of them, or add Flags=overlap");
	} else if (!overridden->maint && (own->maint || other->maint || !overridden->overlap)) {
		bool loses_all_nodes =
			fw_count_node_set(overlap->nodes) == fw_count_node_set(overridden->nodes);

		severity = own->maint || other->maint || loses_all_nodes ? FW_WARNING : FW_NOTE;
		fw_append_format(&message, "; jobs in \"%s\" lose %s then", overridden->name,
				 loses_all_nodes ? "all their nodes" : "those nodes");
	}
	fw_report_diagnostic(overlap->audit->reporter, own->name, severity, "overlap", "%s",
			     fw_get_string(&message));
}

static bool report_nesting(const struct overlap *overlap)
{
	const struct fw_cluster *cluster = overlap->audit->cluster;
	const struct fw_reservation *end = &cluster->reservations[cluster->reservation_count];

	for (const struct fw_reservation *third = overlap->other + 1; third < end; third++) {
		struct fw_schedule common_window;

		if (third->maint || !fw_have_common_node(overlap->nodes, third->nodes) ||
		    !fw_find_schedule_overlap(overlap->time, third->schedule, cluster->now,
					      &common_window))
			continue;
		fw_report_diagnostic(
			overlap->audit->reporter, overlap->reservation->name, FW_WARNING, "nesting",
			"it is nested three deep with \"%s\" and \"%s\" from %s. Slurm nests "
			"only two deep",
			overlap->other->name, third->name,
			fw_format_timestamp(common_window.start).chars);
		return true;
	}
	return false;
}

void fw_audit_overlaps(const struct fw_audit *audit, const struct fw_reservation *reservation,
		       struct fw_node_set scratch)
{
	const struct fw_cluster *cluster = audit->cluster;
	struct overlap overlap = { .audit = audit, .reservation = reservation, .nodes = scratch };
	bool checks_nesting = !reservation->maint;

	for (overlap.other = reservation + 1;
	     overlap.other < &cluster->reservations[cluster->reservation_count]; overlap.other++) {
		const struct fw_reservation *other = overlap.other;

		if ((reservation->cores && other->cores) ||
		    !fw_have_common_node(reservation->nodes, other->nodes) ||
		    !fw_find_schedule_overlap(reservation->schedule, other->schedule, cluster->now,
					      &overlap.time))
			continue;
		fw_copy_node_set(&overlap.nodes, reservation->nodes);
		fw_retain_nodes(&overlap.nodes, other->nodes);
		report_overlap(&overlap);
		if (checks_nesting && !other->maint && report_nesting(&overlap))
			checks_nesting = false;
	}
}
