/*
 * Sends a soft limit's signal to the processes that common/memory/node/recipients.h selects. Each
 * step's processes get the signal of that step, whichever slurmstepd sends it. Those of other users
 * and of the extern step, such as ssh sessions, get none.
 */
#ifndef FAIRWAY_CGROUP_SIGNALS_H
#define FAIRWAY_CGROUP_SIGNALS_H

#include <sys/types.h>

#include "common/util/string_buffer.h"
#include "plugins/cgroup/memory_controller.h"

/* The calling step. */
struct signal_sender {
	uid_t uid;
	int named_signal; /* --mem-soft-signal, or 0 */
	struct memory_cgroup step_cgroup;
};

/* Records sender->named_signal for the job's other steps. False with errno on failure. */
[[nodiscard]] bool publish_named_signal(const struct signal_sender *sender);

/*
 * Signals processes in cgroup and its descendants, and appends to message what was sent. If the
 * processes cannot be listed, it sends nothing and returns false with errno.
 */
[[nodiscard]] bool send_soft_signal(const struct signal_sender *sender, struct memory_cgroup cgroup,
				    struct fw_string_buffer *message);

#endif
