/*
 * The interface between main and a subcommand, and the parser of the options that all share.
 */
#ifndef FAIRWAY_COMMAND_CLIENT_INVOCATION_H
#define FAIRWAY_COMMAND_CLIENT_INVOCATION_H

#include <getopt.h>

#include "contrib/fairway/output/status.h"

struct invocation {
	const struct subcommand *const *subcommands; /* all of them, followed by a nullptr */
	const struct subcommand *subcommand;	     /* nullptr until it is known */
	char **arguments; /* those after the subcommand; once the options are parsed, the rest */
	int argument_count;
	bool is_json;
};

struct subcommand {
	const char *name;
	const char *summary;
	const char *help;
	enum exit_status (*run)(struct invocation *invocation);
	bool has_own_syntax; /* the common options and exit statuses do not apply */
};

/* The end of each subcommand's short and long options for getopt_long. */
#define COMMON_SHORT_OPTIONS "hV"
#define COMMON_LONG_OPTIONS                                                                        \
	{ "help", no_argument, nullptr, 'h' }, { "json", no_argument, nullptr, 'J' },              \
		{ "version", no_argument, nullptr, 'V' },                                          \
	{                                                                                          \
	}

/*
 * Handles the common options, and returns the id of the next other one. After the last, consumes
 * the options and returns 0. Exits on an unknown option.
 */
int parse_next_option(struct invocation *invocation, const char *short_options,
		      const struct option *long_options);

void consume_arguments(struct invocation *invocation, int count);

[[noreturn]] void print_help_and_exit(const struct invocation *invocation);

#endif
