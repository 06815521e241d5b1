/*
 * Decodes single fields of Slurm's records. Slurm stores NO_VAL for unset and INFINITE for
 * unlimited, the two highest values of a field's type; the structs of common/ use 0 for unset.
 */
#ifndef FAIRWAY_RECORDS_FIELD_VALUES_H
#define FAIRWAY_RECORDS_FIELD_VALUES_H

#include "common/cluster/cluster.h"
#include "plugins/compat/slurm.h"

/* Returns string, or nullptr if it is empty. */
static inline const char *get_nonempty_string(const char *string)
{
	return string && string[0] ? string : nullptr;
}

/* Both return 0 for NO_VAL and INFINITE. */
static inline uint32_t decode_count16(uint16_t value)
{
	return value < NO_VAL16 ? value : 0;
}

static inline uint32_t decode_count32(uint32_t value)
{
	return value < NO_VAL ? value : 0;
}

/* Returns FW_UNLIMITED for INFINITE, and 0 for NO_VAL. */
static inline uint32_t decode_minutes(uint32_t value)
{
	return value == INFINITE ? FW_UNLIMITED : decode_count32(value);
}

/* Stores value in *per_cpu if it has the MEM_PER_CPU flag, else in *per_node, unless it is unset.
 */
static inline void decode_memory(uint64_t value, uint64_t *per_node, uint64_t *per_cpu)
{
	if (value < NO_VAL64)
		*(value & MEM_PER_CPU ? per_cpu : per_node) = value & ~MEM_PER_CPU;
}

#endif
