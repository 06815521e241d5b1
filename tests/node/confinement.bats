#!/usr/bin/env bats
# task/cgroup_fairway: cores, devices, hard limits and out-of-memory kills.
# shellcheck disable=SC2016 # scripts are expanded on the node

load support/node

# Task 1 exceeds the hard limit after task 0 has ended.
LATE_KILL=(-n2 --mem-per-cpu=100 bash -c '((!SLURM_PROCID)) || { sleep 1; allocate_memory 300; }')

# get_limits_mib FILE OPTION...: a file of the memory controller, in MiB, for the job and for the step.
get_limits_mib() {
	run_on_node run_step "${@:2}" bash -c "read_memory_limits $1" |
		awk '{ for (i = 1; i <= NF; i++) if ($i != "max") $i /= 1048576; print }'
}

get_hard_limits_mib() {
	get_limits_mib "$(is_cgroup_v2 && echo memory.max || echo memory.limit_in_bytes)" "$@"
}

@test "two jobs with one GPU each see it as 0, and cannot open the other's" {
	run_on_node use_cluster
	script='print_binding SLURM_JOB_GPUS CUDA_VISIBLE_DEVICES gpus; touch /dev/shm/$$
		until [[ $(ls /dev/shm | wc -l) == 2 ]]; do sleep 0.2; done'
	first=$(run_on_node submit_script "$script" --gpus=1)
	second=$(run_on_node submit_script "$script" --gpus=1)
	read -r _ gpu visible opened < <(run_on_node wait_for_script "$first")
	read -r _ other_gpu other_visible other_opened < <(run_on_node wait_for_script "$second")
	assert_equal "$visible $other_visible $opened $other_opened" "0 0 $gpu $other_gpu"
	assert_that "$gpu != $other_gpu"
	assert_equal "$(run_on_node run_step print_binding gpus)" '0 -'
}

# bats test_tags=smoke
@test "a job and a step are constrained to their cores and their memory" {
	run_on_node use_cluster
	run -0 run_on_node run_script 'taskset -c 0-15 print_binding cpus
		srun --exact -n1 -c2 --mem=100 taskset -c 0-15 print_binding cpus' -c4 --mem=300
	assert_lines "$output" '0 0-1,8-9' '0 0,8' COMPLETED
	assert_equal "$(get_hard_limits_mib --mem=200)" '200 200'
}

# bats test_tags=smoke
@test "the out-of-memory message names the process, the limit, the peak and a larger request" {
	run_on_node use_cluster
	run -0 run_on_node run_script 'allocate_memory 300' --mem=200
	assert_matches "$output" "script ran out of memory on n1 and was OOM Killed: the job's limit there is 200M and its peak was 200M. Ask for more next time, such as --mem=300M.
OUT_OF_MEMORY$"
}

# bats test_tags=long
@test "a kill after another task has ended is reported" {
	run_on_node use_cluster
	run ! run_on_node run_step "${LATE_KILL[@]}"
	assert_matches "$output" "Task 1 of job [0-9]+ ran out .* 200M \(this task's: [12][0-9][0-9]M\).* --mem-per-cpu=150M"
	assert_matches "$output" 'task 1: Out Of Memory'
}

# bats test_tags=long
@test "a step with less memory than its job gets the step's limit in the message" {
	run_on_node use_cluster
	run -0 run_on_node run_script 'srun --mem=100 allocate_memory 200' --mem=500
	assert_matches "$output" "the step's limit there is 100M and its peak was 100M.* Ask for more for the step, such as --mem=150M"
}

# bats test_tags=long
@test "other tasks survive a kill, unless the step is under OOMKillStep" {
	require_slurm 24.11 OOMKillStep
	run_on_node use_cluster
	run ! run_on_node run_step -n2 --mem=200 allocate_memory -w3 1,300
	assert_count "$output" 'rank 0: done' 1
	run_on_node use_cluster TaskPluginParam=OOMKillStep
	run ! run_on_node run_step -n2 --mem=200 allocate_memory -w30 1,300
	assert_count "$output" 'done' 0
	assert_matches "$output" 'Task 1 of job [0-9]+ ran out of memory'
}

