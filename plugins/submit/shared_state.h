/*
 * The state that Fairway's filters share during one request. Each filter is a separate library, so
 * the first of them in JobSubmitPlugins owns the state and exports it to the others.
 */
#ifndef FAIRWAY_SUBMIT_SHARED_STATE_H
#define FAIRWAY_SUBMIT_SHARED_STATE_H

#include "plugins/submit/changes.h"

/* The job write lock serializes updates. */
struct update_state {
	uint64_t request_id; /* equal for all the tasks or components that one request updates */
	const job_desc_msg_t *update;
	struct update_undo_log undo_log;
};

struct shared_state {
	int64_t *remaining_time; /* of this thread's request, in nanoseconds */
	struct update_state *update;
};

/* Returns this filter's own state. The other filters find the function with dlsym. */
struct shared_state fairway_export_state(void);

/* At the plugin's load and unload. */
void attach_shared_state(void);
void detach_shared_state(void);

struct shared_state get_shared_state(void);

/* Whether this is the first of Fairway's filters in JobSubmitPlugins. */
bool is_first_filter(void);

#endif
