/*
 * Reads slurmctld's license totals.
 */
#ifndef FAIRWAY_COMPAT_LICENSES_H
#define FAIRWAY_COMPAT_LICENSES_H

#include "common/util/span.h"
#include "plugins/compat/slurm.h"

typedef void license_visitor(void *context, const char *name, uint32_t total);

/*
 * Calls visit for each entry of the license name, and possibly for entries of other licenses. It
 * skips an entry whose total is 0, which releases before 25.05 do not distinguish from no entry.
 */
void compat_visit_license_entries(struct fw_span name, license_visitor *visit, void *context);

#endif
