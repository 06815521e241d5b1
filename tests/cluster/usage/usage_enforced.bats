#!/usr/bin/env bats
# RawUsage equals the usage in sacct when Slurm enforces limits, and therefore reports each job's end.
# bats file_tags=smoke

load ../support/shared_cluster
load ../support/usage_scenarios

start_shared_cluster() {
	start_usage_cluster AccountingStorageEnforce=associations,limits,qos
}

@test "enforced: jobs that start, end and are purged between two cycles are charged" {
	run_short_jobs_scenario
}

@test "enforced: suspended time is free" {
	run_suspend_scenario
}

@test "enforced: each run of a requeued job is charged" {
	run_requeue_scenario
}

@test "enforced: a resized job is charged at each of its sizes" {
	run_resize_scenario
}

@test "enforced: a restart and a reconfigure neither lose nor duplicate usage" {
	run_restart_scenario
}

@test "enforced: stock charges for suspended time" {
	use_stock_priority
	restart_controller
	job=$(start_job u6 -n2)
	scontrol suspend "$job"
	sleep 3
	scontrol resume "$job"
	cancel_all_jobs
	wait_until sacct_shows_no_running_job
	assert_that "$(get_share_field u6 RawUsage) > $(get_billed_usage u6)"
}
