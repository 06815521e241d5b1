/*
 * The soft limits that apply to a step: its options, or else the site's default.
 *
 * The filter writes the default into a batch job's environment. It can add nothing to that of
 * salloc or srun, and every field that reaches the node is also visible in the job record. So for
 * those jobs the node evaluates fairway.conf itself, by the filter's rules.
 */
#ifndef FAIRWAY_CGROUP_SOFT_REQUEST_H
#define FAIRWAY_CGROUP_SOFT_REQUEST_H

#include "plugins/compat/node.h"
#include "plugins/config/soft_options.h"

/* An invalid option gives no limit, and is explained in notice. A default has is_given false. */
struct soft_request read_soft_request(const stepd_step_rec_t *step,
				      struct fw_string_buffer *notice);

#endif
