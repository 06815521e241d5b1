/*
 * Caches the results for the last few distinct jobs of one update request, so that equal tasks of
 * an array share one validation, one log line and one result. Needs the job write lock.
 */
#ifndef FAIRWAY_SUBMIT_UPDATE_CACHE_H
#define FAIRWAY_SUBMIT_UPDATE_CACHE_H

#include "plugins/submit/filter.h"

/*
 * Returns the result of an equal call with the same request_id. If there is none, sets *is_new and
 * returns a zeroed result for the caller to set. The cache owns the result, which is valid until
 * the next call.
 */
[[nodiscard]] struct filter_result *
find_cached_result(uint64_t request_id, const struct filter_call *call, bool *is_new);

void clear_update_cache(void);

#endif
