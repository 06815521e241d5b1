#include "plugins/config/priority_flags.h"

#include <ctype.h>

#include "common/util/nearest_name.h"
#include "common/util/span.h"
#include "plugins/compat/slurm.h"

#define NO_NORMAL_ALL                                                                              \
	(PRIORITY_FLAGS_NO_NORMAL_ASSOC | PRIORITY_FLAGS_NO_NORMAL_PART |                          \
	 PRIORITY_FLAGS_NO_NORMAL_QOS | PRIORITY_FLAGS_NO_NORMAL_TRES)

static const struct flag {
	const char *name;
	uint16_t bits;
	bool disables_fair_tree;
} flags[] = { { "ACCRUE_ALWAYS", PRIORITY_FLAGS_ACCRUE_ALWAYS, false },
	      { "CALCULATE_RUNNING", PRIORITY_FLAGS_CALCULATE_RUNNING, false },
	      { "DEPTH_OBLIVIOUS", PRIORITY_FLAGS_DEPTH_OBLIVIOUS, true },
	      { "FAIR_TREE", 0, false },
	      { "INCR_ONLY", PRIORITY_FLAGS_INCR_ONLY, false },
	      { "MAX_TRES", PRIORITY_FLAGS_MAX_TRES, false },
	      { "NO_FAIR_TREE", 0, true },
	      { "NO_NORMAL_ALL", NO_NORMAL_ALL, false },
	      { "NO_NORMAL_ASSOC", PRIORITY_FLAGS_NO_NORMAL_ASSOC, false },
	      { "NO_NORMAL_PART", PRIORITY_FLAGS_NO_NORMAL_PART, false },
	      { "NO_NORMAL_QOS", PRIORITY_FLAGS_NO_NORMAL_QOS, false },
	      { "NO_NORMAL_TRES", PRIORITY_FLAGS_NO_NORMAL_TRES, false },
	      { "SMALL_RELATIVE_TO_TIME", PRIORITY_FLAGS_SIZE_RELATIVE, false },
	      SLURM_NEWER_PRIORITY_FLAGS };

static const struct flag *find_nearest_flag(const char *upper_case)
{
	struct fw_name_search search = { .target = fw_make_span(upper_case) };
	const struct flag *nearest = flags;

	for (const struct flag *flag = flags; flag < &flags[ARRAY_SIZE(flags)]; flag++)
		if (fw_update_nearest_name(&search, flag->name))
			nearest = flag;
	return nearest;
}

static const struct flag *find_flag(struct fw_span item, struct fw_reporter reporter)
{
	char *upper_case = xstrndup(item.start, MIN(item.length, 60));
	const struct flag *flag;
	bool matches_in_slurm;

	for (char *letter = upper_case; *letter; letter++)
		*letter = (char)toupper((unsigned char)*letter);
	flag = find_nearest_flag(upper_case);
	matches_in_slurm =
		strstr(upper_case, flag->name) && (flag->bits || flag->disables_fair_tree);
	xfree(upper_case);
	if (fw_span_equals_string_ignore_case(item, flag->name))
		return flag;
	fw_report_diagnostic(
		reporter, nullptr, FW_ERROR, "flags",
		"PriorityFlags has \"%.*s\", which is not a flag; Slurm silently %s. Write %s, "
		"or remove it",
		FW_QUOTE(item), matches_in_slurm ? "treats it as one" : "ignores it", flag->name);
	return nullptr;
}

uint16_t parse_priority_flags(const char *list, struct fw_reporter reporter)
{
	const struct flag *conflicting = nullptr;
	uint16_t bits = 0;
	const char *rest = list;

	for (struct fw_span item; fw_read_list_item(&rest, &item);) {
		const struct flag *flag = find_flag(item, reporter);

		bits |= flag ? flag->bits : 0;
		if (flag && flag->disables_fair_tree && (!conflicting || flag->bits))
			conflicting = flag;
	}
	if (conflicting && fw_list_contains_ignore_case(list, fw_make_span("FAIR_TREE")))
		fw_report_diagnostic(
			reporter, nullptr, FW_ERROR, "flags",
			"PriorityFlags has both FAIR_TREE and %s, and Slurm takes the latter. "
			"Remove one",
			conflicting->name);
	return conflicting ? bits : bits | PRIORITY_FLAGS_FAIR_TREE;
}
