#!/usr/bin/env bats
# Binding on unusual nodes. This file's virtual node has no memory on NUMA node 3.

export MEMORYLESS_NODE=3
load support/node

list_memory_policies() {
	# shellcheck disable=SC2016 # the job expands it
	run_on_node run_in_allocation 'for binding in local prefer,local map_mem:3 mask_mem:0xC; do
		srun -n4 -c4 -mblock:block --mem-bind=$binding print_binding policy 2>/dev/null | sort | paste -sd"|"
	done' --exclusive
}

# bats test_tags=long
@test "--mem-bind leaves a task on a NUMA node without memory at the default policy, as task/affinity does" {
	run_on_node use_cluster call:reduce_real_memory "$STOCK_PLUGINS"
	expected=$(list_memory_policies)
	run_on_node use_cluster call:reduce_real_memory
	assert_lines "$expected" '0 bind:0|1 bind:1|2 bind:2|3 default' \
		'0 prefer:0|1 prefer:1|2 prefer:2|3 default' '0 default|1 default|2 default|3 default' \
		'0 bind:2|1 bind:2|2 bind:2|3 bind:2'
	assert_equal "$(list_memory_policies)" "$expected"
	assert_matches "$(run_on_node run_step --mem-bind=map_mem:3 true)" 'gives task 0 no NUMA node with usable memory on n1'
	assert_equal "$(run_on_node fairway bind -n4 --mem-bind=local -c4 -mblock:block --json | jq -c '[.tasks[].memory_nodes]')" \
		'[[0],[1],[2],null]'
}

# bats test_tags=long
@test "a node of 1,152 CPUs starts steps, and a task whose share the kernel lacks runs on the step's CPUs" {
	run_on_node use_cluster call:emulate_large_node TaskPlugin=task/affinity_fairway DefMemPerCPU=1
	printf -v zeros 0%.0s {1..144}
	assert_lines "$(run_on_node run_step -n2 -pwhole print_binding cpus SLURM_CPU_BIND_LIST)" \
		{0,1}" 0-15 0x$zeros${zeros//0/F},0x${zeros//0/F}$zeros"
	run -0 run_on_node run_step -pwhole --cpu-bind=verbose,mask_cpu:0x8"${zeros:1}${zeros:1}"3 true
	assert_matches "$output" 'mask 0x3 set; CPUs 0-1'
}

# bats test_tags=long
@test "a topology in the spool directory that is damaged or missing is discovered again" {
	run_on_node use_cluster call:reduce_real_memory
	expected=$(run_on_node run_step -n4 -c4 --gpus-per-task=1 print_binding cpus gpus)
	run_on_node truncate --no-create --size=0 "$CLUSTER/n1.spool/fairway_topology.xml"
	assert_equal "$(run_on_node run_step -n4 -c4 --gpus-per-task=1 print_binding cpus gpus)" "$expected"
	run_on_node rm "$CLUSTER/n1.spool/fairway_topology.xml"
	assert_equal "$(run_on_node run_step -n4 -c4 --gpus-per-task=1 print_binding cpus gpus)" "$expected"
	assert_matches "$expected" '[0-3] 6-7,14-15 0'
}

# bats test_tags=long
@test "fairway bind finds each partition of an AMD GPU, and no other render node" {
	assert_equal "$(run_on_node unshare --mount bash -c list_partitioned_gpus)" '[3,3,1,1]'
}
