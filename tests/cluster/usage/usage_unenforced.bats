#!/usr/bin/env bats
# RawUsage equals the usage in sacct when nothing is enforced, and Slurm reports no job's end.

load ../support/shared_cluster
load ../support/usage_scenarios

start_shared_cluster() {
	start_usage_cluster AccountingStorageEnforce=
}

@test "unenforced: jobs that start, end and are purged between two cycles are charged" {
	run_short_jobs_scenario
}

@test "unenforced: suspended time is free" {
	run_suspend_scenario
}

@test "unenforced: each run of a requeued job is charged" {
	run_requeue_scenario
}

@test "unenforced: a resized job is charged at each of its sizes" {
	run_resize_scenario
}

@test "unenforced: a restart and a reconfigure neither lose nor duplicate usage" {
	run_restart_scenario
}

has_sacct_usage() {
	(($(get_billed_usage "$1") > 0))
}

@test "unenforced: stock never charges a job that ends between two cycles" {
	use_stock_priority
	restart_controller
	submit_job u6 -n2 --wrap='sleep 2'
	wait_until queue_is_empty
	stop_daemon slurmctld
	start_stock_controller
	wait_for_stock_cycle
	wait_until has_sacct_usage u6
	assert_that "$(get_billed_usage u6) > 0 && $(get_share_field u6 RawUsage) == 0"
}
