#!/usr/bin/env bats
# Fairway's own plan, for steps that request no binding. GPUs 0 to 3 are on NUMA nodes 3 1 0 2.

load support/node

# count_local_lines <"RANK NODES GPUS": the ranks whose one NUMA node is that of their one GPU.
count_local_lines() {
	grep -cE '^[0-9]+ (3 0|1 1|0 2|2 3)$' || true
}

count_local_step_ranks() {
	run_on_node run_step "$@" print_binding nodes gpus | count_local_lines
}

# The three cases: srun alone, and under sbatch with four tasks and with three.
count_local_ranks_per_case() {
	local tasks
	count_local_step_ranks -n4 -c4 --gpus-per-task=1
	for tasks in 4 3; do
		run_on_node run_script 'srun print_binding nodes gpus' --exclusive -n$tasks --gpus-per-task=1 |
			count_local_lines
	done
}

@test "every rank is local to its GPU" {
	run_on_node use_cluster
	assert_lines "$(count_local_ranks_per_case)" 4 4 3
}

@test "single and map_gpu put each rank on the NUMA node of the GPU that Slurm then selects" {
	run_on_node use_cluster
	assert_equal "$(count_local_step_ranks -n4 -c4 --gpus=4 --gpu-bind=single:1)" 4
	assert_lines "$(run_on_node run_step -n4 -c4 --gpus=4 --gpu-bind=map_gpu:0,1,2,3 print_binding cpus gpus)" \
		'0 6-7,14-15 0' '1 2-3,10-11 1' '2 0-1,8-9 2' '3 4-5,12-13 3'
}

# bats test_tags=long
@test "ranks that share a GPU get a local core each, and closest selects the GPUs of each rank's socket" {
	run_on_node use_cluster
	run -0 run_on_node run_step -n8 -pwhole --gpus=4 --gpu-bind=single:2 print_binding nodes gpus cpus
	assert_equal "$(cut -d' ' -f1-3 <<<"$output" | count_local_lines)" 8
	assert_equal "$(cut -d' ' -f4 <<<"$output" | sort | xargs)" "0,8 1,9 2,10 3,11 4,12 5,13 6,14 7,15"
	assert_lines "$(run_on_node run_step -n4 -c4 --gpus=4 --gpu-bind=closest print_binding nodes gpus)" \
		'0 0 1,2' '1 1 1,2' '2 2 0,3' '3 3 0,3'
}

# bats test_tags=long
@test "without GPUs, tasks get their own NUMA nodes and cores, and memory stays first-touch" {
	run_on_node use_cluster
	assert_lines "$(run_on_node run_step -n3 -pwhole print_binding cpus policy)" \
		'0 0-1,8-9 default' '1 2-3,10-11 default' '2 4-5,12-13 default'
	assert_lines "$(run_on_node run_step -n2 -pwhole print_binding nodes SLURM_CPU_BIND_LIST SLURM_CPU_BIND)" \
		'0 0,1 0x0F0F,0xF0F0 -' '1 2,3 0x0F0F,0xF0F0 -'
	# The release decides which second core the job gets.
	assert_matches "$(run_on_node run_step -n3 print_binding cpus | xargs)" '^0 0 1 8 2 (1,9|4,12)$'
}

# bats test_tags=long
@test "shares differ by at most one core, and fewer cores stay idle than there are tasks" {
	run_on_node use_cluster
	assert_lines "$(run_on_node run_step -n5 -pwhole print_binding cpus)" '0 0,8' '1 1,9' '2 2-3,10-11' '3 4-5,12-13' '4 6-7,14-15'
}

@test "an interactive shell keeps all its step's CPUs" {
	run_on_node use_cluster
	assert_equal "$(run_on_node run_in_terminal 'salloc -Q --exclusive --mem=1G srun -n4 --pty print_binding cpus')" '0 0-15'
	assert_matches "$(run_on_node run_in_terminal 'srun -Q -n3 --pty print_binding cpus')" '^0 (0-1,8-9|0,4,8,12)$'
}

# bats test_tags=long
@test "salloc's interactive step has a mask on a whole node, and an srun inside it does not inherit that" {
	require_slurm 25.11 "that mask"
	run_on_node use_cluster LaunchParameters=use_interactive_step,interactive_step_set_cpu_freq DebugFlags=CpuFrequency \
		SlurmdDebug=verbose 'InteractiveStepOptions="--interactive --pty /tmp/interactive"'
	run_on_node eval "printf '%s\n' '#!/bin/bash' 'print_binding cpus' 'srun -n2 print_binding cpus | sort' >/tmp/interactive
		chmod +x /tmp/interactive"
	run -0 run_on_node run_in_terminal 'salloc -Q --exclusive --mem=1G'
	assert_lines "$output" '0 0-15' '0 0-3,8-11' '1 4-7,12-15'
	assert_matches "$(run_on_node grep 'interactive.*cpu_bind map' "$CLUSTER/steps.log")" 'map=0x0*[fF]{4}$'
}

@test "an srun or sbatch inside a step does not inherit its plan" {
	run_on_node use_cluster
	# shellcheck disable=SC2016 # the task expands it
	run -0 run_on_node run_in_allocation 'srun -n3 bash -c "((SLURM_PROCID)) && exit
		srun --overlap -n1 print_binding cpus
		for share in --exclusive -c1; do
			sbatch --parsable --output=/tmp/%j.out --mem=1G -n1 \$share --wrap \"srun print_binding cpus\"
		done"' --exclusive
	assert_equal "${lines[0]}" '0 0-15'
	assert_lines "$(run_on_node wait_for_script "${lines[1]}")" '0 0-15' COMPLETED
	assert_lines "$(run_on_node wait_for_script "${lines[2]}")" '0 0,8' COMPLETED
}

