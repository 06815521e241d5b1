/*
 * The time of a binding plan for 256 tasks on 512 CPUs, without and with eight GPUs.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "common/bind/default_binding.h"
#include "common/bind/gpu_rule.h"
#include "common/util/clock.h"
#include "common/util/saturating_math.h"

#define TOPOLOGY "pack:2 numa:4 l3:4 core:8 pu:2"

static constexpr uint32_t TASK_COUNT = 256;
static constexpr uint32_t GPU_COUNT = 8;
static constexpr int SAMPLE_COUNT = 41;

static struct fw_gpu_locality locality;
static struct fw_gpu_locality gpu_cores;

static int compare_times(const void *left, const void *right)
{
	return FW_COMPARE(*(const long *)left, *(const long *)right);
}

static long read_microseconds(void)
{
	return fw_read_clock_nanoseconds(CLOCK_MONOTONIC) / 1000;
}

static void measure_plan(const char *name, const struct fw_step *step, struct fw_gpu_rule *rule)
{
	FW_SCOPED_SETS hwloc_bitmap_t *masks = fw_create_sets(TASK_COUNT);
	struct fw_step_gpus gpus = { &locality, rule ? fw_get_allocated_gpus(rule) : 0,
				     fw_select_gpus_by_rule, rule };
	struct fw_binding binding = { .masks = masks };
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	long times[SAMPLE_COUNT];

	for (int i = 0; i < SAMPLE_COUNT; i++) {
		long start = read_microseconds();

		fw_resolve_binding(step, &binding, &error);
		(void)fw_plan_binding(step, &gpus, &binding);
		times[i] = read_microseconds() - start;
	}
	qsort(times, SAMPLE_COUNT, sizeof(*times), compare_times);
	printf("  %-40s %ld (%ld-%ld)\n", name, times[SAMPLE_COUNT / 2], times[0],
	       times[SAMPLE_COUNT - 1]);
}

int main(void)
{
	struct fw_bind_request request = { .task_count = TASK_COUNT, .cpus_per_task = 2 };
	struct fw_gpu_rule rule = { FW_GPUS_SINGLE, TASK_COUNT / GPU_COUNT, .cores = &gpu_cores,
				    .gpu_count = GPU_COUNT, .task_count = TASK_COUNT };
	struct fw_topology topology;
	struct fw_grid grid;
	struct fw_step step = { &topology, &grid, .request = &request };
	FW_SCOPED_BUFFER struct fw_string_buffer error = {};
	hwloc_topology_t hwloc;

	if (!fw_init_hwloc(&hwloc) || hwloc_topology_set_synthetic(hwloc, TOPOLOGY) ||
	    hwloc_topology_load(hwloc) || !fw_read_topology(&topology, hwloc, &error))
		return 1;
	grid = fw_create_grid(&topology, FW_PACKAGE);
	step.cpus = topology.all_cpus;
	for (uint32_t gpu = 0; gpu < GPU_COUNT; gpu++) {
		FW_SCOPED_SET hwloc_bitmap_t node =
			fw_create_set_from_bits(UINT64_C(1) << (gpu * 3 % GPU_COUNT));

		locality.cpus[gpu] = fw_get_group_cpus(&topology, FW_NUMA, node);
		gpu_cores.cpus[gpu] = fw_copy_set(locality.cpus[gpu]);
		fw_expand_to_sockets(&grid, gpu_cores.cpus[gpu]);
	}
	printf("A plan for %u tasks on %u CPUs, in microseconds: the median of %d, and their "
	       "range\n",
	       TASK_COUNT, topology.cpu_count, SAMPLE_COUNT);
	measure_plan("no GPUs", &step, nullptr);
	measure_plan("--gpu-bind=single:32", &step, &rule);
	request.unit = FW_BIND_CORES;
	measure_plan("--gpu-bind=single:32 --cpu-bind=cores", &step, &rule);
	request.unit = FW_BIND_NO_UNIT;
	rule.kind = FW_GPUS_CLOSEST;
	measure_plan("--gpu-bind=closest", &step, &rule);
	return 0;
}
