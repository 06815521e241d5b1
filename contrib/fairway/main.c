/*
 * The fairway command: its table of subcommands. It sends requests to Slurm with the
 * caller's own privileges, and only qsub changes Slurm's state.
 */
#include <errno.h>
#include <string.h>

#include "contrib/fairway/bind/command.h"
#include "contrib/fairway/check/command.h"
#include "contrib/fairway/explain/command.h"
#include "contrib/fairway/grid_engine/command.h"
#include "contrib/fairway/memory/command.h"
#include "contrib/fairway/preview/command.h"
#include "contrib/fairway/reservation/command.h"
#include "contrib/fairway/share/command.h"

static const struct subcommand *const subcommands[] = {
	&bind_subcommand,	 &check_subcommand,   &explain_subcommand,
	&memory_subcommand,	 &preview_subcommand, &qsub_subcommand,
	&reservation_subcommand, &share_subcommand,   nullptr,
};

static const struct subcommand *find_subcommand(const char *name)
{
	for (const struct subcommand *const *entry = subcommands; *entry; entry++)
		if (!strcasecmp(name, (*entry)->name))
			return *entry;
	exit_with_error(STATUS_BAD_USAGE, "there is no subcommand \"%.60s\"; see fairway --help",
			name);
}

int main(int argc, char **argv)
{
	struct invocation invocation = { .subcommands = subcommands,
					 .arguments = argv + 1,
					 .argument_count = argc - 1 };

	if (!strcmp(program_invocation_short_name, "qsub")) {
		invocation.subcommand = find_subcommand("qsub");
	} else {
		(void)parse_next_option(&invocation, "+" COMMON_SHORT_OPTIONS,
					(const struct option[]){ COMMON_LONG_OPTIONS });
		if (!invocation.argument_count)
			exit_with_error(STATUS_BAD_USAGE, "name a subcommand; see fairway --help");
		invocation.subcommand = find_subcommand(invocation.arguments[0]);
		consume_arguments(&invocation, 1);
	}
	flush_and_exit(invocation.subcommand->run(&invocation));
}