# bats test_tags=long
@test "one task keeps all its CPUs, and so do more tasks than CPUs" {
	run_on_node use_cluster
	assert_equal "$(run_on_node run_step -pwhole --gpus-per-task=1 -n1 print_binding cpus)" '0 0-15'
	assert_lines "$(run_on_node run_script 'print_binding cpus' -c4)" '0 0-1,8-9' COMPLETED
	assert_lines "$(run_on_node run_step -n3 --overcommit print_binding cpus)" {0,1,2}' 0,8'
}

# bats test_tags=long
@test "verbose prints one line for each task, at any position in the options" {
	run_on_node use_cluster
	for options in --gpu-bind={verbose\,single:1,single:1\,verbose} '--gpu-bind=single:1 --cpu-bind=v'; do
		# shellcheck disable=SC2086 # several options
		run -0 run_on_node run_step -n4 -c4 --gpus=4 $options true
		assert_lines "$(cut -d';' -f2 <<<"$output")" \
			' CPUs 2-3,10-11, NUMA node 1, GPU 1' ' CPUs 0-1,8-9, NUMA node 0, GPU 2' \
			' CPUs 6-7,14-15, NUMA node 3, GPU 0' ' CPUs 4-5,12-13, NUMA node 2, GPU 3'
	done
}

# bats test_tags=long
@test "verbose reports that the controller allocated only remote cores" {
	run_on_node use_cluster
	run -0 run_on_node run_step --gpus=1 --gpu-bind=verbose,closest true
	assert_matches "$output" 'GPU [0-3] \(remote: on NUMA node [0-3], where Slurm gave this step no core\)$'
}

# bats test_tags=long
@test "fairway bind predicts the verbose lines of srun" {
	run_on_node use_cluster
	script=
	for options in '-n4 -c4 --gpus-per-task=1' '-n3 --gpus-per-task=1' '-n6 --gpus=4' \
		'-n8 --gpus=4 --gpu-bind=single:2' '-n4 --gpus=4 --hint=nomultithread -mblock:block'; do
		script+="srun --whole --cpu-bind=verbose $options true"$'\n'
		# shellcheck disable=SC2086 # several options
		run_on_node fairway bind $options
	done >"$BATS_TEST_TMPDIR/predicted"
	actual=$(run_on_node run_script "$script" --exclusive --gpus=4 | sed -n 's/.*; //p')
	assert_count "$actual" '^CPU' 25
	assert_equal "$(sed -n 's/^task.*: //p' "$BATS_TEST_TMPDIR/predicted")" "$actual"
}

# bats test_tags=long
@test "shares differ by at most one core under CoreSpecCount" {
	run_on_node use_cluster node:CoreSpecCount=1
	assert_lines "$(run_on_node run_step -n2 -pwhole print_binding cpus)" '0 0-3,8-11' '1 4-6,12-14'
}

# bats test_tags=long
@test "where a CPU is a core, each task gets whole cores" {
	run_on_node use_cluster node:CPUs=8
	assert_lines "$(run_on_node run_step -n2 -c2 print_binding cpus)" '0 0-1,8-9' '1 2-3,10-11'
}

# bats test_tags=long
@test "other GPUs are found through their PCI device" {
	run_on_node use_cluster gpus:cards
	assert_equal "$(count_local_step_ranks -n4 -c4 --gpus-per-task=1)" 4
}

# bats test_tags=long
@test "fairway.conf overrides the GPUs' NUMA nodes, and a reconfigure reads it again" {
	options=(-n4 -c4 --gpus=4 "--gpu-bind=map_gpu:0,1,2,3" print_binding nodes)
	run_on_node use_cluster 'fairway:Node=DEFAULT GpuNuma=0*4' $'fairway:node=N[1-3],x gpunuma=0,1,2,3 \r' \
		'fairway:Node=n2 GpuNuma=2,2,1,1'
	assert_lines "$(run_on_node run_step "${options[@]}")" '0 0' '1 1' '2 2' '3 3'
	run_on_node apply_setting 'fairway:Node=n1 GpuNuma=0,1,2,9'
	run_on_node scontrol reconfigure
	run_on_node wait_until bash -c "(( \$(grep -c 'slurmd started' $CLUSTER/steps.log) == 2 ))"
	assert_lines "$(run_on_node run_step "${options[@]}")" '0 3' '1 1' '2 0' '3 2'
	run_on_node grep -q 'GpuNuma is "0,1,2,9", but the NUMA nodes here are 0-3' "$CLUSTER/steps.log"
}

# bats test_tags=long
@test "each plugin works with Slurm's own counterpart of the other, and the affinity plugin alone" {
	run_on_node use_cluster TaskPlugin=task/cgroup,task/affinity_fairway
	assert_equal "$(count_local_step_ranks -n4 -c4 --gpus-per-task=1)" 4
	run_on_node use_cluster TaskPlugin=task/cgroup_fairway,task/affinity
	assert_lines "$(run_on_node run_step -n2 -c8 --gpus-per-task=2 print_binding nodes gpus)" '0 0,1 1,2' '1 2,3 0,3'
	run_on_node use_cluster TaskPlugin=task/affinity_fairway
	run -0 run_on_node run_step -n4 -c4 --gpus-per-task=1 print_binding nodes CUDA_VISIBLE_DEVICES
	assert_equal "$(count_local_lines <<<"$output")" 4
}

# bats test_tags=long
@test "task/affinity binds no rank local to its GPU" {
	run_on_node use_cluster "$STOCK_PLUGINS"
	assert_lines "$(count_local_ranks_per_case)" 0 0 0
}
