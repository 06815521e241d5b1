#include "contrib/fairway/reservation/reservation_update.h"

#include <stdlib.h>
#include <string.h>

#include "common/cluster/tres_list.h"
#include "common/reservation/access.h"
#include "common/util/value_format.h"
#include "contrib/fairway/client/users.h"
#include "plugins/records/cluster_conversion.h"

/* How far in the past Slurm accepts the StartTime of an update. For a create it is
 * FW_PAST_TIME_TOLERANCE. */
static constexpr time_t UPDATE_GRACE_SECONDS = 60;

static constexpr uint64_t RECURRENCE_FLAGS = RESERVE_FLAG_HOURLY | RESERVE_FLAG_DAILY |
					     RESERVE_FLAG_WEEKDAY | RESERVE_FLAG_WEEKEND |
					     RESERVE_FLAG_WEEKLY | RESERVE_FLAG_TIME_FLOAT;

struct reservation_change {
	const struct cluster_info *info;
	const struct fw_association_table *associations;
	const struct reservation_options *options;
	struct fw_reporter reporter;
	const struct fw_reservation *original; /* nullptr for a create */
	struct fw_reservation *reservation;
	uint64_t flags;
	bool is_complete; /* nothing is missing that the audit needs */
};

#define REPORT_ERROR(change, kind, ...)                                                            \
	fw_report_diagnostic((change)->reporter, (change)->reservation->name, FW_ERROR, kind,      \
			     __VA_ARGS__)

static const char *get_option(const struct reservation_change *change, enum reservation_key key)
{
	return change->options->values[key].string;
}

static void apply_flags(struct reservation_change *change)
{
	/* Each row has a flag that clears, and the flag that it clears. */
	static const uint64_t negations[][2] = {
		{ RESERVE_FLAG_NO_ANY_NODES, RESERVE_FLAG_ANY_NODES },
		{ RESERVE_FLAG_NO_DAILY, RESERVE_FLAG_DAILY },
		{ RESERVE_FLAG_NO_FLEX, RESERVE_FLAG_FLEX },
		{ RESERVE_FLAG_NO_HOURLY, RESERVE_FLAG_HOURLY },
		{ RESERVE_FLAG_NO_IGN_JOB, RESERVE_FLAG_IGN_JOBS },
		{ RESERVE_FLAG_NO_MAGNETIC, RESERVE_FLAG_MAGNETIC },
		{ RESERVE_FLAG_NO_MAINT, RESERVE_FLAG_MAINT },
		{ RESERVE_FLAG_NO_PART_NODES, RESERVE_FLAG_PART_NODES },
		{ RESERVE_FLAG_NO_WEEKDAY, RESERVE_FLAG_WEEKDAY },
		{ RESERVE_FLAG_NO_WEEKEND, RESERVE_FLAG_WEEKEND },
		{ RESERVE_FLAG_NO_WEEKLY, RESERVE_FLAG_WEEKLY },
	};

	change->flags |= change->options->flags;
	for (size_t i = 0; i < ARRAY_SIZE(negations); i++)
		if (change->options->flags & negations[i][0])
			change->flags &= ~negations[i][1];
	if (__builtin_popcountll(change->flags & RECURRENCE_FLAGS) > 1)
		REPORT_ERROR(change, "flags",
			     "it can have only one of hourly, daily, weekday, weekend, weekly and "
			     "time_float");
}

static time_t get_new_duration(const struct reservation_change *change, time_t original_duration)
{
	const struct reservation_options *options = change->options;
	time_t duration = (time_t)options->minutes * 60;

	if (!get_option(change, KEY_DURATION))
		return original_duration;
	if (options->minutes == INFINITE)
		return FW_YEAR;
	if (change->original && options->values[KEY_DURATION].sign)
		return options->values[KEY_DURATION].sign == '+' ? original_duration + duration
								 : original_duration - duration;
	return duration || change->original ? duration : FW_FOREVER;
}

static void check_times(struct reservation_change *change)
{
	const struct reservation_options *options = change->options;
	time_t now = change->info->cluster.now;

	if (!change->original &&
	    (!options->start || (!options->end && !get_option(change, KEY_DURATION)))) {
		REPORT_ERROR(change, "missing",
			     "it needs a StartTime, and an EndTime or a Duration");
		change->is_complete = false;
	} else if (!change->original && options->end && get_option(change, KEY_DURATION) &&
		   options->start + get_new_duration(change, 0) != options->end) {
		REPORT_ERROR(change, "duration", "StartTime and Duration do not add up to EndTime");
	} else if (options->start && change->original && change->original->schedule.start <= now) {
		REPORT_ERROR(change, "start", "it has begun, so its StartTime cannot change");
	} else if (options->start &&
		   options->start < now - (change->original ? UPDATE_GRACE_SECONDS
							    : FW_PAST_TIME_TOLERANCE)) {
		REPORT_ERROR(change, "start", "StartTime is %s, which is past",
			     fw_format_timestamp(options->start).chars);
	}
}

