/*
 * Converts srun's binding options between Slurm's flags and the policy's types.
 */
#ifndef FAIRWAY_CONFIG_BIND_OPTIONS_H
#define FAIRWAY_CONFIG_BIND_OPTIONS_H

#include "common/bind/memory.h"
#include "common/bind/request.h"
#include "plugins/compat/slurm.h"

#define BIND_UNIT_FLAGS                                                                            \
	(CPU_BIND_TO_THREADS | CPU_BIND_TO_CORES | CPU_BIND_TO_SOCKETS | CPU_BIND_TO_LDOMS)

/* flags is a cpu_bind_type. */
enum fw_bind_mode get_bind_mode(uint32_t flags);
enum fw_bind_unit get_bind_unit(uint32_t flags);
uint32_t get_unit_flag(enum fw_bind_unit unit);

/* Applies the site's defaults from slurm.conf. The result borrows the launch's list. */
struct fw_bind_request read_bind_request(const launch_tasks_request_msg_t *launch,
					 uint32_t task_count);

uint32_t get_spec_thread_count(uint16_t core_spec);

/* flags is a mem_bind_type. The result borrows list. */
struct fw_memory_request read_memory_request(uint32_t flags, const char *list,
					     uint32_t rank_modulus);

#endif
