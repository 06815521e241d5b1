#!/usr/bin/env bats
# The memory rules in fairway.conf.

load ../support/shared_cluster
load ../support/memory

start_shared_cluster() {
	configure_memory_cluster
	run_sacctmgr add qos large,debug
	run_sacctmgr add account spark parent=fire
	run_sacctmgr add user u1 account=spark
	run_sacctmgr modify user alice set qos+=large,debug
	start_daemons
}

# get_soft_limit OPTION...: runs a job, and prints the --mem-soft value in its environment.
get_soft_limit() {
	rm -f environment
	submit_job alice --chdir="$PWD" --wrap='env >partial && mv partial environment' "$@" >/dev/null
	wait_until test -e environment || echo "the job did not run"
	sed -n 's/^SLURM_SPANK_.*_mem_soft=//p' environment
}

@test "defaults for the cluster, a partition, an account and a QOS, in ascending precedence" {
	set_config DefMemPerCPU=100
	load_fairway_conf 'Partition=DEFAULT DefMemPerCPU=500 DefMemPerGPU=3G' 'Partition=big DefMemPerNode=10G' \
		'Account=fire DefMemPerCPU=700' 'QOS=large DefMemPerNode=1.5G'
	SUBMITTER=carol assert_job_allocation "2 1000 main" -c2
	SUBMITTER=carol assert_job_allocation "2 10240 big" -c2 -p big
	SUBMITTER=carol assert_job_allocation "1 6144 gpu" -p gpu --gpus=2
	assert_job_allocation "2 1400 big" -c2 -p big
	SUBMITTER=u1 assert_job_allocation "1 700 main"
	assert_job_allocation "1 1536 main" --qos=large
	assert_job_allocation "1 300 main" --mem=300
}

@test "a minimum and a maximum per node, CPU or GPU apply to a request in any form" {
	load_fairway_conf 'Partition=main MinMemPerNode=100 MaxMemPerNode=10G' 'Partition=big MinMemPerCPU=5G MaxMemPerCPU=6G' \
		'Partition=gpu MinMemPerGPU=1G MaxMemPerGPU=8G' 'Partition=short MinMemPerNode=none' 'Account=ice MaxMemPerNode=1G'
	assert_job_rejected 'the minimum for it in partition main is 100M per node. Use --mem=100M or more' --mem=50
	assert_job_rejected 'the maximum for it in partition main is 10G per node. Use --mem=10G or less' --mem=11G
	assert_job_rejected 'Use --mem-per-cpu=2560M or less' -c4 --mem-per-cpu=3G
	assert_job_rejected 'which is 4096M per CPU*Use --mem=10G or more' -p big -c2 --mem=8G
	assert_job_rejected 'Use --mem=12G or less' -p big -c2 --mem=13G
	assert_job_rejected 'is 8G per GPU. Use --mem=16G or less' -p gpu --gpus=2 --mem=17G
	assert_job_rejected 'is 1G per GPU' -p gpu --gpus=1 --mem=500
	assert_job_allocation "1 30720 gpu" -p gpu --mem=30G
	assert_job_allocation "1 5120 big" -p big
	assert_job_allocation "1 4 short" -p short --mem=4
	SUBMITTER=carol assert_job_allocation "2 1024 main" -c2
	SUBMITTER=carol assert_job_rejected 'Use --mem=1G or less.' --mem=2G
	assert_job_notice 'It will use only long.' -p main,long --mem=11G
	assert_allocation "1 11264 long"
	assert_job_accepted --hold --mem=1G
	assert_update_rejected 'the maximum for it in partition main' "$JOB" MinMemoryNode=12000
	assert_update_rejected 'the maximum for it in partition main' "$JOB" MinMemoryNode=12000 Partition=long,main
}

@test "a list of QOS gets the lowest maximum" {
	require_slurm 24.11 "a list of QOS"
	load_fairway_conf 'Partition=DEFAULT MaxMemPerNode=4G' 'QOS=large MaxMemPerNode=UNLIMITED'
	assert_job_accepted --hold --qos=large --mem=8G
	assert_job_rejected 'Use --mem=4G' --qos=large,normal --mem=8G
}

