/*
 * fairway preview: the users and jobs whose priority would change under other priority settings or
 * shares. It changes nothing.
 */
#include "contrib/fairway/preview/command.h"

#include <math.h>

#include "contrib/fairway/client/connection.h"
#include "contrib/fairway/output/file.h"
#include "contrib/fairway/output/json.h"
#include "contrib/fairway/output/notices.h"
#include "contrib/fairway/output/text.h"
#include "contrib/fairway/preview/priority_diff.h"
#include "contrib/fairway/preview/priority_diff_svg.h"

static constexpr size_t MAX_ROWS = 10;

/* A smaller change in a user's factor is rounding error. */
static constexpr double MIN_MAGNITUDE = 5e-7;

static const char help[] =
	"Usage: fairway preview [--json] [--svg FILE] KEY=VALUE...\n"
	"\n"
	"Shows the users and pending jobs whose priority or position in the queue would\n"
	"change most. It changes nothing.\n"
	"  Any Priority* setting of slurm.conf, and FairShareDampeningFactor:\n"
	"      fairway preview PriorityFlags=DEPTH_OBLIVIOUS PriorityWeightAge=2000\n"
	"  Shares, as for sacctmgr:\n"
	"      fairway preview Account=physics Fairshare=20 User=bob Fairshare=parent\n"
	"  --svg FILE  draw the account tree with each user's old and new factor\n";

static bool is_job_changed(const struct job_diff *job)
{
	return job->position[OLD] != job->position[NEW] || job->priority[OLD] != job->priority[NEW];
}

static void print_cell(const char *value, int width)
{
	printf(" %-*s", width, truncate_name(value, width).data);
}

static void print_users(const struct priority_diff *diff)
{
	size_t count = 0;

	while (count < diff->user_count && diff->users[count].magnitude > MIN_MAGNITUDE)
		count++;
	printf("\nUsers who move: %zu of %zu\n", count, diff->user_count);
	if (count)
		printf("  %-16s %-18s %15s %7s %17s\n", "USER", "ACCOUNT", "FACTOR", "JOBS",
		       "BEST POSITION");
	for (const struct user_diff *user = diff->users; user < &diff->users[MIN(count, MAX_ROWS)];
	     user++) {
		printf(" ");
		print_cell(user->record->user, 16);
		print_cell(user->record->acct, 18);
		printf("  %.3f -> %.3f %7u", user->factor[OLD], user->factor[NEW], user->job_count);
		if (user->job_count)
			printf(" %7u -> %u", user->best_position[OLD], user->best_position[NEW]);
		printf("\n");
	}
}

static void print_jobs(const struct priority_diff *diff)
{
	size_t count = 0;

	while (count < diff->job_count && is_job_changed(&diff->jobs[count]))
		count++;
	printf("\nJobs that move: %zu of %zu\n", count, diff->job_count);
	if (count)
		printf("  %-12s %-11s %-10s %16s %8s %11s\n", "JOB", "USER", "PARTITION",
		       "PRIORITY", "", "POSITION");
	for (const struct job_diff *job = diff->jobs; job < &diff->jobs[MIN(count, MAX_ROWS)];
	     job++) {
		const struct queue_entry *entry = job->entry;

		printf(" ");
		print_cell(format_job_id(entry->job).chars, 12);
		print_cell(compat_get_user_name(GET_JOB_USER(entry->job)), 11);
		print_cell(entry->partition_name, 10);
		printf(" %10u -> %-10u %7u -> %u\n", job->priority[OLD], job->priority[NEW],
		       job->position[OLD], job->position[NEW]);
	}
}

