#!/usr/bin/env bats
# RawUsage equals the usage in sacct also when many cycles fall within a job's lifetime.

load ../support/shared_cluster
load ../support/usage_scenarios

start_shared_cluster() {
	start_usage_cluster PriorityParameters=calc_seconds=1 AccountingStorageEnforce=limits
}

@test "each second: suspended time is free" {
	run_suspend_scenario
}

@test "each second: each run of a requeued job is charged" {
	restart_with_config AccountingStorageEnforce=associations
	run_requeue_scenario
}

@test "each second: a resized job is charged at each of its sizes" {
	run_resize_scenario
}

@test "each second: a restart and a reconfigure neither lose nor duplicate usage" {
	restart_with_config AccountingStorageEnforce=associations
	run_restart_scenario
}
