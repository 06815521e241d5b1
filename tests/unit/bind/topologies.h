/*
 * Nodes for the binding tests, from hwloc's synthetic topologies.
 */
#ifndef FAIRWAY_TESTS_UNIT_BIND_TOPOLOGIES_H
#define FAIRWAY_TESTS_UNIT_BIND_TOPOLOGIES_H

#include "common/bind/cpu_bind.h"

/* The virtual node: NUMA node N has the CPUs 2N and 2N+1, and their siblings 8 higher. */
#define SMALL_NODE "pack:2 l3:1 numa:2 core:2 pu:2(indexes=2*8:1*2)"

/* The node of the current test. Each load replaces it. */
extern struct fw_topology topology;
extern struct fw_grid grid;

void load_topology(const char *description);

/* Up to 1,536 CPUs. Some have NUMA nodes without CPUs, and some have no caches. */
void load_random_topology(uint64_t *seed);

/* Appends the ranges of each mask, separated by spaces. */
void append_mask_ranges(struct fw_string_buffer *buffer, const hwloc_bitmap_t *masks,
			uint32_t count);

#endif