static void apply_times(struct reservation_change *change)
{
	const struct reservation_options *options = change->options;
	struct fw_schedule *schedule = &change->reservation->schedule;
	time_t start = options->start ? options->start : schedule->start;
	time_t end = start + get_new_duration(change, schedule->end - schedule->start);

	check_times(change);
	set_reservation_schedule(change->reservation, change->flags, start,
				 options->end ? options->end : MIN(end, FW_FOREVER),
				 change->info->cluster.now);
	if ((options->start || options->flags & RECURRENCE_FLAGS) &&
	    !fw_has_valid_start_day(schedule))
		REPORT_ERROR(change, "start",
			     "it starts at %s, on a day that its weekday or weekend flag excludes",
			     fw_format_timestamp(start).chars);
	if (options->skips &&
	    !(fw_get_schedule_period(schedule) && fw_advance_schedule(schedule, schedule->end)))
		REPORT_ERROR(change, "flags", "only a reservation that recurs can skip");
}

/* Returns list after edit: += allows names and -= denies them, in an allow or a deny list. */
static const char *edit_list(const char *list, struct option_value edit)
{
	bool is_deny_list = list ? fw_is_deny_list(list) : edit.sign == '-';
	const char *names = edit.string;
	char *result = nullptr;

	if (!edit.string || !edit.sign)
		return edit.string ? get_nonempty_string(edit.string) : list;
	for (struct fw_span name; fw_parse_next_access_name(&list, &name);)
		if (!fw_list_contains(edit.string, name))
			xstrfmtcat(result, ",%s%.*s", is_deny_list ? "-" : "", (int)name.length,
				   name.start);
	for (struct fw_span name;
	     is_deny_list == (edit.sign == '-') && fw_read_list_item(&names, &name);)
		xstrfmtcat(result, ",%s%.*s", is_deny_list ? "-" : "", (int)name.length,
			   name.start);
	return result ? result + 1 : nullptr;
}

static void apply_access(struct reservation_change *change)
{
	struct fw_access_lists *access = &change->reservation->access;
	const struct option_value *values = change->options->values;

	access->users = edit_list(access->users, values[KEY_USERS]);
	access->groups = edit_list(access->groups, values[KEY_GROUPS]);
	access->accounts = edit_list(access->accounts, values[KEY_ACCOUNTS]);
	if (!access->users && !access->groups && !access->accounts)
		REPORT_ERROR(change, "missing", "it needs Users, Groups or Accounts");
	if (access->users && access->groups)
		REPORT_ERROR(change, "access", "it can have Users or Groups, but not both");
	resolve_reservation_uids(change->reservation, change->associations, &change->reporter);
}

static struct fw_node_set parse_node_names(struct reservation_change *change, const char *names)
{
	struct fw_node_set nodes = create_node_set(change->info, nullptr);
	host_list hosts = hostlist_create(names);
	char *unknown_name = hosts ? nullptr : xstrdup(names);
	uint32_t index;

	for (char *name; !unknown_name && (name = hostlist_shift(hosts)); free_host_name(name)) {
		if (find_node_index(change->info, name, &index))
			fw_add_node(&nodes, index);
		else
			unknown_name = xstrdup(name);
	}
	if (unknown_name)
		REPORT_ERROR(change, "nodes", "there is no node \"%.60s\"", unknown_name);
	return nodes;
}

/* ALL with a partition means that partition's nodes. */
static struct fw_node_set get_all_nodes(const struct reservation_change *change)
{
	const struct fw_cluster *cluster = &change->info->cluster;
	const struct fw_partition *partition =
		fw_find_partition(cluster, fw_make_span(change->reservation->partition));
	struct fw_node_set nodes = create_node_set(change->info, nullptr);

	if (partition &&
	    (get_option(change, KEY_PARTITION) || (change->flags & RESERVE_FLAG_PART_NODES)))
		return partition->nodes;
	for (uint32_t node = 0; node < nodes.size; node++)
		if (change->info->nodes->node_array[node].name)
			fw_add_node(&nodes, node);
	return nodes;
}

static void apply_nodes(struct reservation_change *change, struct option_value value)
{
	struct fw_reservation *reservation = change->reservation;
	struct fw_node_set nodes = create_node_set(change->info, nullptr);
	struct fw_node_set named;

	if (value.string[0] && strchr("+-", value.string[0]))
		value.sign = *value.string++;
	named = strcasecmp(value.string, "ALL") ? parse_node_names(change, value.string)
						: get_all_nodes(change);
	if (value.sign)
		fw_copy_node_set(&nodes, reservation->nodes);
	(value.sign == '-' ? fw_remove_nodes : fw_add_nodes)(&nodes, named);
	reservation->nodes = nodes;
	reservation->node_count = fw_count_node_set(nodes);
}

