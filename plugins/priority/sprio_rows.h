/*
 * The rows that sprio shows: the factors behind each job's current priority, for each of its
 * partitions and QOS.
 */
#ifndef FAIRWAY_PRIORITY_SPRIO_ROWS_H
#define FAIRWAY_PRIORITY_SPRIO_ROWS_H

#include "plugins/compat/sprio.h"
#include "plugins/config/priority_settings.h"

/* Returns nullptr if there are no rows. Requires the locks that get_sprio_response describes. */
[[nodiscard]] list_t *build_sprio_rows(const struct priority_settings *settings,
				       const struct sprio_request *request);

#endif
