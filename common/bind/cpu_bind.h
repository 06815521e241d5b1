/*
 * Resolves a step's binding options to the masks that task/affinity would compute for them.
 */
#ifndef FAIRWAY_BIND_CPU_BIND_H
#define FAIRWAY_BIND_CPU_BIND_H

#include "common/bind/grid.h"
#include "common/bind/request.h"

enum fw_binding_kind : uint8_t {
	FW_BINDING_REFUSED,
	/* fw_plan_binding may replace the masks of these three. */
	FW_BINDING_DEFAULT, /* no binding option; each mask has the step's CPUs */
	FW_BINDING_UNSIZED, /* options without a unit; a mask has the step's CPUs, or a socket */
	FW_BINDING_DISTRIBUTED, /* by a unit and an order */
	/* These two are final. */
	FW_BINDING_SHARED, /* each mask has the step's CPUs */
	FW_BINDING_LISTED  /* by the mode, as for fw_get_listed_masks */
};

struct fw_binding {
	enum fw_binding_kind kind;
	enum fw_bind_unit unit; /* for FW_BINDING_DISTRIBUTED */
	hwloc_bitmap_t *masks;	/* by task; the caller allocates them */
};

/* A step on one node. */
struct fw_step {
	const struct fw_topology *topology;
	const struct fw_grid *grid;
	hwloc_const_bitmap_t cpus;	       /* not empty */
	const struct fw_bind_request *request; /* for at least one task */
};

/* Sets binding's kind, unit and masks. For FW_BINDING_REFUSED, error has the cause. */
void fw_resolve_binding(const struct fw_step *step, struct fw_binding *binding,
			struct fw_string_buffer *error);

/*
 * Stores the masks that request's mode and list specify, whether the step has those CPUs or not,
 * and in listed the union of the list's items. FW_BIND_NONE gives empty masks. Only the ldom modes
 * and FW_BIND_RANK read topology.
 */
[[nodiscard]] bool fw_get_listed_masks(const struct fw_topology *topology,
				       const struct fw_bind_request *request, hwloc_bitmap_t *masks,
				       hwloc_bitmap_t listed, struct fw_string_buffer *error);

#endif
