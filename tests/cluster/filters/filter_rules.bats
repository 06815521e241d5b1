#!/usr/bin/env bats
# The rules of fairway.conf with partition associations, routes, time limits and updates.

load ../support/cluster
load ../support/mixed_cluster

create_reservation() {
	scontrol create Reservation=r Users=alice,bob 'Nodes=n[1-4]' StartTime=now Duration=600 "$@"
}

# assert_time_limit LIMIT OPTION...: the job starts with that limit.
assert_time_limit() {
	assert_job_notice '' "${@:2}"
	wait_until has_started "$JOB"
	assert_equal "$(get_job_field "$JOB" %l)" "$1"
	cancel_all_jobs
}

@test "an association that belongs to a partition counts when the job names none" {
	configure_mixed_cluster
	reset_with_rules 'Account=pa MaxMemPerNode=4G'
	SUBMITTER=bob assert_job_rejected 'is 4G per node' --mem=8G
	reset_with_rules 'Partition=DEFAULT MaxMemPerNode=4G' 'Account=pa MaxMemPerNode=12G' 'Reservation=r AllowQOS=high MaxTime=60'
	SUBMITTER=bob assert_job_allocation "1 8192 main" --mem=8G
	create_reservation
	SUBMITTER=bob assert_time_limit 20:00 --reservation=r
	assert_job_rejected 'this job has normal. Submit without --reservation.' --reservation=r
}

@test "a reservation's MaxTime never raises a time limit, and a notice gives the effective one" {
	configure_mixed_cluster
	run_sacctmgr add qos short
	reset_with_rules 'Reservation=r MaxTime=60'
	create_reservation
	assert_time_limit 1:00:00 --reservation=r
	run_sacctmgr modify qos normal set MaxTRESMinsPerJob=cpu=100
	assert_time_limit 25:00 --reservation=r -n4
	run_sacctmgr modify qos normal set GrpWall=15
	assert_time_limit 15:00 --reservation=r
	run_sacctmgr modify qos short set MaxWall=10
	scontrol update PartitionName=main QOS=short
	assert_time_limit 10:00 --reservation=r
	scontrol delete Reservation=r
	scontrol create Reservation=m Users=root Nodes=ALL Flags=maint StartTime=now+30minutes Duration=60
	assert_job_runs
	run_sacctmgr modify qos short set MaxWall=45 GrpWall=45
	assert_job_notice 'needs for 00:45:00, its default time limit'
}

# assert_stays_in_main SETTING ORIGINAL: a job is not routed while partition big has SETTING.
assert_stays_in_main() {
	scontrol update PartitionName=big "$1"
	assert_job_allocation "1 12288 main" --mem=12G
	scontrol update PartitionName=big "$2"
}

@test "a job is routed only where it can start, and only if it needs that much on a node" {
	configure_mixed_cluster
	run_sacctmgr add qos target
	add_cloud_nodes huge1 CPUs=32 RealMemory=512000
	add_partition huge Nodes=huge1
	reset_with_rules 'Partition=DEFAULT RouteAbove=8G RouteTo=big' 'Partition=DEFAULT RouteAbove=64G RouteTo=huge'
	assert_stays_in_main AllowQos=high AllowQos=ALL
	assert_stays_in_main AllowAccounts=pa AllowAccounts=ALL
	assert_stays_in_main AllowGroups=root AllowGroups=ALL
	assert_stays_in_main State=DOWN State=UP
	assert_stays_in_main RootOnly=YES RootOnly=NO
	assert_stays_in_main ReqResv=YES ReqResv=NO
	assert_stays_in_main AllocNodes=other AllocNodes=ALL
	assert_stays_in_main MinNodes=2 MinNodes=0
	SUBMITTER=bob assert_job_allocation "1 12288 main" --mem=12G
	scontrol update PartitionName=big QOS=target
	for limit in MaxTRESPerJob=mem=10000 MaxTRESPerUser=cpu=0 MinTRESPerJob=cpu=4 MaxWall=5 MaxSubmitJobsPerUser=0; do
		run_sacctmgr modify qos target set $limit
		assert_job_allocation "1 12288 main" --mem=12G -t 10
		run_sacctmgr modify qos target set "${limit%=*}=-1"
	done
	assert_job_allocation "32 48000 main" -n32 --mem-per-cpu=1500

	assert_job_notice 'partition big' -n32 --mem-per-cpu=4000
	assert_allocation "32 128000 big"
	assert_job_notice 'more than 8G on a node run in partition big' --mem=32G
	assert_allocation "1 32768 big"
	assert_job_notice 'more than 64G on a node run in partition huge' --mem=65G
	assert_allocation "1 66560 huge"
	scontrol update PartitionName=huge State=DOWN
	assert_job_notice 'partition big' --mem=65G
}

# list_tasks FORMAT: for each array task in the queue.
list_tasks() {
	squeue --noheader --array --format="$1" | sort | xargs
}