# bats test_tags=long
@test "the message states that the limit was a default, in a script and in any step" {
	run_on_node use_cluster JobSubmitPlugins=memory_fairway 'fairway:Partition=DEFAULT DefMemPerCPU=50'
	advice='was a default, since the job asked for no memory. Ask for more next time, such as --mem=150M'
	run -0 run_on_node run_script 'allocate_memory 300'
	assert_matches "$output" "script ran out of memory .*$advice"
	run -0 run_on_node run_script 'srun allocate_memory 300'
	assert_matches "$output" "Task 0 .*$advice"
	run ! run_on_node run_step allocate_memory 300
	assert_matches "$output" "Task 0 .*$advice"
	run -0 run_on_node run_script 'allocate_memory 300' --mem-per-cpu=50
	assert_count "$output" 'default' 0
}

# bats test_tags=long
@test "the advice after a kill stays within the node's memory, or names no amount" {
	run_on_node use_cluster node:MemSpecLimit=3200
	run ! run_on_node run_step -c4 --mem-per-cpu=60 allocate_memory 400
	assert_matches "$output" 'limit there is 240M.* such as --mem-per-cpu=75M'
	run ! run_on_node run_step --mem=300 allocate_memory 400
	assert_matches "$output" 'n1 has no more memory to give'
	assert_count "$output" '--mem' 0
}

# bats test_tags=long
@test "under AllowedRAMSpace=150 a job above its request continues or is killed" {
	run_on_node use_cluster cgroup:AllowedRAMSpace=150
	assert_equal "$(run_on_node run_step --mem=200 allocate_memory 280)" 'rank 0: done'
	assert_matches "$(run_on_node run_script 'allocate_memory 400' --mem=200)" 'limit there is 300M.*OUT_OF_MEMORY$'
}

# bats test_tags=long
@test "under AllowedRAMSpace=150 task/cgroup stalls a job above its request" {
	require_slurm_before 26.11 "that fault"
	run_on_node use_cluster "$STOCK_PLUGINS" cgroup:AllowedRAMSpace=150
	run ! run_on_node run_step --mem=200 timeout -s KILL 5 allocate_memory 280
	assert_count "$output" 'done|OOM' 0
}

