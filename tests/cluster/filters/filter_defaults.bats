#!/usr/bin/env bats
# With no fairway.conf, the filters break no job that runs without them, on any kind of node or partition.
# bats file_tags=smoke

load ../support/cluster
load ../support/mixed_cluster

@test "the proportional default applies only if no other does, and follows the job's allocation" {
	configure_mixed_cluster
	add_partition pernode Nodes=b1 DefMemPerNode=70000 PriorityTier=5
	add_partition percpu Nodes=b1 DefMemPerCPU=4500 PriorityTier=5
	add_partition pergpu Nodes=a1 DefMemPerGPU=15000 PriorityTier=5
	add_partition whole Nodes=b1 OverSubscribe=EXCLUSIVE PriorityTier=5
	add_partition cpugpu Nodes=g1 DefCpuPerGPU=4 MaxMemPerNode=20000
	start_controller
	assert_job_allocation "1 70000 pernode" -p pernode,main
	assert_job_allocation "2 9000 percpu" -p percpu,main -c2
	assert_job_allocation "1 30000 pergpu" -p pergpu,big --gpus=2
	assert_job_allocation "32 128000 whole" -p whole,main
	assert_job_allocation "1 2000 big" -p main,big -w b1

	assert_job_allocation "1 100000 accel" -p accel --gres=gpu:3
	assert_job_allocation "1 33333 accel" -p accel --gres=gpu:1
	assert_job_allocation "10 50000 accel" -p accel --gres=gpu:1 -c10
	assert_job_allocation "1 66666 accel" -p accel --gres=gpu:x:1,gpu:y:1
	assert_job_allocation "4 32000 gpu" -p gpu -n4 --ntasks-per-gpu=2
	assert_job_allocation "8 20000 cpugpu" -p cpugpu --gpus=2
	assert_job_rejected 'no node with 135000M*--mem-per-gpu=33333M or less' -p accel --gres=gpu:x:1,gpu:y:2 --mem-per-gpu=45000

	for option in --hint=nomultithread --threads-per-core=1 --ntasks-per-core=1; do
		assert_job_allocation "8 16000 ht" -p ht -n4 $option
	done

	set_config DefMemPerGPU=9000
	reset_controller
	assert_job_allocation "1 18000 accel" -p accel,big --gres=gpu:2
	assert_job_allocation "1 18000 accel" -p big,accel --gres=gpu:2
}

@test "a default violates no rule, and a rule applies to the job's allocation" {
	configure_mixed_cluster
	add_partition sockets Nodes=h1 SelectTypeParameters=CR_Socket_Memory
	add_partition fixed Nodes=g1
	add_partition pernode Nodes=b1 DefMemPerNode=70000 PriorityTier=5
	reset_with_rules 'Partition=fixed MinMemPerGPU=10000 MaxMemPerGPU=10000' 'Partition=gpu MaxMemPerNode=20000' \
		'Partition=sockets MaxMemPerNode=8000' 'Partition=big DefMemPerCPU=1000'
	assert_job_allocation "3 10000 fixed" -p fixed --gres=gpu:1 -c3
	assert_job_allocation "1 40000 fixed" -p fixed --gres=gpu:4
	assert_job_allocation "1 20000 gpu" -p gpu --gres=gpu:4
	assert_job_rejected 'can come to 40000M per node' -p gpu -n8 --ntasks-per-gpu=2 --mem-per-gpu=10000
	assert_job_allocation "8 8000 sockets" -p sockets -n1
	assert_job_allocation "1 70000 pernode" -p pernode,big
}

@test "nodes without RealMemory and nodes that scontrol creates can be used" {
	configure_mixed_cluster
	add_cloud_nodes x1 CPUs=4
	sed -i 's/^PartitionName=main Nodes=n\[1-4\]/&,x1/' "$SLURM_CONF"
	start_controller
	assert_job_allocation "1 2000 main"
	assert_job_allocation "1 1 main" -w x1
	assert_job_allocation "5 64001 main" -N5
	assert_job_allocation "1 4000 big" -p big
	scontrol create NodeName=d1 CPUs=64 RealMemory=64000 Features=large State=CLOUD
	assert_job_allocation "20 20000 big" -p big -w d1 -N1 -n20
}

@test "--mem=0 is accepted where the job takes a whole node in effect, or memory is not a consumable resource" {
	configure_mixed_cluster AllowSpecResourcesUsage=YES
	add_cloud_nodes s1 CPUs=10 RealMemory=30000 MemSpecLimit=5000
	add_cloud_nodes x1 CPUs=6
	add_partition mixed Nodes=n1,b1
	add_partition limited 'Nodes=n[1-4]' MaxCPUsPerNode=4
	add_partition uncounted Nodes=h1 SelectTypeParameters=CR_Core
	add_partition system Nodes=s1
	add_partition bare Nodes=x1
	start_controller
	assert_job_runs --mem=0 -p ht -N1 -n8 --hint=nomultithread
	assert_job_runs --mem=0 -p ht -N1 -n8 --ntasks-per-core=1
	assert_job_runs --mem=0 -p gpu --gres=gpu:4
	assert_job_runs --mem=0 --core-spec=1
	assert_job_runs --mem=0 -p mixed -w n1 -c8
	assert_job_rejected 'Use --exclusive' --mem=0 -p mixed -w b1 -c8
	assert_job_runs --mem=0 -p limited -c4
	assert_job_rejected 'unusable. Use --mem=16000M or less.' --mem=0 -p limited -c2
	assert_job_runs --mem=0 -p uncounted

	assert_job_rejected 'the largest has 25000M' -p system --mem=28000
	set_config SelectTypeParameters=CR_Core
	reset_controller
	assert_job_runs -p system --mem=28000
	assert_job_runs -p bare --mem=1
}

# run_on_terminal COMMAND: as alice. Sets STDERR to all its output.
run_on_terminal() {
	STDERR=$(run_as alice /usr/bin/script --quiet --return --command "$1" /dev/null </dev/null | tr -d '\r')
}

@test "the default is reported on a terminal, and no notice goes into a merged stdout" {
	configure_mixed_cluster
	add_partition capped Nodes=b1 MaxMemPerCPU=5000
	add_partition htcapped Nodes=h1 MaxMemPerCPU=4000
	start_controller
	run_on_terminal 'sbatch --hold -c2 --wrap=true'
	assert_stderr_matches 'by default it gets 4000M (2000M per CPU). Use --mem'
	assert_equal "$(wc -l <<<"$STDERR")" 2
	run_on_terminal 'sbatch --hold --mem=1G --wrap=true'
	assert_equal "$(wc -l <<<"$STDERR")" 1

	assert_job_notice 'If it runs in partition capped, this job gets 10 CPUs' --hold -p big,capped --mem=45G
	assert_job_notice 'This job gets 4 CPUs' -p htcapped --mem=9000
	assert_allocation "4 9000 htcapped"
	scontrol create Reservation=m Users=root Nodes=ALL Flags=maint StartTime=now+3hours Duration=60
	assert_job_notice 'maintenance "m"' -t 8:00:00
	[[ $(submit_job alice -p capped --mem=12000 -t 8:00:00 2>&1 | cat) =~ ^[0-9]+$ ]]
	[[ $(submit_job alice --mem=900G 2>&1 | cat) == *"the largest has 16000M"* ]]
}
