/*
 * fairway reservation: audits the reservations, or checks a change given as scontrol arguments.
 */
#include "contrib/fairway/reservation/command.h"

#include <string.h>

#include "common/util/value_format.h"
#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/client/jobs.h"
#include "contrib/fairway/output/diagnostics_output.h"
#include "contrib/fairway/reservation/reservation_update.h"

static const char help[] =
	"Usage: fairway reservation [--json]\n"
	"       fairway reservation [--json] create KEY=VALUE...\n"
	"       fairway reservation [--json] update ReservationName=NAME KEY=VALUE...\n"
	"\n"
	"Without arguments, it audits the existing reservations. With the arguments that\n"
	"you would give to scontrol, it checks that change. It never changes anything.\n"
	"\n"
	"  fairway reservation create StartTime=now+1days Duration=120 Users=root \\\n"
	"      Flags=maint Nodes=ALL\n"
	"  fairway reservation update ReservationName=class Nodes-=n4 Duration+=30\n";

static void report_private_data(const struct user_info *users, struct fw_reporter reporter)
{
	uint16_t hidden = users->caller_is_operator ? 0 : slurm_conf.private_data;
	FW_SCOPED_BUFFER struct fw_string_buffer hidden_data = {};

	if (hidden & PRIVATE_DATA_RESERVATIONS)
		fw_append_format(&hidden_data, ", others' reservations");
	if (hidden & PRIVATE_DATA_JOBS)
		fw_append_format(&hidden_data, ", others' jobs");
	if (!users->is_complete && slurm_with_slurmdbd())
		fw_append_format(&hidden_data, ", who is in which account");
	if (hidden_data.length)
		fw_report_diagnostic(reporter, nullptr, FW_NOTE, "private",
				     "not checked, since PrivateData hides it from you:%s",
				     fw_get_string(&hidden_data) + 1);
}

static void audit_reservation(const struct fw_audit *audit,
			      const struct fw_reservation *reservation)
{
	if (!fw_audit_reservation(audit, reservation))
		exit_with_error(STATUS_UNAVAILABLE, "out of memory");
}

static void audit_all_reservations(const struct fw_audit *audit, struct fw_string_buffer *subject)
{
	const struct fw_cluster *cluster = audit->cluster;

	for (size_t i = 0; i < cluster->reservation_count; i++)
		audit_reservation(audit, &cluster->reservations[i]);
	fw_audit_pending_jobs(audit, nullptr);
	fw_append_format(subject, "%zu reservation%s", cluster->reservation_count,
			 fw_get_plural_suffix(cluster->reservation_count));
}

static void audit_change(struct fw_audit audit, const struct cluster_info *info,
			 const struct reservation_options *options, bool is_update)
{
	struct fw_cluster after;

	if (!apply_reservation_options(info, audit.associations ?: &(struct fw_association_table){},
				       options, is_update, audit.reporter, &after))
		return;
	audit.cluster = &after;
	audit.is_preview = true;
	audit_reservation(&audit, &after.reservations[0]);
	fw_audit_pending_jobs(&audit, &info->cluster);
}

/* Returns true for update, and false for create or no arguments. */
static bool parse_command_line(struct invocation *invocation, struct reservation_options *options)
{
	bool is_update;

	(void)parse_next_option(invocation, COMMON_SHORT_OPTIONS,
				(const struct option[]){ COMMON_LONG_OPTIONS });
	if (!invocation->argument_count)
		return false;
	is_update = !strcasecmp(invocation->arguments[0], "update");
	if (!is_update && strcasecmp(invocation->arguments[0], "create") != 0)
		exit_with_error(
			STATUS_BAD_USAGE,
			"\"%.60s\" is neither create nor update; see fairway reservation --help",
			invocation->arguments[0]);
	parse_reservation_options(options, invocation->arguments + 1,
				  invocation->argument_count - 1);
	if (is_update && !options->values[KEY_NAME].string)
		exit_with_error(STATUS_BAD_USAGE, "an update needs ReservationName=NAME");
	return is_update;
}

static enum exit_status run_reservation(struct invocation *invocation)
{
	struct reservation_options options;
	bool is_update = parse_command_line(invocation, &options);
	struct diagnostics_output diagnostics;
	struct cluster_info info;
	struct user_info users;
	struct fw_audit audit = { .cluster = &info.cluster,
				  .reporter = open_diagnostics_output(&diagnostics,
								      invocation->is_json) };
	FW_SCOPED_BUFFER struct fw_string_buffer subject = {};

	connect_to_slurm();
	load_cluster(&info);
	load_user_info(&users);
	load_audit_jobs(&audit, &info, &users);
	audit.associations = users.is_complete ? &users.directory : nullptr;
	if (invocation->argument_count) {
		audit_change(audit, &info, &options, is_update);
		fw_append_format(&subject, "the change, and made none");
	} else {
		audit_all_reservations(&audit, &subject);
	}
	report_private_data(&users, audit.reporter);
	return close_diagnostics_output(&diagnostics, fw_get_string(&subject));
}

const struct subcommand reservation_subcommand = {
	.name = "reservation",
	.summary = "audit the reservations, or check a change before you make it",
	.help = help,
	.run = run_reservation,
};
