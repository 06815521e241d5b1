#!/usr/bin/env bats
# The plugin inside slurmctld: its cycle, its configuration, and operation without slurmdbd.

load ../support/cluster

@test "calc_seconds sets the period, in any letter case, and PriorityCalcPeriod is the default" {
	set_config PriorityParameters= PriorityCalcPeriod=2
	start_controller
	assert_logged 'every 120 seconds'
	reconfigure 'PriorityParameters=" Calc_Seconds = 2 ,"'
	initial_count=$(count_in_log 'cycle took')
	sleep 7
	assert_near "$(count_in_log 'cycle took') - $initial_count" 3.5 0.5
}

@test "errors in the settings are logged, the rest applies, and the controller keeps running" {
	add_lab_account
	close_partition
	start_controller
	job=$(submit_job alice -n8)
	reconfigure PriorityParameters=calc_second=5,calc_seconds=1 PriorityWeightTRES=gpu=5000,cpu=1000
	assert_logged "$SLURM_CONF: PriorityParameters: unknown key \"calc_second\"; the valid key is calc_seconds"
	assert_logged "$SLURM_CONF: PriorityWeightTRES: \"gpu=5000\" is not TRES=NUMBER; the TRES are cpu, mem,"
	assert_equal "$(get_priority "$job")" 250

	set_config PriorityParameters=calc_seconds=%n%s
	restart_controller
	assert_logged 'calc_seconds is "%n%s"; it must be a whole number from 1 to 86400'
	assert_logged 'every 300 seconds'
}

count_last_job_updates() {
	grep -o 'last_job_update=.*' "$CLUSTER/slurmctld.log" | tail -n 3 | sort -u | wc -l
}

@test "last_job_update moves only in a cycle that changes a priority, where stock always moves it" {
	add_lab_account
	close_partition
	use_site_factor_probe report
	set_config PriorityWeightFairshare=1000 SchedulerParameters=sched_interval=3600,bf_interval=3600
	start_controller
	submit_job alice
	wait_for_cycle
	wait_for_cycle
	wait_for_cycle
	assert_equal "$(count_last_job_updates)" 1

	stop_daemon slurmctld
	start_stock_controller
	wait_until assert_output_equals 3 count_last_job_updates
	sleep 3
	assert_equal "$(count_last_job_updates)" 3

	use_fairway_priority
	set_config PriorityWeightAge=60000 PriorityMaxAge=1
	restart_controller
	wait_for_cycle
	wait_for_cycle
	assert_equal "$(count_last_job_updates)" 3
}

@test "no holder of the job lock sees old and new priorities mixed" {
	add_lab_account
	close_partition
	set_config MaxArraySize=10001 MaxJobCount=20000 DebugFlags=
	start_controller
	job=$(submit_job alice --array=1-8000)
	scontrol update job "${job}_[2-8000]" Comment=split
	use_site_factor_probe lockstep
	restart_controller
	wait_until log_has_more 'priority spread=0' 5
	assert_equal "$(scontrol -o show job | wc -l) $(count_in_log 'priority spread=[1-9]')" "8000 0"
}

remove_slurmdbd() {
	stop_daemon slurmdbd KILL
	close_partition
	set_config AccountingStorageType= AccountingStorageHost= AccountingStorageEnforce= \
		PriorityWeightPartition=100 PriorityWeightTRES=cpu=320 PriorityWeightAge=1000 \
		PriorityWeightFairshare=1000
}

@test "without slurmdbd each algorithm runs, and the weights that need it are reported" {
	remove_slurmdbd
	for flags in NO_FAIR_TREE DEPTH_OBLIVIOUS FAIR_TREE; do
		set_config PriorityFlags=$flags
		restart_controller
		job=$(submit_job alice -n4)
		reconfigure
		assert_equal "$(get_sprio_rows "$job" '%Y %P %T')" "140 100 cpu=40"
	done
	assert_logged 'PriorityWeightAge: it needs AccountingStorageType=accounting_storage/slurmdbd'
	assert_logged 'PriorityWeightFairshare: it needs'

	scontrol update job "$job" SiteFactor=5
	scontrol update partition=main PriorityJobFactor=0
	wait_until assert_output_equals 45 get_priority "$job"
}

# bats test_tags=long
@test "stock 24.11 crashes without slurmdbd under NO_FAIR_TREE" {
	require_slurm 24.11 "that crash"
	require_slurm_before 25.11 "that crash"
	remove_slurmdbd
	use_stock_priority
	set_config PriorityFlags=NO_FAIR_TREE
	run timeout 20 slurmctld -D
	assert_equal "$status" $((128 + $(kill -l SEGV)))
}
