#!/usr/bin/env bats
# Ranks are local to their GPUs under the options that MPI jobs use. GPUs 0 to 3 are on the NUMA
# nodes 3 1 0 2, and NUMA node N has the CPUs 2N and 2N+1 and their siblings 8 higher.

load support/node

# run_steps_in_job FIELD... <OPTIONS
run_steps_in_job() {
	cat >"$MACHINE/share/options"
	run_on_node run_step_lines /mnt/options "$@"
}

# sort_by_gpu: turns each line of "RANK GPUS CPUS|..." into the CPUs of GPU 0, 1, 2 and 3.
sort_by_gpu() {
	local line
	while read -r line; do
		tr '|' '\n' <<<"$line" | cut -d' ' -f2- | sort | cut -d' ' -f2 | xargs
	done
}

# assert_prediction <OPTIONS: fairway bind gives the CPUs that srun does.
assert_prediction() {
	local actual
	actual=$(run_steps_in_job cpus)
	assert_count "$actual" '^0 [0-9]' "$(wc -l <"$MACHINE/share/options")"
	assert_equal "$(run_on_node predict_step_lines /mnt/options)" "$actual"
}

LOCAL_NODES='6-7,14-15 2-3,10-11 0-1,8-9 4-5,12-13'

@test "a unit or an order keeps each rank local, with the CPUs that the option gives" {
	run_on_node use_cluster
	run -0 run_steps_in_job gpus cpus < <(printf -- '-n4 --gpus-per-task=1 %s\n' \
		'-c4 --cpu-bind='{cores,threads} '-c4 -mblock:'{block,fcyclic} '-c4 --mem-bind=local' \
		--cpu-bind={ldoms,cores,threads} '-c2 --hint=nomultithread' '-c2 --threads-per-core=1')
	assert_lines "$(sort_by_gpu <<<"$output")" "$LOCAL_NODES"{,,,,,} '6,14 2,10 0,8 4,12' '6 2 0 4' \
		'6-7 2-3 0-1 4-5'{,}
}

# bats test_tags=long
@test "the order decides each rank's socket" {
	run_on_node use_cluster
	require_slurm 23.11 "selecting GPUs by a task's CPUs"
	run -0 run_steps_in_job nodes < <(printf -- '-n4 -c4 --gpus-per-task=1 -mblock:%s\n' block cyclic)
	assert_lines "$output" '0 1|1 0|2 3|3 2' '0 1|1 3|2 0|3 2'
}

@test "where each rank sees all GPUs, rank i is local to GPU i" {
	run_on_node use_cluster
	run -0 run_steps_in_job nodes gpus < <(printf -- '-n4 %s\n' --gres=gpu:4 --gpus-per-node=4 \
		'-c2 --hint=nomultithread' '-c4 --gpus-per-task=1 --gpu-bind=none')
	assert_lines "$output" '0 3 0,1,2,3|1 1 0,1,2,3|2 0 0,1,2,3|3 2 0,1,2,3'{,,,}
}

# bats test_tags=long
@test "maps, masks and ranks are not moved" {
	run_on_node use_cluster
	run -0 run_steps_in_job cpus < <(printf -- '-n4 --gpus-per-task=1 %s\n' --cpu-bind=map_cpu:0,1,2,3 \
		--cpu-bind=mask_cpu:0x3,0xC --cpu-bind=rank_ldom '--cpu-bind=threads --mem-bind=rank')
	assert_lines "$output" '0 0|1 1|2 2|3 3' '0 0-1|1 2-3|2 0-1|3 2-3' \
		'0 0-1,8-9|1 2-3,10-11|2 4-5,12-13|3 6-7,14-15' '0 0|1 4|2 8|3 12'
}

@test "under CR_ONE_TASK_PER_CORE each rank is local, and fairway bind follows the site's files" {
	run_on_node use_cluster SelectTypeParameters=CR_Core_Memory,CR_ONE_TASK_PER_CORE call:write_irregular_gres
	run -0 run_steps_in_job gpus cpus < <(printf -- '-n4 --gpus-per-task=1 %s\n' '' -c4)
	assert_lines "$(sort_by_gpu <<<"$output")" "$LOCAL_NODES"{,}
	assert_prediction < <(printf -- '--whole %s\n' '-n4 --gpus-per-task=1' '-n4 --gres=gpu:4' '-n3 --gres=none' \
		'-n8 --gpus=4 --gpu-bind=single:2')
}

# bats test_tags=long
@test "fairway bind follows CpuBind, specialized cores, a CPU for each core and a GPU without Cores" {
	run_on_node use_cluster partition:CpuBind=core node:CoreSpecCount=1
	assert_prediction < <(printf -- '--whole %s\n' '-n4 --gpus-per-task=1' '-n3 --gres=none' '-n3 --gres=none --cpu-bind=threads')
	run_on_node use_cluster node:CPUs=8 call:remove_gres_cores
	assert_prediction < <(printf -- '--whole %s\n' '-n4 --gpus-per-task=1' '-n4 --gpus=4 --cpu-bind=threads' &&
		echo -n4 -c2 --gres=none)
}

@test "fairway check prints the lines that make a shared node's jobs local, and they work" {
	run_on_node use_cluster
	run ! run_on_node fairway check
	assert_matches "$output" 'warning: a job or step that has only a part of n1 can get cores outside the NUMA.*GPUs 0-3'
	assert_matches "$output" $'\n +NodeName=n1 Sockets=4 CoresPerSocket=2 ThreadsPerCore=2'
	assert_matches "$output" $'\n +NodeName=n1 Name=gpu File=/dev/nvidia0 Flags=nvidia_gpu_env Cores=6-7\n'
	assert_count "$(run_on_node run_step -n4 -c2 --gpus-per-task=1 --cpu-bind=verbose true)" remote 2
	run_on_node use_cluster call:apply_check_lines
	assert_matches "$(run_on_node fairway check)" '0 errors, 0 warnings'
	for options in '-c4 --gpus=1' '-n4 -c2 --gpus-per-task=1' '-n2 -c2 --gres=gpu:2'; do
		# shellcheck disable=SC2086 # several options
		run -0 run_on_node run_step $options --cpu-bind=verbose true
		assert_matches "$output" 'NUMA node [0-3], GPU'
		assert_count "$output" 'remote|NUMA nodes' 0
	done
	assert_equal "$(run_steps_in_job gpus cpus <<<'-n4 -c2 --gpus-per-task=1' | sort_by_gpu)" '6,14 2,10 0,8 4,12'
	assert_prediction <<<'--whole -n4 --gpus-per-task=1 --cpu-bind=sockets'
}
