#!/usr/bin/env bats
# slurmdbd is down, or associations, QOS, partitions and TRES change while jobs run, or none exist.

load ../support/cluster

@test "slurmdbd is down during a run, and at a start" {
	add_lab_account
	start_controller
	start_two_jobs
	stop_daemon slurmdbd
	wait_for_state "$(submit_job alice --wrap='sleep 1')" COMPLETED
	restart_controller
	wait_for_state "$(submit_job bob --wrap='sleep 1')" COMPLETED
	start_database_daemon
	assert_usage_equals_sacct alice bob
}

jobs_are_in_database() {
	assert_output_equals "$1" run_sql slurm_acct_db -e 'select count(*) from fairway_job_table where time_start'
}

# slurmdbd refuses to delete a record that has jobs, unless their start has not yet reached it.
# This reproduces that race.
run_sacctmgr_with_jobs_hidden() {
	run_sql slurm_acct_db -e 'update fairway_job_table set time_end = 1, state = state + 100 where time_end = 0'
	run_sacctmgr "$@"
	run_sql slurm_acct_db -e 'update fairway_job_table set time_end = 0, state = state - 100 where time_end = 1'
}

account_usage_equals_sacct() {
	assert_output_equals $(($(get_billed_usage alice) + $(get_billed_usage bob))) get_account_share_field "$1" RawUsage
}

cancel_jobs_and_assert_usage() {
	wait_for_cycle
	wait_for_cycle
	cancel_all_jobs
	wait_until sacct_shows_no_running_job
	wait_until account_usage_equals_sacct "$1"
	assert_equal "$(list_nonzero_run_minutes)" ""
}

@test "a user, then the account, is deleted with jobs running and pending" {
	run_sacctmgr add account top
	add_account lab alice,bob parent=top
	start_controller
	start_two_jobs
	submit_job alice --nodes=2
	submit_job bob --nodes=2
	wait_until jobs_are_in_database 2
	run_sacctmgr_with_jobs_hidden delete user alice
	wait_until assert_output_equals "" get_share_field alice RawUsage
	wait_for_cycle
	run_sacctmgr_with_jobs_hidden delete user bob
	run_sacctmgr_with_jobs_hidden delete account lab
	cancel_jobs_and_assert_usage top
	restart_controller
	account_usage_equals_sacct top
}

@test "an account is moved with jobs running" {
	run_sacctmgr add account old,new
	add_account lab alice,bob parent=old
	start_controller
	start_two_jobs
	wait_for_cycle
	run_sacctmgr modify account lab set parent=new
	cancel_jobs_and_assert_usage lab
	restart_controller
	account_usage_equals_sacct new
	assert_equal "$(get_account_share_field old RawUsage)" 0
}

@test "a QOS and a partition are deleted with jobs running and pending" {
	add_account lab alice,bob,carol
	run_sacctmgr add qos brief
	run_sacctmgr modify account lab set qos=normal,brief
	add_partition brief Nodes=ALL QOS=brief
	set_config PriorityWeightQOS=100 PriorityWeightPartition=100
	start_controller
	start_two_jobs
	start_job alice --qos=brief -t 5
	start_job carol --partition=brief -t 5
	submit_job bob --qos=brief --nodes=2
	submit_job bob --partition=brief,main --nodes=2
	wait_until jobs_are_in_database 4
	wait_for_cycle
	sed -i /^PartitionName=brief/d "$SLURM_CONF"
	reconfigure
	run_sacctmgr_with_jobs_hidden delete qos brief
	wait_for_cycle
	sprio
	run_sacctmgr add qos brief
	assert_usage_equals_sacct alice bob
	assert_that "$(get_share_field carol RawUsage) > 0"
}

@test "a TRES is added with jobs running" {
	add_lab_account
	set_config PriorityWeightTRES=cpu=100
	start_controller
	start_two_jobs
	run_sacctmgr add resource name=solver count=4 server=vendor type=license cluster=fairway percentallowed=100
	set_config AccountingStorageTRES=license/solver@vendor
	restart_controller
	start_job alice --licenses=solver@vendor:2 -t 5
	assert_usage_equals_sacct alice bob
}

@test "after ten years down with a half-life of a minute, old usage is gone and factors are numbers" {
	add_lab_account
	seed_usage alice=1e15 bob=5
	write_decay_file $(($(date +%s) - 315360000)) "$(date +%s)"
	set_config PriorityDecayHalfLife=1
	start_controller
	assert_equal "$(get_share_fields RawUsage alice bob) $(get_share_fields FairShare alice bob)" "0 0 1.000000 1.000000"
	start_nodes 1
	start_job alice
	wait_for_cycle
	wait_for_cycle
	assert_that "$(get_share_field alice FairShare) < $(get_share_field bob FairShare)"
}

# Prints "accepted", or sbatch's error.
get_submission_result() {
	local job
	job=$(submit_job alice --hold 2>&1) && scontrol release "$job" && job=accepted
	echo "$job"
}

@test "each algorithm runs with an empty tree and no active nodes" {
	set_config AccountingStorageEnforce= PriorityWeight{Fairshare,JobSize}=1000 PriorityWeightTRES=cpu=100
	use_stock_priority
	start_controller
	# Some releases reject every job while no node is active, so this one is submitted before.
	job=$(submit_job alice --begin=now+1)
	sed -i '/^NodeName/s/$/ State=FUTURE/' "$SLURM_CONF"
	restart_controller
	expected_result=$(get_submission_result)

	use_fairway_priority
	set_config JobSubmitPlugins=memory_fairway,reservation_fairway
	for flags in FAIR_TREE NO_FAIR_TREE DEPTH_OBLIVIOUS,SMALL_RELATIVE_TO_TIME; do
		set_config PriorityFlags=$flags
		restart_controller
		assert_equal "$(get_submission_result)" "$expected_result"
		scontrol hold "$job"
		scontrol release "$job"
		wait_for_cycle
		job_has_state "$job" PENDING
		shares=$(sshare --all --long)
		factors=$(sprio --long)
		assert_equal "$(grep -ci nan <<<"$shares$factors")" 0
	done
}
