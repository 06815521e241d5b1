#include "contrib/fairway/client/invocation.h"

#include <stdio.h>
#include <stdlib.h>

#include "plugins/compat/slurm.h"

void print_help_and_exit(const struct invocation *invocation)
{
	const struct subcommand *const *entry = invocation->subcommands;

	if (invocation->subcommand) {
		(void)fputs(invocation->subcommand->help, stdout);
	} else {
		printf("Usage: fairway [--json] SUBCOMMAND [ARGUMENT...]\n\nSubcommands:\n");
		for (; *entry; entry++)
			printf("  %-13s %s\n", (*entry)->name, (*entry)->summary);
	}
	if (invocation->subcommand && invocation->subcommand->has_own_syntax)
		flush_and_exit(STATUS_OK);
	printf("\nOptions:\n"
	       "  --json        print JSON\n"
	       "  -h, --help    print this help; after a subcommand, that subcommand's\n"
	       "  -V, --version print the version\n\n"
	       "Exit status: 0 success, 1 warnings, 2 errors or an unwritable --svg file,\n"
	       "3 bad usage, 4 no response from Slurm or an unwritable standard output.\n");
	flush_and_exit(STATUS_OK);
}

[[noreturn]] static void print_version_and_exit(void)
{
	printf("fairway %s for Slurm %d.%02d.%d\n", PACKAGE_VERSION,
	       SLURM_VERSION_MAJOR(SLURM_VERSION_NUMBER), SLURM_VERSION_MINOR(SLURM_VERSION_NUMBER),
	       SLURM_VERSION_MICRO(SLURM_VERSION_NUMBER));
	flush_and_exit(STATUS_OK);
}

void consume_arguments(struct invocation *invocation, int count)
{
	invocation->arguments += count;
	invocation->argument_count -= count;
}

/* getopt_long uses arguments[-1] as the program name in its error messages. */
int parse_next_option(struct invocation *invocation, const char *short_options,
		      const struct option *long_options)
{
	invocation->arguments[-1] = "fairway";
	for (;;) {
		int option = getopt_long(invocation->argument_count + 1, invocation->arguments - 1,
					 short_options, long_options, nullptr);

		switch (option) {
		case '?':
			exit(STATUS_BAD_USAGE);
		case 'h':
			print_help_and_exit(invocation);
		case 'V':
			print_version_and_exit();
		case 'J':
			invocation->is_json = true;
			break;
		case -1:
			consume_arguments(invocation, optind - 1);
			optind = 0;
			return 0;
		default:
			return option;
		}
	}
}
