#!/usr/bin/env bats
# The memory rules on scontrol update job, and the validation of soft limits at submission.
# bats file_tags=smoke

load ../support/shared_cluster
load ../support/memory

start_shared_cluster() {
	start_memory_cluster
}

@test "an update follows the rules of a submission, and a rejected one changes nothing" {
	assert_job_accepted --hold --mem=1G
	assert_update_rejected "takes all of a node's memory" "$JOB" MinMemoryNode=0
	assert_update_rejected 'did you mean 4G?' "$JOB" MinMemoryNode=4
	assert_update_rejected 'Use MinMemoryNode=16000 or less' "$JOB" MinMemoryNode=100000
	assert_update_rejected 'Use MinMemoryCPU=16000 or less, or Partition=big' "$JOB" MinMemoryCPU=40000
	assert_update_accepted "$JOB" MinMemoryNode=40000 Partition=big
	assert_update_rejected 'Use MinMemoryNode=16000 or less' "$JOB" Partition=main
	run_as alice scontrol release "$JOB"
	assert_allocation "1 40000 big"

	assert_job_accepted --hold -p pernode --mem=1G
	assert_update_rejected 'MaxMemPerNode in partition pernode is 8000M' "$JOB" MinMemoryNode=12000
	run_as alice scontrol release "$JOB"
	assert_allocation "1 1024 pernode"

	assert_job_accepted --hold -p pernode --mem-per-cpu=2000
	assert_update_rejected 'can come to 16000M per node' "$JOB" NumTasks=8
	assert_job_accepted --hold -p gpu --gpus=2 --mem-per-gpu=1G
	gpu=$(slurm_is_at_least 23.11 && echo gres/gpu || echo gres:gpu)
	assert_update_rejected "Use MemPerTres=$gpu:16000 or less" "$JOB" MemPerTres="$gpu:20000"
	assert_job_accepted --hold --array=1-3 --mem=1G
	assert_update_rejected 'Use MinMemoryNode=16000' "$JOB" MinMemoryNode=100000
}

@test "more GPUs for each socket cannot raise a job's memory above MaxMemPerNode" {
	load_fairway_conf 'Partition=gpu MaxMemPerNode=8G'
	assert_job_accepted --hold -p gpu --sockets-per-node=1 --gpus-per-socket=1 --mem-per-gpu=5G
	assert_update_rejected 8G "$JOB" TresPerSocket="$(slurm_is_at_least 23.11 && echo gres/gpu || echo gres:gpu):2"
}

@test "an update that makes Slurm add CPUs gets a notice" {
	assert_job_accepted --hold -p percpu --mem=1G
	assert_update_accepted "$JOB" MinMemoryCPU=8000
	assert_stderr_matches 'gets 4 CPUs, not 1'
	run_as alice scontrol release "$JOB"
	assert_allocation "4 8000 percpu"
}

@test "an update of the partition recomputes a default, but not a request" {
	assert_job_accepted --hold -p big -c8
	assert_update_accepted "$JOB" Partition=main
	assert_update_accepted "$JOB" Partition=pernode
	run_as alice scontrol release "$JOB"
	assert_allocation "8 8000 pernode"

	assert_job_accepted --hold -p big --array=1-2
	assert_update_accepted "${JOB}_2" MinMemoryCPU=3000
	assert_update_accepted "$JOB" Partition=main
	assert_equal "$(squeue --noheader --array --format=%K=%m | sort | xargs)" "1=2000M 2=3000M"
	cancel_all_jobs

	assert_job_accepted --hold -p big --mem-per-cpu=4000
	assert_update_accepted "$JOB" Partition=main
	assert_equal "$(get_job_field "$JOB" %m)" 4000M
}

@test "a job submitted without the filter can still be updated, and a running one is left to Slurm" {
	restart_with_config JobSubmitPlugins=
	job=$(submit_job alice --hold --mem=0)
	restart_with_config JobSubmitPlugins=memory_fairway
	assert_update_accepted "$job" TimeLimit=5 NumTasks=2
	job=$(start_job alice --mem=1G)
	assert_update_rejected "$(slurm_is_at_least 26.05 && echo 'requires extern step' || echo 'no longer pending')" \
		"$job" MinMemoryNode=4000
}

@test "a soft limit must be below the hard one" {
	assert_job_allocation "1 4096 main" --mem=4G --mem-soft=4095
	assert_job_allocation "1 4096 main" --mem=4G --mem-soft=99% --mem-soft-signal=term
	assert_job_allocation "4 4096 main" -n4 --mem-per-cpu=1G --mem-soft=3.5g --mem-soft-per-task=900M
	assert_job_rejected 'soft limit of 4G per node is not below the hard limit of 4G' --mem=4G --mem-soft=4G
	assert_job_rejected 'not below the hard limit of 2000M' --mem-soft=3G
	assert_job_rejected 'not below the hard limit of 16000M' --exclusive --mem-soft=16G
	assert_job_rejected 'Lower --mem-soft-per-task' -n4 --mem-per-cpu=1G --mem-soft-per-task=1G
	for command in srun salloc; do
		capture_output run_as alice $command --mem=1G --mem-soft=2G true
		((EXIT_STATUS))
		assert_stderr_matches 'not below the hard limit of 1G'
		run_as alice $command --mem=1G --mem-soft=50% true
	done
	capture_output run_as alice salloc --mem=1G srun --mem-soft=2G echo started
	((EXIT_STATUS))
	assert_equal "$STDOUT" ""
	assert_stderr_matches "not below the job's hard limit of 1G"

	assert_job_accepted --hold --mem=4G --mem-soft=3G
	assert_update_rejected 'soft limit of 3G per node is not below' "$JOB" MinMemoryNode=2000
}

@test "an invalid soft limit is rejected with the valid forms, as an option or a variable" {
	assert_job_rejected '--mem-soft is "100%"; it must be none, a size such as 3G, or a whole percentage' --mem-soft=100%
	assert_job_rejected '--mem-soft is "0"' --mem-soft=0
	assert_job_rejected '--mem-soft is "lots"' --mem-soft=lots
	assert_job_rejected '--mem-soft-per-task is "50%"' --mem-soft-per-task=50%
	assert_job_rejected '--mem-soft-signal is "NOPE"; it must be a signal' --mem-soft-signal=NOPE
	[[ $(sbatch --help) == *--mem-soft=SIZE* ]]
	rm "$CLUSTER/plugstack.conf"
	SLURM_SPANK__SLURM_SPANK_OPTION_fairway_mem_soft=-1 assert_job_rejected '--mem-soft is "-1"'
}

@test "the comment and the environment are unchanged, and a nested job gets no soft limit" {
	load_fairway_conf 'Partition=DEFAULT DefMemSoft=90%'
	write_script outer 'sbatch --mem=100 --output=inner.out --wrap="env | grep -c mem_soft=3G"' 'env | sort >outer.env'
	submit_script env MINE=1 sbatch --comment='my comment' --mem=4G --mem-soft=3G outer
	assert_file_content inner.out 0
	grep -qx MINE=1 outer.env
	grep -qx SLURM_MEM_PER_NODE=4096 outer.env
	assert_job_accepted --hold --comment='my comment'
	assert_equal "$(get_job_field "$JOB" %k)" "my comment"
}
