/*
 * A step on the node of topologies.h, for the tests that plan one and assert on its masks.
 */
#ifndef FAIRWAY_TESTS_UNIT_BIND_STEPS_H
#define FAIRWAY_TESTS_UNIT_BIND_STEPS_H

#include "common/bind/gpu_rule.h"
#include "tests/unit/bind/topologies.h"

constexpr int STEPS_PER_SEED = 25;

struct test_step {
	hwloc_bitmap_t cpus;
	struct fw_bind_request request;
	struct fw_gpu_locality locality;
	struct fw_gpu_locality gpu_cores;
	/* The results of plan_step, by task. */
	hwloc_bitmap_t *masks;
	uint64_t selected_gpus[2048];
};

/* The step of the current test. */
extern struct test_step test_step;

/* ranges is nullptr for all CPUs. */
void set_step_cpus(const char *ranges);

hwloc_bitmap_t get_step_cpus_in(enum fw_level level, uint32_t group);

/* Slurm gives whole cores: all, a contiguous range, or a random subset. */
void create_random_step(uint64_t *seed);

/* rule is nullptr for a step without GPUs. Returns whether the plan replaced the masks. */
bool plan_step(struct fw_gpu_rule *rule);

/* Returns the step's cores that no task has. */
uint32_t assert_disjoint_and_sufficient(void);

bool has_shared_core(void);

/* Returns the CPUs in the smallest mask. */
uint32_t assert_equal_shares(void);

/* A GPU on a NUMA node without CPUs has no known locality. */
struct fw_gpu_rule create_gpus(enum fw_gpu_rule_kind kind, uint32_t count,
			       const uint32_t *numa_nodes);

#endif