@test "ZeroMem, RequireMem, ExemptUsers and Action=warn" {
	load_fairway_conf 'Partition=DEFAULT ExemptUsers=bob' 'Partition=main ZeroMem=refuse RequireMem=yes MaxMemPerNode=8G ExemptUsers=dave' \
		'Partition=big ZeroMem=allow' 'Partition=gpu ZeroMem=default' 'Partition=long Action=warn' 'Partition=pernode Action=warn'
	assert_job_rejected 'may not do in partition main' --mem=0 --exclusive
	assert_job_rejected 'must say how much memory it needs in partition main. Use --mem=8G or less'
	assert_job_allocation "1 64000 big" -p big --mem=0
	assert_job_notice 'gets 4000M per CPU, since a request for 0 means the default' -p gpu --mem=0
	assert_allocation "1 4000 gpu"
	SUBMITTER=bob assert_job_allocation "1 16000 main" --mem=0
	SUBMITTER=dave assert_job_allocation "1 2000 main"
	SUBMITTER=bob assert_job_rejected 'Use --mem=16000M' --mem=20G
	assert_job_notice "Warning: A request for 0 takes all" -p long --mem=0
	assert_allocation "1 16000 long"
	assert_job_accepted --hold -p pernode --mem=1G
	assert_update_rejected 'MaxMemPerNode' "$JOB" MinMemoryNode=12000
}

@test "large requests are routed" {
	load_fairway_conf 'Partition=DEFAULT RouteAbove=12G RouteTo=big' 'Partition=long RouteAbove=8G RouteTo=BIG' \
		'Partition=short RouteAbove=1G RouteTo=fireonly'
	assert_job_notice 'more than 12G on a node run in partition big, so this one goes there' --mem=32G
	assert_allocation "1 32768 big"
	assert_job_notice 'partition big' -c4 --mem-per-cpu=4G
	assert_allocation "4 16384 big"
	assert_job_notice 'partition big' -p long --mem=9G
	assert_allocation "1 9216 big"
	assert_job_allocation "1 12288 main" --mem=12G
	assert_job_allocation "1 13312 main" -p main --mem=13G
	assert_job_allocation "2 26624 main" -N2 --mem=13G
	SUBMITTER=carol assert_job_allocation "1 2048 short" -p short --mem=2G
	assert_job_accepted --hold --mem=1G
	assert_update_rejected 'Add Partition=big' "$JOB" MinMemoryNode=14000
	assert_update_accepted "$JOB" MinMemoryNode=14000 Partition=big
}

@test "there is a soft limit only with --mem-soft or DefMemSoft" {
	assert_equal "$(get_soft_limit --mem=1G)" ""
	load_fairway_conf 'Partition=DEFAULT DefMemSoft=90%' 'Partition=big DefMemSoft=2G'
	assert_equal "$(get_soft_limit --mem=1G)" 90%
	assert_equal "$(get_soft_limit --mem=1G --mem-soft=500M)" 500M
	assert_equal "$(get_soft_limit --mem=1G --mem-soft=none)" none
	assert_equal "$(get_soft_limit -p big --mem=3G)" 2G
	assert_equal "$(get_soft_limit -p big --mem=1G)" ""
}

@test "the memory rules of fairway.conf.example apply as documented" {
	load_fairway_conf "$(<"$BATS_TEST_DIRNAME/../../../contrib/fairway.conf.example")"
	assert_job_allocation "1 1024 main"
	assert_job_allocation "1 8192 gpu" -p gpu --gpus=1
	assert_job_notice 'partition big' --mem=32G
	assert_job_rejected 'must say how much' -p big
	assert_job_rejected 'Use --mem=4G or less' --qos=debug --mem=5G
	assert_equal "$(count_in_log 'error: .*fairway.conf')" 0
}
