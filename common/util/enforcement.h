/*
 * How a site enforces a rule of fairway.conf.
 */
#ifndef FAIRWAY_UTIL_ENFORCEMENT_H
#define FAIRWAY_UTIL_ENFORCEMENT_H

#include <stdint.h>

/* From the strictest to the most lenient. Only FW_ACTION_REFUSE lets a rule change a job. */
enum fw_action : uint8_t {
	FW_ACTION_REFUSE,
	FW_ACTION_WARN,
	FW_ACTION_LOG,
};

struct fw_enforcement {
	enum fw_action action;
	const char *message; /* the site's Message=, or nullptr */
};

#endif
