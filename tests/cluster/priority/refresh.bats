#!/usr/bin/env bats
# What triggers a refresh of priorities, which jobs it reads, what it logs, and its effect on backfill.

load ../support/cluster

count_polled_priorities() {
	sort -u "$CLUSTER/squeue.log" | grep -c '[0-9]'
}

has_polled_more_than() {
	(($(count_polled_priorities) > $1))
}

@test "backfill completes a pass that spans several refreshes, and squeue shows the new priorities" {
	add_lab_account
	# With these yields backfill spends most of a second on each blocked job.
	set_config PriorityWeightAge=1000000 PriorityMaxAge=1-0 \
		SchedulerParameters=bf_interval=2,bf_max_time=300,bf_yield_interval=1,bf_yield_sleep=200000,batch_sched_delay=0
	start_controller
	start_nodes 2
	start_job alice -w n1 --exclusive -t 600
	blocked_job=$(submit_job alice -J blocked -w n1,n2 --exclusive -t 60)
	for _ in {1..4}; do submit_job alice -w n1,n2 --exclusive -t 60; done
	# Without --jobs, --iterate fetches the queue again only when slurmctld marks it as changed.
	launch_daemon "$CLUSTER" squeue stdbuf -oL squeue --iterate=1 --noheader --name=blocked --format=%Q
	last_job=$(submit_job bob -w n2 --nice=100000 -t 5)

	wait_until bash -c 'sdiag | grep -q "WARNING: data obtained in the middle of backfilling"'
	old_priority=$(get_job_field "$blocked_job" %Q)
	wait_for_cycle
	assert_that "$(get_job_field "$blocked_job" %Q) > $old_priority"
	wait_for_state "$last_job" RUNNING
	assert_logged "_start_job: Started JobId=$last_job "
	wait_until has_polled_more_than $(($(count_polled_priorities) + 1))
	stop_daemon squeue
}

@test "a user's jobs trigger no cycle, and a coordinator's changes one in a minute" {
	add_lab_account
	close_partition
	add_partition other Nodes=ALL State=DOWN PriorityJobFactor=4
	run_sacctmgr add qos high priority=10
	run_sacctmgr modify account lab set qos=normal,high
	run_sacctmgr add coordinator account=lab names=alice
	set_config PriorityParameters= PriorityWeightQOS=1000 PriorityWeightPartition=40
	start_controller
	wait_until log_has_more 'cycle took' 0
	cycle_count=$(count_in_log 'cycle took')

	qos=high
	! slurm_is_at_least 24.11 || qos=high,normal
	job=$(submit_job alice -p main,other -q $qos)
	submit_job alice -p main,other -q $qos --array=1-3
	run_as alice scontrol update job "$job" Partition=other,main Nice=1
	run_as alice scontrol hold "$job"
	run_as alice scontrol release "$job"
	job=$(submit_job alice -p main,other -q $qos)
	wait_until log_has_more "JobId=$job partition=other qos=high priority=1040 " 0
	assert_equal "$(count_in_log 'cycle took')" "$cycle_count"

	for user in carol dave erin; do
		run_as alice sacctmgr --immediate add user $user account=lab
		wait_until assert_output_equals 1.000000 get_share_field $user FairShare
	done
	assert_equal "$(count_in_log 'cycle took')" $((cycle_count + 1))
}

@test "CALCULATE_RUNNING neither scores nor lists a finished job, whose QOS may be deleted" {
	add_lab_account
	close_partition
	add_partition other Nodes=ALL State=DOWN
	run_sacctmgr add qos old priority=500
	run_sacctmgr modify qos normal set priority=50
	run_sacctmgr modify account lab set qos=normal,old
	set_config PriorityFlags=CALCULATE_RUNNING,NO_NORMAL_QOS PriorityWeightQOS=1
	# glibc then overwrites freed memory, so that a read of the QOS record crashes.
	start_controller MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0
	qos=old
	! slurm_is_at_least 24.11 || qos=normal,old
	list_job=$(submit_job alice -p main,other -q $qos)
	finished_job=$(submit_job alice -q normal)
	pending_job=$(submit_job alice -q normal)
	wait_for_cycle
	scancel "$list_job" "$finished_job"
	wait_until run_sacctmgr delete qos old
	run_sacctmgr modify qos normal set priority=60
	wait_until assert_output_equals 60 get_priority "$pending_job"
	wait_for_cycle
	assert_equal "$(sprio --noheader --format=%i | xargs) $(get_priority "$finished_job")" "$pending_job 50"

	# A requeue would bring the list back into use.
	scontrol requeue "$list_job"
	wait_for_cycle
	assert_equal "$(get_job_field "$list_job" %T)" PENDING
}

@test "DebugFlags=Priority logs each job's factors and each charge, and nothing without the flag" {
	add_lab_account
	run_sacctmgr modify qos normal set priority=3 usagefactor=2
	add_partition one Nodes='n[1-2]' PriorityJobFactor=2 State=DOWN
	add_partition two Nodes=ALL PriorityJobFactor=8 State=DOWN
	set_config PriorityWeightPartition=400 PriorityWeightQOS=50 PriorityWeightTRES=cpu=64 SlurmctldDebug=info
	start_controller
	start_nodes 1
	job=$(submit_job alice -p one,two -n8 --nice=7)
	zeros='age=0.00 assoc=0.00 fairshare=0.00 job_size=0.00'
	assert_logged "JobId=$job partition=one qos=normal priority=175 $zeros partition_factor=100.00 qos_factor=50.00 tres/cpu=32.00 site=0 nice=7$"
	assert_logged "JobId=$job partition=two qos=normal priority=459 $zeros partition_factor=400.00 qos_factor=50.00 tres/cpu=16.00 site=0 nice=7$"
	wait_until log_has_more "JobId=$job partition=one " 2

	job=$(start_job bob -n3)
	wait_until log_has_more "JobId=$job charged seconds=1 billing=3 usage_factor=2 usage=6.00 account=lab user=bob qos=normal " 0
	assert_usage_equals_sacct bob
	assert_equal "$(grep -oP "JobId=$job charged .* usage=\K\S+" "$CLUSTER/slurmctld.log" |
		awk '{ sum += $1 } END { print sum }')" "$(get_share_field bob RawUsage)"

	scontrol setdebugflags -Priority
	job=$(start_job alice)
	wait_until usage_exceeds alice 0
	assert_equal "$(count_in_log "PRIO: JobId=$job ")" 0
}
