/*
 * Writes a step's binding as text, JSON or SVG.
 */
#ifndef FAIRWAY_COMMAND_BIND_OUTPUT_H
#define FAIRWAY_COMMAND_BIND_OUTPUT_H

#include <stdio.h>

#include "common/bind/cpu_bind.h"
#include "contrib/fairway/client/node/node.h"

/* The results of find_cpu_owner other than a task. */
enum : int {
	OWNER_NONE = -1,
	OWNER_SEVERAL = -2,
	OWNER_OUTSIDE = -3 /* the CPU is not the step's */
};

/* The arrays are by task. */
struct step_binding {
	const struct node *node;
	struct fw_step step;
	uint32_t task_count;
	const hwloc_bitmap_t *masks;
	const uint64_t *gpus;
	const hwloc_bitmap_t *memory_nodes; /* nullptr, or an empty set, means first touch */
};

/* Returns the task that runs on cpu, or one of the values above. */
int find_cpu_owner(const struct step_binding *binding, const struct fw_cpu *cpu);

/* Returns the end of the CPUs from cpu on that share its groups at level and all levels above. */
const struct fw_cpu *find_group_end(const struct step_binding *binding, const struct fw_cpu *cpu,
				    enum fw_level level);

/* Returns the GPUs that are local to cpu. */
uint64_t find_local_gpus(const struct step_binding *binding, const struct fw_cpu *cpu);

void print_binding_text(const struct step_binding *binding);
void print_binding_json(const struct step_binding *binding);
void write_binding_svg(const struct step_binding *binding, FILE *file);

#endif
