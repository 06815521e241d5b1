#!/usr/bin/env bats
# The memory filter without a fairway.conf.
# bats file_tags=smoke

load ../support/shared_cluster
load ../support/memory

start_shared_cluster() {
	start_memory_cluster
}

@test "a job with no request gets memory in proportion to its CPUs, within any maximum, with no message" {
	assert_job_allocation "1 2000 main"
	assert_job_allocation "4 8000 main" -c4
	assert_job_allocation "1 4000 big" -p big
	assert_job_allocation "1 2000 mixed" -p mixed -w big1
	assert_job_allocation "1 2000 big" -p main,big -w big1
	assert_job_allocation "1 16000 gpu" -p gpu --gpus=1
	assert_job_allocation "1 2000 gpucpu" -p gpucpu --gpus=1
	assert_job_allocation "1 2000 pernode" -p pernode
	assert_job_allocation "8 8000 pernode" -p pernode -n8
	assert_job_allocation "8 16000 main" --exclusive
	assert_job_allocation "8 8000 pernode" -p pernode --exclusive
	assert_job_allocation "8 16000 gpucpu" -p gpucpu --exclusive
	assert_equal "$(run_as alice srun -c2 squeue --noheader --format=%m)" 2000M
}

@test "two jobs with no request share a node, also one with GPUs" {
	for options in "-w n1" "-w n1" "-p gpu --gpus=1" "-p gpu --gpus=1"; do
		# shellcheck disable=SC2086 # several options
		assert_job_accepted $options
		wait_until has_started "$JOB"
	done
}

@test "Slurm's own defaults apply, unless they exceed MaxMemPerNode" {
	add_partition highdefault Nodes='n[1-4]' DefMemPerCPU=4000
	restart_with_config DefMemPerCPU=1500 DefMemPerGPU=3000
	assert_job_allocation "1 1500 main"
	assert_job_allocation "1 3000 gpu" -p gpu --gpus=1
	assert_job_notice 'gets 1000M per CPU, since the configured default would exceed' -p pernode -n8
	assert_allocation "8 8000 pernode"
	assert_job_rejected "default is 4000M per CPU*Use --mem-per-cpu=2000M or less" -p highdefault -c8
	assert_job_rejected 'Use --exclusive' --mem=0
}

@test "a zero request needs whole nodes" {
	add_partition whole Nodes='n[1-4]' OverSubscribe=EXCLUSIVE
	restart_with_config
	assert_job_rejected "takes all of a node's memory*Use --exclusive for whole nodes, or --mem=16000M or less" --mem=0
	assert_job_rejected 'Use --exclusive' --mem-per-cpu=0
	assert_job_rejected 'Use --exclusive' -p gpu --gpus=1 --mem-per-gpu=0
	assert_job_rejected 'Use --exclusive' -p percpu --mem=0
	assert_job_rejected 'Use --exclusive' --mem=0 --exclusive=user
	assert_job_rejected 'Use --mem=8000M or less' -p pernode --mem=0
	assert_job_rejected 'MaxMemPerNode in partition pernode is 8000M' -p pernode --mem=0 --exclusive
	assert_job_allocation "24 80000 mixed" -p mixed -w n1,big1 -N2 --mem=0 --exclusive
	assert_job_allocation "8 16000 main" -c8 --mem=0
	assert_job_allocation "8 16000 whole" -p whole --mem=0
	assert_job_allocation "8 16000 whole" -p whole
}

@test "where memory is not a consumable resource, a job with no request or with 0 is unchanged" {
	restart_with_config SelectTypeParameters=CR_Core
	assert_job_runs --mem=0
	assert_job_accepted --hold
	assert_equal "$(get_job_field "$JOB" %m)" 0
	assert_job_rejected 'Use --mem=16000M' --mem=16G
}

@test "a request below 20M without a unit is rejected, also with default_gbytes, which Slurm no longer reads" {
	restart_with_config SchedulerParameters=batch_sched_delay=0,sched_interval=1,default_gbytes
	assert_job_rejected '4M per node*did you mean 4G?' --mem=4
	assert_job_rejected 'which is 8M per node*did you mean 2G?' --mem-per-cpu=2 -c4
	assert_job_rejected 'did you mean 8G?' -p gpu --gpus=1 --mem-per-gpu=8
	assert_job_rejected 'Use --mem=20M or more' --mem=19
	assert_job_allocation "1 20 main" --mem=20
	assert_job_allocation "4 20 main" --mem-per-cpu=5 -c4
}

