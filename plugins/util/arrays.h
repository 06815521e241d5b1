/*
 * Growing arrays from Slurm's allocator, which records their capacity. Free them with xfree.
 */
#ifndef FAIRWAY_UTIL_ARRAYS_H
#define FAIRWAY_UTIL_ARRAYS_H

#include "plugins/compat/slurm.h"

/*
 * Returns array, which may be nullptr, reallocated if it has fewer than min_bytes. Added bytes are
 * uninitialized.
 */
[[nodiscard]] static inline void *reserve_array_capacity(void *array, size_t min_bytes)
{
	return array && xsize(array) >= min_bytes ? array : xrealloc_nz(array, 2 * min_bytes);
}

#endif
