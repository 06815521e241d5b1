#!/usr/bin/env bats
# Faults on the node. Each test also fails if it leaks a cgroup.

load support/node

setup() {
	run_on_node rm -f /run/failing-path
	run_on_node use_cluster JobSubmitPlugins=memory_fairway faults
}

# assert_cancellations DELAY...: cancels a job that many seconds after its start, and then runs a step.
assert_cancellations() {
	local delay
	for delay; do
		assert_equal "$(run_on_node cancel_job_after "$delay" 'srun -n4 sleep 60' -n4 --gpus-per-task=1 --mem-soft=90%)" CANCELLED
	done
	assert_equal "$(run_on_node run_step echo usable)" usable
}

@test "a task that exits before it is attached to its cgroup fails alone, and does not drain the node" {
	run -0 run_on_node eval 'KILL_FIRST_TASK=1 run_script true --mem=200 --mem-soft=100'
	assert_matches "$output" 'FAILED$'
	assert_count "$output" 'cgroup|soft limit' 0
	run ! run_on_node run_step -n2 --export=ALL,KILL_FIRST_TASK=1 --mem=200 --mem-soft-per-task=50 allocate_memory -a 80
	assert_matches "$output" 'rank 1: done.*rank 1: signal 10'
	run_on_node wait_until is_node_idle
}

@test "a job runs if its soft limit monitor cannot start" {
	run_on_node ln -s fairway_job_locks /run/failing-path
	run -0 run_on_node run_script 'allocate_memory 195' --mem=200 --mem-soft=100
	assert_matches "$output" $'cannot monitor the soft limit, so the step runs without it: Input/output error\nrank 0: done\nCOMPLETED$'
}

@test "a job runs if its out-of-memory monitor cannot start, and a kill is still reported" {
	if is_cgroup_v2; then
		require_slurm 24.11 "an out-of-memory monitor that can fail on cgroup v2"
		run_on_node ln -s memory.oom.group /run/failing-path
		options=(--oom-kill-step=1)
	else
		run_on_node ln -s memory.oom_control /run/failing-path
	fi
	run -0 run_on_node run_script 'allocate_memory 300' --mem=200 "${options[@]}"
	assert_matches "$output" 'ran out of memory.*OUT_OF_MEMORY$'
	run_on_node grep -q 'cannot start the out-of-memory monitor' "$CLUSTER/steps.log"
}

@test "a monitor that cannot read its cgroup logs that once, and retries" {
	job=$(run_on_node submit_script 'until [[ -e /dev/shm/go ]]; do sleep 0.5; done; allocate_memory -a 150' --mem=200 --mem-soft=100)
	run_on_node wait_until find_monitor_thread
	run_on_node sleep 1
	run_on_node exhaust_descriptors 3
	run_on_node touch /dev/shm/go
	run -0 run_on_node wait_for_script "$job"
	assert_count "$output" 'error' 1
	assert_matches "$output" 'cannot check the soft limit .* will retry: Too many open files.*rank 0: signal 10.*COMPLETED$'
}

# bats test_tags=long
@test "a soft limit is signalled after slurmd restarts during its step" {
	job=$(run_on_node submit_script 'srun --mem-soft-per-task=150 bash -c "
		touch /tmp/started; until [[ -e /tmp/go ]]; do sleep 0.5; done; exec allocate_memory -a 200"' --mem=400 --mem-soft=90%)
	run_on_node wait_until test -e /tmp/started
	run_on_node restart_slurmd
	run_on_node wait_until scontrol show slurmd
	run_on_node touch /tmp/go
	run -0 run_on_node wait_for_script "$job"
	assert_count "$output" '^rank 0: signal 10' 1
	assert_matches "$output" 'COMPLETED$'
}

# bats test_tags=long
@test "a job that is cancelled during its launch leaves the node usable" {
	assert_cancellations 0.5
}

# bats test_tags=long
@test "a job that is cancelled at any moment of its launch leaves the node usable" {
	assert_cancellations 0 0.2 0.9 1.4
}

# bats test_tags=long
@test "consecutive steps leak no cgroup, thread or descriptor" {
	count=${FAIRWAY_STEPS:-12}
	assert_equal "$(run_on_node run_consecutive_steps 3 --mem-soft=90%)" 3
	run_on_node clear_node
	read -r threads descriptors < <(run_on_node count_slurmd_resources)
	assert_equal "$(run_on_node run_consecutive_steps "$count" --mem-soft=90% --gpus-per-task=1 -n1)" "$count"
	run_on_node clear_node
	read -r later_threads later_descriptors < <(run_on_node count_slurmd_resources)
	assert_that "$later_threads <= $threads + 2 && $later_descriptors <= $descriptors + 2"
}

# bats test_tags=long
@test "a running job whose memory is reduced gets the lower limits, hard and soft" {
	require_slurm 26.05 "shrinking a running job's memory"
	run_on_node use_cluster JobSubmitPlugins=memory_fairway PrologFlags=contain
	job=$(run_on_node submit_script 'touch /tmp/ready; until [[ -e /tmp/shrunk ]]; do sleep 0.5; done
		read_memory_limits memory.max; exec allocate_memory -a 80' --mem=400 --mem-soft=50%)
	run_on_node wait_until test -e /tmp/ready
	run_on_node scontrol update job "$job" MinMemoryNode=100
	sleep 3
	run_on_node touch /tmp/shrunk
	run -0 run_on_node wait_for_script "$job"
	assert_equal "${lines[0]}" "$((100 << 20)) $((100 << 20))"
	assert_matches "$output" 'soft limit is 50M and its hard limit 100M.*COMPLETED$'
}

# bats test_tags=long
@test "a task that was signalled gets no second signal when its job's memory is reduced" {
	require_slurm 26.05 "shrinking a running job's memory"
	run_on_node use_cluster JobSubmitPlugins=memory_fairway PrologFlags=contain
	job=$(run_on_node submit_script 'exec allocate_memory -w8 80' -n1 --mem=400 --mem-soft-per-task=50)
	run_on_node wait_until grep 'Sent signal' "/tmp/$job.out"
	run_on_node scontrol update job "$job" MinMemoryNode=200
	run -0 run_on_node wait_for_script "$job"
	assert_count "$output" 'Sent signal' 1
}
