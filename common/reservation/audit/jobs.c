#include "common/reservation/audit/audit.h"
#include "common/reservation/messages.h"
#include "common/util/value_format.h"

/* Reports "job ID of USER " followed by the formatted text. */
[[gnu::format(printf, 6, 7)]] static void
report_job(const struct fw_audit *audit, const struct fw_queued_job *job, const char *reservation,
	   enum fw_severity severity, const char *kind, const char *format, ...)
{
	struct fw_diagnostic diagnostic = {
		.severity = severity, .kind = kind, .reservation = reservation, .job_id = job->id
	};
	va_list arguments;

	fw_append_format(&diagnostic.message, "job %u of %s ", job->id, job->user);
	va_start(arguments, format);
	fw_append_vformat(&diagnostic.message, format, arguments);
	va_end(arguments);
	audit->reporter.report(&diagnostic, audit->reporter.context);
	fw_free_buffer(&diagnostic.message);
}

static bool is_in_reservation(const struct fw_queued_job *job,
			      const struct fw_reservation *reservation)
{
	return fw_list_contains(job->job.reservations, fw_make_span(reservation->name));
}

static void report_conflicting_job(const struct fw_audit *audit,
				   const struct fw_reservation *reservation,
				   const struct fw_queued_job *job)
{
	enum fw_severity severity = FW_WARNING;
	const char *advice = "";

	if (reservation->cores) {
		advice = ". It reserves cores, not memory, which that job may hold";
	} else if (audit->is_preview && !reservation->ignores_jobs) {
		severity = FW_ERROR;
		advice = ". Start later, or add Flags=ignore_jobs";
	}
	report_job(audit, job, reservation->name, severity, "running",
		   "runs on its nodes until %s%s", fw_format_timestamp(job->end).chars, advice);
}

static void report_overrunning_job(const struct fw_audit *audit,
				   const struct fw_reservation *reservation,
				   const struct fw_queued_job *job)
{
	report_job(audit, job, reservation->name, FW_WARNING, "cut-short",
		   "may run until %s, and is cut short by its end at %s",
		   fw_format_timestamp(job->end).chars,
		   fw_format_timestamp(reservation->schedule.end).chars);
}

void fw_audit_running_jobs(const struct fw_audit *audit, const struct fw_reservation *reservation)
{
	for (const struct fw_queued_job *job = audit->jobs; job < &audit->jobs[audit->job_count];
	     job++) {
		if (!job->is_running)
			continue;
		if (!is_in_reservation(job, reservation)) {
			if (job->end > reservation->schedule.start &&
			    fw_have_common_node(job->nodes, reservation->nodes))
				report_conflicting_job(audit, reservation, job);
		} else if (!reservation->flex &&
			   job->end > fw_get_kill_time(audit->cluster, reservation->schedule.end)) {
			report_overrunning_job(audit, reservation, job);
		}
	}
}

/* In order of severity. */
enum impact : uint8_t {
	IMPACT_NONE,
	IMPACT_KILLED_AT_END,
	IMPACT_CANNOT_START
};

/*
 * Appends the reason to cause, unless that is null. Each job gets the filters' timeout, measured by
 * cost estimates and not by a clock, so that the result is repeatable.
 */
static enum impact find_impact(const struct fw_cluster *cluster, const struct fw_job *job,
			       struct fw_string_buffer *cause)
{
	struct fw_cluster bounded = *cluster;
	struct fw_reservation_result result;
	enum impact impact = IMPACT_NONE;

	bounded.deadline = &(struct fw_deadline){ .remaining = FW_SEARCH_TIMEOUT };
	fw_check_reservations(&bounded, job, nullptr, &result);
	if (result.reject_reason)
		impact = IMPACT_CANNOT_START;
	else if (result.evaluation.outcome == FW_OUTCOME_KILLED_AT_END)
		impact = IMPACT_KILLED_AT_END;
	if (cause)
		fw_format_reservation_cause(cause, &bounded, &(struct fw_requester){}, &result);
	fw_free_reservation_result(&result);
	return impact;
}

void fw_audit_pending_jobs(const struct fw_audit *audit, const struct fw_cluster *original)
{
	for (const struct fw_queued_job *job = audit->jobs; job < &audit->jobs[audit->job_count];
	     job++) {
		FW_SCOPED_BUFFER struct fw_string_buffer cause = {};
		enum impact impact = job->is_running
					     ? IMPACT_NONE
					     : find_impact(audit->cluster, &job->job, &cause);

		if (!impact || (original && find_impact(original, &job->job, nullptr) >= impact))
			continue;
		report_job(audit, job,
			   original ? audit->cluster->reservations[0].name : job->job.reservations,
			   FW_WARNING, impact == IMPACT_CANNOT_START ? "stranded" : "cut-short",
			   "%s: %s",
			   impact == IMPACT_CANNOT_START ? "cannot start" : "is cut short",
			   fw_get_string(&cause));
	}
}
