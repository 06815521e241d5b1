/*
 * Parses the arguments of `scontrol create reservation` and `scontrol update`, including scontrol's
 * abbreviations of the keys.
 */
#ifndef FAIRWAY_COMMAND_RESERVATION_RESERVATION_OPTIONS_H
#define FAIRWAY_COMMAND_RESERVATION_RESERVATION_OPTIONS_H

#include "plugins/compat/slurm.h"

enum reservation_key : uint8_t {
	KEY_ACCOUNTS,
	KEY_CORES,
	KEY_DURATION,
	KEY_END,
	KEY_FEATURES,
	KEY_FLAGS,
	KEY_GROUPS,
	KEY_LICENSES,
	KEY_NAME,
	KEY_NODE_COUNT,
	KEY_NODES,
	KEY_PARTITION,
	KEY_START,
	KEY_START_DELAY,
	KEY_TRES,
	KEY_USERS,
	KEY_OTHER, /* any key that no check reads */
	KEY_COUNT,
};

struct option_value {
	char *string; /* nullptr if the key was not specified */
	char sign;    /* '+' for +=, '-' for -=, or 0 */
};

/* The members after values hold the parsed values, and are 0 for a key that was not specified. */
struct reservation_options {
	struct option_value values[KEY_COUNT];
	time_t start;
	time_t end;
	uint32_t minutes; /* or INFINITE */
	uint32_t node_count;
	uint32_t core_count;
	uint64_t flags; /* those to set, and the RESERVE_FLAG_NO_ ones to clear */
	bool skips;	/* Skip: omit the next occurrence */
};

/* options borrows from argv. Exits at an argument that scontrol would reject. */
void parse_reservation_options(struct reservation_options *options, char *const *argv, int argc);

#endif
