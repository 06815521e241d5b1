/*
 * An in-memory usage store for tests. It has the association tree root > division > lab, with alice
 * and bob in lab and carol in division, and three QOS with a UsageFactor of 1.
 */
#ifndef FAIRWAY_TESTS_UNIT_PRIORITY_USAGE_FAKE_STORE_H
#define FAIRWAY_TESTS_UNIT_PRIORITY_USAGE_FAKE_STORE_H

#include "common/priority/usage/elapsed_time.h"
#include "common/priority/usage/usage_store.h"

constexpr uint32_t TRES_COUNT = 2;

enum assoc_index : uint8_t {
	ROOT_ACCOUNT,
	DIVISION,
	LAB,
	ALICE,
	BOB,
	CAROL,
	ASSOC_COUNT
};

enum qos_index : uint8_t {
	NORMAL_QOS,
	HIGH_QOS,
	PARTITION_QOS,
	QOS_COUNT
};

struct fake_usage {
	long double raw_usage;
	double wall_seconds;
	long double tres_seconds[TRES_COUNT];
	const uint64_t *tres_half_lives;
};

struct fake_assoc {
	uint32_t id;
	bool is_deleted;
	bool is_leaf_usage_shared; /* its leaf usage is usage itself, as for a user in Slurm */
	struct fake_assoc *parent;
	struct fake_usage usage;
	struct fake_usage leaf_usage;
	uint64_t run_seconds[TRES_COUNT];
};

struct fake_qos {
	uint32_t id;
	bool no_decay;
	double usage_factor;
	struct fake_usage usage;
	uint64_t run_seconds[FW_MAX_QOS_RUN_SECONDS_ARRAYS][TRES_COUNT];
};

struct fake_job {
	double billing;
	uint64_t tres[TRES_COUNT];
	uint64_t recorded_tres[TRES_COUNT]; /* the storage of read_allocation's copy */
};

struct fake_store {
	struct fw_usage_store store;
	struct fake_assoc assocs[ASSOC_COUNT];
	struct fake_qos qos[QOS_COUNT];
};

void init_fake_store(struct fake_store *fake);

struct fw_usage_counters view_fake_usage(struct fake_usage *usage);

/* Suspends or resumes run at now, and updates its timestamps as Slurm does. */
void toggle_suspension(struct fw_run *run, time_t now);

#endif
