/*
 * The masks that task/affinity computes for a unit and a --distribution. Job scripts depend on
 * them, so its irregularities are reproduced too.
 */
#ifndef FAIRWAY_BIND_DISTRIBUTION_H
#define FAIRWAY_BIND_DISTRIBUTION_H

#include "common/bind/grid.h"
#include "common/bind/request.h"

/* Returns the unit of which slots has one for each requested CPU, or else request->autobind. */
enum fw_bind_unit fw_infer_unit(const struct fw_grid *grid, const struct fw_bind_request *request,
				hwloc_const_bitmap_t slots);

/* Returns the threads of a core that a step may use, or 0 for all. */
uint32_t fw_get_thread_limit(const struct fw_grid *grid, const struct fw_bind_request *request);

/* Returns the slots that each task gets, before they are rounded up to the unit. */
uint32_t fw_count_slots_per_task(const struct fw_bind_request *request, uint32_t slot_count);

/*
 * Stores each task's slots in task_slots. Returns false if slots has too few. The caller rounds up
 * to FW_BIND_LDOMS.
 */
[[nodiscard]] bool fw_distribute_slots(const struct fw_grid *grid,
				       const struct fw_bind_request *request,
				       enum fw_bind_unit unit, hwloc_const_bitmap_t slots,
				       hwloc_bitmap_t *task_slots);

#endif