@test "a request that fits no node is rejected with an amount and partitions that fit, for any EnforcePartLimits" {
	local enforcement
	for enforcement in NO ALL; do
		[[ $enforcement == NO ]] || restart_with_config EnforcePartLimits=ALL
		assert_job_rejected '16G (16384M) per node*the largest has 16000M. Use --mem=16000M or less' --mem=16G
		assert_job_rejected 'Use --mem=16000M or less.' --mem=100G
		assert_job_rejected 'or --partition=big,mixed.' --mem=32G
		assert_job_rejected 'Use --mem-per-cpu=2000M or less, or --partition=big,mixed' -N1 -n8 --mem-per-cpu=4G
		assert_job_rejected 'Use --mem-per-gpu=16000M or less' -p gpu --gpus=2 --mem-per-gpu=20G
		assert_job_rejected 'has 1 node with 32768M of memory; this job needs 2. Use --mem=16000M' -p mixed -N2 --mem=32G
		assert_job_rejected 'Use --mem=16000M or less.' -p mixed -C intel --mem=32G
		assert_job_rejected 'Use --mem-per-cpu=2000M or less' --exclusive --mem-per-cpu=4G
		assert_job_rejected 'Partition gpu*Use --mem=32000M or less' -p main,gpu --mem=50G
		assert_job_rejected 'Use --mem=16000M or less' -p pernode,main --mem=20G
		assert_job_rejected 'Use --mem=16000M or less' --array=1-50 --mem=100G
		capture_output run_as alice srun --mem=100G true
		assert_stderr_matches 'Use --mem=16000M or less'
		capture_output run_as alice salloc --mem=100G true
		assert_stderr_matches 'Use --mem=16000M or less'
	done
}

@test "a request that fits is accepted with no message" {
	assert_job_allocation "1 16000 main" --mem=16000
	assert_job_allocation "1 16384 gpu" -p gpu --gpus=2 --mem-per-gpu=8G
	assert_job_allocation "1 32768 mixed" -p mixed --mem=32G
	assert_job_allocation "8 32768 main" -n8 --mem-per-cpu=4G
	assert_job_allocation "1 32768 big" -p main,big --mem=32G
	assert_job_allocation "1 12000 main" -p pernode,main --mem=12000
	assert_job_allocation "1 8000 big" -p percpu,big -w big1 --mem-per-cpu=8000
	assert_job_allocation "1 1024 pernode" -p pernode --mem=1G --begin=now+1
	assert_job_allocation "1 100 main" --array=1 --mem=100
	capture_output submit_job alice -C amd --mem=1G
	[[ $STDERR != *"This job"* ]]
}

@test "MaxMemPerNode applies to requests per node, CPU and GPU" {
	assert_job_rejected '12000M per node; MaxMemPerNode in partition pernode is 8000M. Use --mem=8000M or less, or --partition=*main' \
		-p pernode --mem=12000
	assert_job_rejected 'Use --mem=8000M or less' -p pernode --array=1-50 --mem=12000
	assert_job_rejected 'can come to 30000M per node*Use --mem=8000M or less' -p gpucap --gpus=2 --mem-per-gpu=15000
	assert_job_rejected 'can come to 15200M per node*Use --mem-per-cpu=1000M or less' -p pernode --exclusive --mem-per-cpu=1900
	assert_job_rejected 'Use --mem-per-cpu=1000M or less, or --ntasks-per-node=4' -p pernode -n8 --mem-per-cpu=1900
	assert_job_allocation "8 15200 pernode" -p pernode -n8 --ntasks-per-node=4 --mem-per-cpu=1900
	assert_job_notice 'at most 4 tasks per node' -p pernode -N2 -n8 --mem-per-cpu=1900
	wait_until has_started "$JOB"
	[[ $(scontrol --details show job "$JOB") == *"Nodes=n[1-2] CPU_IDs=0-3 Mem=7600"* ]]
	cancel_all_jobs
	assert_job_notice 'It will use only main.' -p pernode,main -n8 --mem-per-cpu=1900
	assert_allocation "8 15200 main"
	restart_with_config EnforcePartLimits=ALL
	assert_job_notice 'It will use only main.' -p pernode,main --mem=12000
	assert_allocation "1 12000 main"
}

