/*
 * In slurmd: turns a launch's binding options into a list of masks, as task/affinity does, or
 * refuses them.
 *
 * A launch whose masks slurmstepd may still replace has no mode flag, and its list starts with a
 * mask of the step's CPUs. For FW_BINDING_DEFAULT that is all. Otherwise the tasks' masks follow,
 * and for FW_BINDING_DISTRIBUTED a flag gives the unit.
 */
#ifndef FAIRWAY_AFFINITY_LAUNCH_H
#define FAIRWAY_AFFINITY_LAUNCH_H

#include "common/bind/cpu_bind.h"
#include "plugins/compat/node.h"

/* Each returns false, with the cause in error, to refuse the launch. */
bool resolve_batch_binding(batch_job_launch_msg_t *launch, struct fw_string_buffer *error);
bool resolve_launch_binding(launch_tasks_request_msg_t *launch, uint32_t node,
			    struct fw_string_buffer *error);

/* In slurmstepd: returns the kind that slurmd encoded, or FW_BINDING_LISTED for final masks. */
enum fw_binding_kind decode_binding_kind(const stepd_step_rec_t *step);

#endif
