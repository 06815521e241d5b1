#!/usr/bin/env bats
# Jobs, associations and partitions are added, changed and deleted between the lock holds of a cycle.
# The plugin is built with a sanitizer and sleeps after each hold. Every cycle raises all priorities by
# 1, so a job that a cycle misses or scores from stale inputs differs from the others by more than 1.

load ../support/cluster

CHURN_SECONDS=15

# split_array USER TASKS OPTION...: prints the id of an array whose tasks each have a record.
split_array() {
	local job
	job=$(submit_job "$1" --array="1-$2" "${@:3}")
	scontrol update job "${job}_[2-$2]" Comment=split
	echo "$job"
}

update_pending_jobs() {
	scontrol update job "${array_job}_[$((RANDOM % 1000 + 1))-$((RANDOM % 1000 + 1001))]" Nice=$((RANDOM % 90 * 10))
	scontrol update job "${array_job}_$((RANDOM % 2000 + 1))" Partition=closed,closed2
	scontrol update job "${array_job}_$((RANDOM % 2000 + 1))" Partition=closed2
	scontrol hold "${array_job}_$((RANDOM % 5 + 1))"
	scontrol release "${array_job}_$((RANDOM % 5 + 1))"
}

add_and_purge_jobs() {
	local job
	job=$(split_array alice 100 --partition=closed,closed2)
	scancel "$job"
	scontrol update partition=closed2 PriorityTier=$((RANDOM % 3 + 1))
}

run_jobs() {
	local job
	submit_job alice --wrap='sleep 1'
	job=$(start_job bob -n2 -t 10)
	sleep 1
	scontrol update job "$job" TimeLimit=5
	scancel "$job"
}

add_and_delete_users() {
	local job
	add_account guests carol
	job=$(submit_job carol --partition=closed) || true
	scancel "$job"
	run_sacctmgr modify user alice set fairshare=$((RANDOM % 9 + 1))
	wait_until run_sacctmgr delete user carol
	run_sacctmgr delete account guests
}

repeat_action() {
	local end=$((SECONDS + CHURN_SECONDS))
	while ((SECONDS < end)); do
		! "$1" >/dev/null || echo "$1" >>"$CLUSTER/done"
		sleep 0.05
	done
}

run_churn() {
	local worker_pids=() action actions=(update_pending_jobs add_and_purge_jobs run_jobs add_and_delete_users)
	add_lab_account
	add_partition closed Nodes=ALL State=DOWN
	add_partition closed2 Nodes=ALL State=DOWN
	set_config MaxArraySize=3000 MaxJobCount=100000 MinJobAge=2 MessageTimeout=60 PriorityWeightPartition=10000
	start_controller
	array_job=$(split_array alice 2500 --partition=closed)
	stop_daemon slurmctld
	use_site_factor_probe lockstep,slow_poll
	start_sanitized_controller "$1" priority_multifactor_fairway
	start_nodes 1
	for action in "${actions[@]}"; do
		repeat_action "$action" &
		worker_pids+=($!)
	done
	wait "${worker_pids[@]}"

	assert_equal "$(sort -u "$CLUSTER/done" | wc -l)" ${#actions[@]}
	assert_that "$(count_in_log 'priority spread=') >= 5"
	assert_equal "$(count_in_log 'priority spread=([2-9]|[0-9]{2,})')" 0
	assert_usage_equals_sacct alice bob
}

@test "under AddressSanitizer, churn between the holds leaves priorities and usage exact" {
	run_churn asan
}

@test "under ThreadSanitizer, churn between the holds causes no data race" {
	run_churn tsan
	assert_equal "$(grep -sh -B8 -A12 -E '#[0-2] .*priority_multifactor_fairway' "$CLUSTER"/races.* | head -n 80)" ""
}