static void apply_tres(struct reservation_change *change)
{
	static const reserve_info_t any_cores;
	struct fw_reservation *reservation = change->reservation;
	const char *list = get_option(change, KEY_TRES);
	uint32_t node_count = change->options->node_count;
	char *licenses = nullptr;
	bool has_gres = false;

	reservation->core_count = change->options->core_count;
	for (struct fw_tres_item item; fw_parse_next_tres(&list, &item);) {
		uint32_t count = (uint32_t)MIN(item.count, INT32_MAX);

		has_gres |= item.is_gres;
		if (fw_span_equals_string_ignore_case(item.name, "node"))
			node_count = count;
		else if (fw_span_equals_string_ignore_case(item.name, "cpu"))
			reservation->core_count = count;
		else if (fw_skip_prefix(&item.name, "license/"))
			xstrfmtcat(licenses, "%.*s:%u,", (int)item.name.length, item.name.start,
				   count);
	}
	reservation->licenses = licenses ? licenses : reservation->licenses;
	if (reservation->core_count || has_gres)
		reservation->cores = &any_cores;
	if (node_count) {
		reservation->has_variable_nodes |= node_count != reservation->node_count;
		reservation->node_count = node_count;
	}
}

static void check_license_names(struct reservation_change *change)
{
	const char *list = change->reservation->licenses;

	for (struct fw_tres_item license; fw_parse_next_tres(&list, &license);)
		if (!has_license(change->info, license.name))
			REPORT_ERROR(change, "licenses", "there is no license \"%.*s\"",
				     FW_QUOTE(license.name));
}

static void apply_resources(struct reservation_change *change)
{
	struct fw_reservation *reservation = change->reservation;
	const struct option_value *values = change->options->values;
	bool reserves_partition =
		!change->original && reservation->partition &&
		!get_option(change, KEY_NODE_COUNT) && !get_option(change, KEY_CORES) &&
		!get_option(change, KEY_LICENSES) && !get_option(change, KEY_TRES);

	if (get_option(change, KEY_NODES) || reserves_partition)
		apply_nodes(change, get_option(change, KEY_NODES)
					    ? values[KEY_NODES]
					    : (struct option_value){ "ALL", 0 });
	reservation->features = edit_list(reservation->features, values[KEY_FEATURES]);
	reservation->licenses = edit_list(reservation->licenses, values[KEY_LICENSES]);
	reservation->has_max_start_delay |= get_option(change, KEY_START_DELAY) != nullptr;
	apply_tres(change);
	check_license_names(change);
	if (!reservation->node_count && !reservation->cores && !reservation->any_nodes)
		REPORT_ERROR(
			change, "missing",
			"it has no nodes. Give it Nodes, NodeCnt or CoreCnt, or Flags=any_nodes");
}

static void apply_change(struct reservation_change *change)
{
	struct fw_reservation *reservation = change->reservation;

	reservation->partition =
		edit_list(reservation->partition, change->options->values[KEY_PARTITION]);
	if (reservation->partition &&
	    !fw_find_partition(&change->info->cluster, fw_make_span(reservation->partition)))
		REPORT_ERROR(change, "partition", "there is no partition \"%.60s\"",
			     reservation->partition);
	apply_flags(change);
	apply_times(change);
	apply_access(change);
	apply_resources(change);
}

bool apply_reservation_options(const struct cluster_info *info,
			       const struct fw_association_table *associations,
			       const struct reservation_options *options, bool is_update,
			       struct fw_reporter reporter, struct fw_cluster *after)
{
	const struct fw_cluster *cluster = &info->cluster;
	const char *name = get_nonempty_string(options->values[KEY_NAME].string);
	const struct fw_reservation *existing =
		name ? fw_find_reservation(cluster, fw_make_span(name)) : nullptr;
	struct fw_reservation *reservations =
		xcalloc(cluster->reservation_count + 1, sizeof(*reservations));
	struct reservation_change change = {
		.info = info,
		.associations = associations,
		.options = options,
		.reporter = reporter,
		.original = is_update ? existing : nullptr,
		.reservation = &reservations[0],
		.is_complete = true,
	};

	reservations[0] = change.original
				  ? *change.original
				  : (struct fw_reservation){ .name = name ? name : "(new)" };
	if (is_update != (existing != nullptr)) {
		REPORT_ERROR(&change, "name",
			     is_update ? "there is no such reservation" : "that name is taken");
		return false;
	}
	if (change.original)
		change.flags = info->reservations
				       ->reservation_array[change.original - cluster->reservations]
				       .flags;
	apply_change(&change);

	*after = *cluster;
	after->reservations = reservations;
	after->reservation_count = 1;
	for (size_t i = 0; i < cluster->reservation_count; i++)
		if (&cluster->reservations[i] != change.original)
			reservations[after->reservation_count++] = cluster->reservations[i];
	return change.is_complete;
}
