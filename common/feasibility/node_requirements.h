/*
 * The minimum resources that a request requires, per node and in total, and the capacity of one
 * node for that request. Only fw_check_fit uses these.
 */
#ifndef FAIRWAY_FEASIBILITY_NODE_REQUIREMENTS_H
#define FAIRWAY_FEASIBILITY_NODE_REQUIREMENTS_H

#include "common/cluster/cluster.h"
#include "common/feasibility/constraint.h"
#include "common/feasibility/fit_result.h"

/* Further GRES in one request are not checked. */
constexpr size_t FW_MAX_REQUESTED_GRES = 6;

struct fw_gres_requirement {
	struct fw_tres_item tres;
	uint64_t per_node;
	uint64_t per_task;
	uint64_t total;
	bool is_on_each_node; /* per_node is requested, and not the implicit minimum of 1 */
};

struct fw_requirements {
	const struct fw_request *request;
	uint32_t min_nodes;
	uint32_t max_nodes;
	uint64_t task_cpus;
	uint64_t tasks; /* 0 with --overcommit or without --ntasks */
	uint64_t cpus;
	uint64_t node_cpus;
	uint64_t node_memory;
	uint64_t consumable_memory_per_cpu; /* 0 unless memory is consumable */
	uint64_t memory_per_core;	    /* for --exclusive, which allocates every core */
	uint64_t gpus_with_memory; /* the total, with --mem-per-gpu and consumable memory */
	size_t gres_count;
	struct fw_gres_requirement gres[FW_MAX_REQUESTED_GRES];
};

/*
 * Initialize constraint and zero the rest. Reuse one for all nodes: it caches the results for
 * features and GRES, which adjacent nodes usually share.
 */
struct fw_node_capacity {
	struct fw_constraint *constraint; /* the request's */
	struct fw_node node;
	bool is_initialized;
	bool has_features;
	uint32_t cores;
	uint64_t cpus;
	uint64_t task_cpus; /* the part of cpus that one task uses */
	uint64_t cpu_unit;  /* CPUs are allocated, with their memory, in multiples of this */
	uint64_t gres[FW_MAX_REQUESTED_GRES];
};

void fw_compute_requirements(const struct fw_request *request,
			     const struct fw_available_resources *resources,
			     struct fw_requirements *requirements);

void fw_read_node_capacity(struct fw_node_capacity *capacity,
			   const struct fw_requirements *requirements,
			   const struct fw_available_resources *resources, uint32_t node);

/* Checks whether the node meets the per-node requirements. */
struct fw_fit_result fw_check_node_capacity(const struct fw_node_capacity *capacity,
					    const struct fw_requirements *requirements);

#endif