@test "memory per GPU is rejected where Slurm would miscount it against the partition's maximum" {
	restart_with_config JobSubmitPlugins=
	job=$(submit_job alice -p gpucap --gpus=1 --mem-per-gpu=1000)
	wait_until assert_output_equals MaxMemPerLimit get_job_field "$job" %r
	run -1 submit_job alice -p gpucpu --gpus=1 --mem-per-gpu=1000
	restart_with_config JobSubmitPlugins=memory_fairway
	assert_job_rejected "treats memory per GPU as a whole node's*Use --mem=8000M or less" -p gpucap --gpus=1 --mem-per-gpu=1000
	assert_job_rejected 'Use --mem=16000M or less, or --partition=gpu' -p gpucpu --gpus=1 --mem-per-gpu=30000
}

@test "a notice gives the CPU count that results from MaxMemPerCPU, and --parsable prints only the job id" {
	assert_job_notice 'gets 4 CPUs, not 1, since MaxMemPerCPU in partition percpu is 2000M' -p percpu --mem-per-cpu=8000
	assert_allocation "4 8000 percpu"
	assert_job_notice 'gets 8 CPUs, not 4' -p percpu -n4 --mem-per-cpu=2001
	assert_allocation "8 8008 percpu"
	assert_job_notice 'gets 6 CPUs, not 1' -p percpu --mem=12000
	assert_allocation "6 12000 percpu"
	# From 24.11, Slurm gives each task the same CPU count.
	cpus=$(slurm_is_at_least 24.11 && echo 12 || echo 10)
	assert_job_notice "gets *$cpus CPUs, not 4" -p percpu -N2 --ntasks-per-node=2 --mem=10000
	assert_allocation "$cpus 20000 percpu"
	cpus=$(slurm_is_at_least 24.11 && echo 8 || echo 6)
	assert_job_notice "gets *$cpus CPUs, not 4" -p percpu -n4 --mem=12000
	assert_allocation "$cpus 12000 percpu"
	assert_job_allocation "4 6000 percpu" -p percpu -n4 --mem=6000
	assert_job_rejected 'gives it 10 CPUs*the largest has 8. Use --mem-per-cpu=2000M or less' -p percpu -c5 --mem-per-cpu=2G
}

@test "each component of a heterogeneous job is validated, and needs nodes of its own" {
	write_script job 'sleep 600'
	assert_script_rejected '1: This job asks for 100G*Use --mem=16000M' sbatch --mem=1G : --mem=100G job
	assert_script_rejected 'These need 2 with 40G, and their partitions have 1' sbatch -p big --mem=40G : -p big --mem=40G job
	assert_script_rejected 'These need 2 with 20G' sbatch -p big --mem=20G : -p big --mem=20G job
	assert_script_rejected 'These need 2 with 20G' sbatch -p big --mem=20G : -p mixed --mem=40G job
	submit_script sbatch -p big --mem=40G : -p main --mem=10G job
	assert_equal "$STDERR" ""
	wait_until has_started "$JOB"
	cancel_all_jobs
	submit_script sbatch -p big : -p main job
	wait_until has_started "$JOB"
	assert_equal "$(squeue --noheader --format=%m | sort | xargs)" "2000M 4000M"
}

@test "PrivateData omits the nodes' sizes and other partitions from a rejection" {
	restart_with_config PrivateData=nodes,partitions
	assert_job_rejected 'Partition main cannot hold it. Use less.' --mem=32G
	assert_job_rejected 'more than partition pernode allows. Use less.' -p pernode --mem=12000
	assert_job_rejected 'Use --exclusive for whole nodes, or --mem with a size.' --mem=0
	SUBMITTER=root assert_job_rejected 'the largest has 16000M' --mem=32G
}

@test "a closed partition's jobs are validated for its alternate, and a reservation's for its own" {
	add_partition old Nodes='n[1-4]' State=INACTIVE Alternate=big
	restart_with_config JobSubmitPlugins=memory_fairway,reservation_fairway
	assert_job_allocation "1 32768 big" -p old --mem=32G
	assert_job_allocation "1 4000 big" -p old
	scontrol create Reservation=r Partition=big Nodes=big1 Users=alice StartTime=now Duration=60
	assert_job_allocation "1 32768 big" --reservation=r --mem=32G
}