/* Streams the output: building one json_t for a large queue takes several times as long. */
static void print_diff_json(const struct priority_diff *diff, struct notices notices)
{
	printf("{\"remarks\": ");
	(void)json_dumpf(notices.json, stdout, 0);
	printf(",\n\"users\": [");
	for (const struct user_diff *user = diff->users; user < &diff->users[diff->user_count];
	     user++) {
		printf("%s\n  {", user == diff->users ? "" : ",");
		print_json_member("user", user->record->user);
		print_json_member("account", user->record->acct);
		printf("\"old_factor\": %.9f, \"new_factor\": %.9f, \"jobs\": %u}",
		       fmax(0, user->factor[OLD]), fmax(0, user->factor[NEW]), user->job_count);
	}
	printf("],\n\"jobs\": [");
	for (const struct job_diff *job = diff->jobs; job < &diff->jobs[diff->job_count]; job++) {
		printf("%s\n  {\"job_id\": %u, ", job == diff->jobs ? "" : ",",
		       job->entry->job->job_id);
		print_json_member("partition", job->entry->partition_name);
		print_json_member("qos", job->entry->qos ? job->entry->qos->name : nullptr);
		printf("\"old_priority\": %u, \"new_priority\": %u, \"old_place\": %u, "
		       "\"new_place\": %u}",
		       job->priority[OLD], job->priority[NEW], job->position[OLD],
		       job->position[NEW]);
	}
	printf("]}\n");
}

static void report_preview_limits(const struct assoc_info *assoc_info,
				  const struct config_overrides *overrides, struct notices notices)
{
	if (is_private_data(assoc_info, PRIVATE_DATA_JOBS))
		add_notice(notices, "PrivateData hides other people's jobs, so positions are among "
				    "those shown.");
	if (is_private_data(assoc_info, PRIVATE_DATA_USAGE))
		add_notice(notices, "PrivateData hides the other users.");
	if (overrides->changes_fairshare && !xstrstr(slurm_conf.priority_type, "fairway"))
		add_notice(notices,
			   "The new factors are Fairway's. Those of Slurm's own plugin differ "
			   "where accounts tie.");
}

static void write_svg(const struct assoc_info *assoc_info, const struct config_overrides *overrides,
		      const struct invocation *invocation, const char *path)
{
	FW_SCOPED_BUFFER struct fw_string_buffer title = {};
	FILE *file;

	if (!assoc_info->is_complete)
		exit_with_error(STATUS_ERRORS,
				"there is no account tree to draw, or PrivateData hides it");
	for (int i = 0; i < invocation->argument_count; i++)
		fw_append_sentence(&title, "%s", invocation->arguments[i]);
	file = open_output_file(path);
	write_priority_diff_svg(assoc_info, overrides, fw_get_string(&title), file);
	close_output_file(file, path);
}

static enum exit_status run_preview(struct invocation *invocation)
{
	static const struct option options[] = { { "svg", required_argument, nullptr, 's' },
						 COMMON_LONG_OPTIONS };
	struct notices notices = create_notices(true);
	const char *svg_path = nullptr;
	struct assoc_info assoc_info;
	struct config_overrides overrides;
	struct rescorer rescorer;
	struct priority_diff diff;
	struct pending_queue queue;

	while (parse_next_option(invocation, COMMON_SHORT_OPTIONS, options))
		svg_path = optarg;
	if (!invocation->argument_count)
		exit_with_error(STATUS_BAD_USAGE,
				"name a change as KEY=VALUE; see fairway preview --help");
	connect_to_slurm();
	load_assoc_info(&assoc_info, nullptr);
	apply_config_overrides(&overrides, &assoc_info, invocation->arguments,
			       invocation->argument_count, notices);
	load_pending_queue(&queue, &assoc_info);
	init_rescorer(&rescorer, &queue, &overrides, notices);
	report_preview_limits(&assoc_info, &overrides, notices);
	compute_priority_diff(&diff, &rescorer);
	if (svg_path)
		write_svg(&assoc_info, &overrides, invocation, svg_path);
	if (invocation->is_json) {
		print_diff_json(&diff, notices);
		return STATUS_OK;
	}
	printf("This is a preview: nothing was changed.\n");
	for (size_t i = 0; i < json_array_size(notices.json); i++)
		print_wrapped(json_string_value(json_array_get(notices.json, i)), "  ");
	print_users(&diff);
	print_jobs(&diff);
	return STATUS_OK;
}

const struct subcommand preview_subcommand = {
	.name = "preview",
	.summary = "show the effect of other priority settings",
	.help = help,
	.run = run_preview,
};
