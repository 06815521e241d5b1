/*
 * Unsigned arithmetic for values that users choose. Results saturate instead of wrapping around.
 */
#ifndef FAIRWAY_UTIL_SATURATING_MATH_H
#define FAIRWAY_UTIL_SATURATING_MATH_H

#include <stdckdint.h>
#include <stdint.h>
#include <time.h>

/* For qsort: -1, 0 or 1, for any type of number. */
#define FW_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline uint64_t fw_min(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t fw_max(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static inline uint64_t fw_saturating_add(uint64_t a, uint64_t b)
{
	uint64_t sum;

	return ckd_add(&sum, a, b) ? UINT64_MAX : sum;
}

static inline uint64_t fw_saturating_sub(uint64_t a, uint64_t b)
{
	return a > b ? a - b : 0;
}

static inline uint64_t fw_saturating_mul(uint64_t a, uint64_t b)
{
	uint64_t product;

	return ckd_mul(&product, a, b) ? UINT64_MAX : product;
}

static inline uint64_t fw_divide_up(uint64_t a, uint64_t b)
{
	return (a / b) + (a % b != 0);
}

static inline uint64_t fw_round_up(uint64_t count, uint64_t step)
{
	return fw_saturating_mul(fw_divide_up(count, step), step);
}

/* Sets *limit to the lower of itself and new_limit. In both, 0 means no limit. */
static inline void fw_lower_limit(uint32_t *limit, uint32_t new_limit)
{
	if (new_limit && (!*limit || new_limit < *limit))
		*limit = new_limit;
}

static inline time_t fw_min_time(time_t a, time_t b)
{
	return a < b ? a : b;
}

static inline time_t fw_max_time(time_t a, time_t b)
{
	return a > b ? a : b;
}

#endif