# bats test_tags=long
@test "the Allowed, Max and Min values give the limits of task/cgroup" {
	settings=(cgroup:{ConstrainSwapSpace=yes,AllowedRAMSpace=90,AllowedSwapSpace=50}
		cgroup:{MaxRAMPercent=20,MaxSwapPercent=5,MinRAMSpace=60})
	for plugins in "$STOCK_PLUGINS" TaskPlugin=task/cgroup_fairway; do
		run_on_node use_cluster "$plugins" "${settings[@]}"
		actual=$(run_on_node run_script 'for size in 40 200 1000; do
			srun --mem=$size bash -c "read_memory_limits memory.max; read_memory_limits memory.swap.max"; done' --mem=0)
		assert_equal "$actual" "${expected:=$actual}"
	done
	assert_matches "$actual" " $((60 << 20)).* $((180 << 20)).* $((100 << 20)).* $((700 << 20))"
}

@test "a process that the extern step adopts is constrained, and specialized cores and memory are excluded" {
	run_on_node use_cluster PrologFlags=Contain node:CoreSpecCount=1 node:MemSpecLimit=500
	job=$(run_on_node submit_script 'sleep 600' --exclusive --mem=0)
	run_on_node wait_until test -e "/tmp/$job.out"
	assert_equal "$(run_on_node adopt "$job" bash -c 'taskset -c 0-15 print_binding cpus')" '- 0-6,8-14'
	run_on_node scancel "$job"
	assert_equal "$(get_hard_limits_mib --mem=0)" '3000 3000'
	job=$(run_on_node submit_script 'sleep 600' --mem=100)
	run_on_node wait_until test -e "/tmp/$job.out"
	assert_equal "$(run_on_node adopt "$job" print_binding gpus)" '- -'
	run ! run_on_node adopt "$job" allocate_memory 200
	run_on_node scancel "$job"
	run_on_node wait_until grep -q "$job.extern.*A process ran out of memory" "$CLUSTER/steps.log"
}

# bats test_tags=long
@test "a step does not start if its devices cannot be constrained" {
	run_on_node use_cluster without:-bpf,-sys_admin
	run ! run_on_node run_step --gpus=1 print_binding gpus
	assert_count "$output" '^0 ' 0
	run_on_node grep -q 'cannot apply device constraints to the job cgroup of StepId=[0-9]*\.0' "$CLUSTER/steps.log"
}

# bats test_tags=long
@test "with each Constrain option off, nothing is constrained" {
	run_on_node use_cluster cgroup:Constrain{Cores,Devices,RAMSpace}=no
	assert_equal "$(run_on_node run_step taskset -c 0-15 print_binding cpus gpus)" '0 0-15 0,1,2,3'
	assert_equal "$(run_on_node run_step --mem=50 allocate_memory 100)" 'rank 0: done'
}

# bats test_tags=long
@test "task/cgroup does not report a kill after another task has ended" {
	require_slurm_before 26.11 "that fault"
	run_on_node use_cluster "$STOCK_PLUGINS"
	run ! run_on_node run_step "${LATE_KILL[@]}"
	assert_count "$output" 'OOM|Out Of Memory' 0
}

# bats test_tags=long
@test "task/cgroup runs a step with all GPUs if its devices cannot be constrained" {
	require_slurm_before 25.05 "starting a step without its device constraints"
	run_on_node use_cluster "$STOCK_PLUGINS" without:-bpf,-sys_admin
	assert_matches "$(run_on_node run_step --gpus=1 print_binding gpus)" '0 0,1,2,3'
}

# bats test_tags=long
@test "--max-pids limits each step, or the user is told that the node cannot" {
	require_slurm 26.11 --max-pids
	run_on_node use_cluster
	if ! is_cgroup_v2; then
		assert_matches "$(run_on_node run_step --max-pids=5 echo ran)" 'ran.*the step runs without --max-pids'
		return
	fi
	run -0 run_on_node run_script 'read_memory_limits pids.max; srun --max-pids=9 bash -c "read_memory_limits pids.max"' --max-pids=20
	assert_lines "$output" 'max 20' 'max 9' COMPLETED
	run ! run_on_node run_step --max-pids=3 sh -c 'sleep 1 & sleep 1 & sleep 1 & wait'
	assert_matches "$output" 'Cannot fork'
	assert_equal "$(run_on_node run_step bash -c 'read_memory_limits pids.max')" 'max max'
}

# list_device_memory_limits SETTING...: runs a job with three shards and a step with one. Prints the
# level, the region and the MiB of each limit that was set.
list_device_memory_limits() {
	run_on_node use_cluster dmem cgroup:ConstrainDeviceMemory=yes "$@"
	run_on_node rm -f /run/dmem.log
	assert_equal "$(run_on_node run_script 'srun --gres=shard:1 true' --gres=shard:3)" COMPLETED
	run_on_node cat /run/dmem.log | awk 'NF { print $1 ~ /step_/ ? "step" : "job", $2, $3 / 1048576 }' | sort -u
}

# bats test_tags=long
@test "ConstrainDeviceMemory limits a job and a step to their shards, as task/cgroup does" {
	require_slurm 26.11 ConstrainDeviceMemory
	is_cgroup_v2 || skip "cgroup v1 has no dmem controller"
	assert_lines "$(list_device_memory_limits)" 'job region1 1536' 'step region1 512'
	assert_lines "$(list_device_memory_limits "$STOCK_PLUGINS")" 'job region1 1536' 'step region1 512'
}