@test "a rejected update changes nothing, and no array task gets another's result" {
	configure_mixed_cluster
	reset_with_rules 'Reservation=r MaxTime=30 MaxNodes=2'
	create_reservation
	assert_job_accepted --hold
	assert_update_rejected 'none in partition big' "$JOB" Partition=big Reservation=r
	assert_update_accepted "$JOB" Partition=big
	assert_equal "$(get_job_field "$JOB" %m)" 4000M
	cancel_all_jobs

	for plugins in memory_fairway,reservation_fairway reservation_fairway,memory_fairway; do
		set_config JobSubmitPlugins=$plugins
		reset_controller
		create_reservation
		assert_job_accepted --hold --array=1-3 -p big
		assert_update_accepted "${JOB}_1" TimeLimit=5 NumNodes=1-1
		assert_update_accepted "${JOB}_2" MinMemoryNode=3000
		assert_update_accepted "$JOB" Reservation=r Partition=main
		assert_equal "$(list_tasks %K=%l=%m)" "1=5:00=2000M 2=30:00=3000M 3=30:00=2000M"
		[[ $(scontrol show job "${JOB}_1") == *'NumNodes=1-1 '* ]]
		cancel_all_jobs
	done
}

@test "a default per GPU is recomputed by an update, and replaced by a request" {
	start_mixed_cluster
	assert_job_accepted --hold -p gpu --gres=gpu:1
	assert_update_accepted "$JOB" Partition=accel
	run_as alice scontrol release "$JOB"
	assert_allocation "1 33333 accel"
	assert_job_accepted --hold -p gpu --gres=gpu:1
	assert_update_accepted "$JOB" MinMemoryNode=500
	assert_update_accepted "$JOB" Partition=accel
	run_as alice scontrol release "$JOB"
	assert_allocation "1 500 accel"
	assert_job_accepted --hold -p gpu --gres=gpu:1 -c8
	gpu=$(slurm_is_at_least 23.11 && echo gres/gpu || echo gres:gpu)
	assert_update_accepted "$JOB" TresPerNode="$gpu:1" MemPerTres="$gpu:700"
	run_as alice scontrol release "$JOB"
	assert_allocation "8 700 gpu"
}

@test "advice suggests only usable options, in the syntax of sbatch or scontrol" {
	configure_mixed_cluster
	add_partition stopped Nodes=b1 State=DOWN
	add_partition restricted Nodes=b1 AllowQos=high
	add_partition mixed Nodes=n1,b1 AllowAccounts=pa
	start_controller
	assert_job_rejected 'did you mean 4G? Use --mem=4G, or --mem=4M if you do mean megabytes.' --mem=4
	assert_job_allocation "1 10 main" --mem=10M
	write_script job '#SBATCH --mem 8'
	assert_script_rejected 'Use --mem=8G' sbatch job
	assert_job_rejected 'Use --mem=16000M or less, or --partition=big.' --mem=32G
	run_sacctmgr modify qos normal set MaxTRESPerJob=mem=12000
	assert_job_rejected 'Use --mem=12000M or less.' --mem=32G
	run_sacctmgr modify qos normal set MaxTRESPerJob=mem=-1

	scontrol update PartitionName=mixed AllowAccounts=ALL
	scontrol create Reservation=r Users=alice 'Nodes=n[1-2]' StartTime=now Duration=600
	assert_job_rejected 'Use --mem=16000M or less.' -p mixed --reservation=r --mem=200G -t 5
	assert_job_rejected 'Use --nodes=2 --ntasks=16, or submit' --reservation=r -N3 -n24 -t 5
	assert_job_rejected 'this job needs 9. Use --nodes=2.' --reservation=r -N9 -t 5
	assert_job_accepted --hold --reservation=r -t 5 --mem=1G
	assert_update_rejected 'Use NumNodes=2.' "$JOB" NumNodes=3
	assert_update_rejected 'Change ReqNodeList.' "$JOB" ReqNodeList=n3
	assert_update_rejected 'unusable. Use MinMemoryNode=16000 or less.' "$JOB" MinMemoryNode=0
}

@test "scrontab gets a matching error code, and the log has the message" {
	command -v scrontab || skip "this Slurm is packaged without scrontab"
	start_mixed_cluster ScronParameters=enable
	printf '%s\n' '#SCRON --mem=200G' '@daily true' >entries
	run -1 run_as alice scrontab entries
	STDERR=$output assert_stderr_matches 'Memory required by task is not available'
	assert_last_event 'result=refused request=submit user=alice * rule=node_memory partition=main requested=204800 limit=16000 *Use --mem=16000M'
}

@test "PrivateData hides sizes, limits and partitions in every message" {
	configure_mixed_cluster PrivateData=nodes,partitions
	add_partition secret Nodes=b1
	add_partition capped Nodes=b1 MaxMemPerCPU=3456
	add_partition lowered Nodes=n1 DefMemPerCPU=2000 MaxMemPerNode=7776
	add_partition closed Nodes=n1 State=INACTIVE Alternate=secret
	reset_with_rules 'Partition=main RouteAbove=14G RouteTo=secret' 'Partition=ht MinMemPerNode=1234 MaxMemPerNode=5678'
	local messages='' options
	for options in --mem=15G '--exclusive --mem-soft=900G' '-p capped --mem=12G' '-p lowered -n8' '-p closed --mem=900G' \
		'-p ht --mem=1G' '-p ht --mem=9G' '-p ht,big --mem=9G' '-p ht --mem=0 --exclusive'; do
		# shellcheck disable=SC2086 # several options
		capture_output submit_job alice --hold $options
		[[ $STDERR ]] || fail "no message for $options"
		messages+=$STDERR$'\n'
	done
	assert_job_accepted --hold --mem=1G
	assert_update_rejected 'another partition' "$JOB" MinMemoryNode=15000
	run ! grep -E 'secret|14G|16000|128000|3456|7776|972|1234|5678|[0-9] CPUs' <<<"$messages$STDERR"
	assert_last_event 'rule=RouteAbove *limit=14336 *new_partition=secret'
}
