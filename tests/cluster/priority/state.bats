#!/usr/bin/env bats
# Usage across switches between stock and Fairway, and across crashes.
# bats file_tags=smoke

load ../support/cluster

# The counter is rounded down, and a job has run for less than a minute.
assert_remaining_run_minutes() {
	assert_near "$(get_run_minutes alice)" 119 1
}

@test "stock, Fairway, a restart, a reconfigure and stock again, with jobs running throughout" {
	add_lab_account
	use_stock_priority
	start_controller
	start_two_jobs
	submit_job bob --wrap='sleep 1'
	sleep 2
	restart_controller # stock runs a cycle when it starts
	sleep 1
	use_fairway_priority
	restart_controller
	assert_remaining_run_minutes
	submit_job alice --wrap='sleep 1'
	sleep 2
	restart_controller
	sleep 1
	reconfigure
	wait_until assert_output_equals 2 bash -c 'squeue -h | wc -l'
	assert_remaining_run_minutes
	stop_daemon slurmctld
	start_stock_controller
	wait_for_stock_cycle
	assert_remaining_run_minutes
	assert_usage_equals_sacct alice bob
	assert_equal "$(get_share_field alice GrpTRESRaw | grep -c 'mem=[1-9]')" 1
}

@test "jobs that started under stock end under Fairway and leak no run-minutes" {
	add_lab_account
	use_stock_priority
	start_controller
	start_two_jobs
	sleep 2
	use_fairway_priority
	restart_controller
	assert_usage_equals_sacct alice bob
}

# Runs jobs, one of which ends after Slurm last saved the usage, and kills the controller.
crash_after_a_job_ends() {
	add_lab_account
	"$@"
	start_two_jobs
	stop_daemon slurmctld
	"$@"
	sleep 1
	wait_for_state "$(submit_job alice --wrap='sleep 2')" COMPLETED
	save_jobs
	stop_daemon slurmctld KILL
	"$@"
}

@test "a crash loses no usage" {
	crash_after_a_job_ends start_controller
	assert_usage_equals_sacct alice bob
}

@test "a crash loses no usage when nothing is enforced" {
	set_config AccountingStorageEnforce=
	crash_after_a_job_ends start_controller
	assert_usage_equals_sacct alice bob
}

# bats test_tags=long
@test "with stock, the same crash loses usage" {
	crash_after_a_job_ends start_stock_controller
	cancel_all_jobs
	wait_until sacct_shows_no_running_job
	assert_that "$(get_share_field alice RawUsage) < $(get_billed_usage alice)"
}

@test "what stock charged after the last save, and so lost in a crash, is charged again" {
	add_lab_account
	start_controller
	start_two_jobs
	stop_daemon slurmctld
	start_stock_controller
	sleep 3
	stop_daemon slurmctld KILL
	use_fairway_priority
	start_controller
	assert_usage_equals_sacct alice bob
}

@test "the decay file is written when Slurm saves the usage, and not in each cycle" {
	add_lab_account
	seed_usage alice=5
	seeded_time=$(get_decay_time)
	start_controller
	wait_for_cycle
	wait_for_cycle
	assert_equal "$(get_decay_time)" "$seeded_time"
	scontrol reconfigure
	wait_until decay_time_is_after "$seeded_time"
	assert_equal "$(stat -c %s "$DECAY_FILE")" 16
}

@test "a crash between Slurm's save and the plugin's charges nothing twice" {
	add_lab_account
	start_controller
	start_two_jobs
	restart_controller
	cp "$DECAY_FILE" "$CLUSTER/earlier"
	sleep 3
	stop_daemon slurmctld
	mv "$DECAY_FILE" "$DECAY_FILE.new"
	touch --date='1 second ago' --reference="$CLUSTER/state/assoc_usage" "$DECAY_FILE.new"
	cp "$CLUSTER/earlier" "$DECAY_FILE"
	start_controller
	assert_usage_equals_sacct alice bob
}

@test "a decay file that is truncated or empty is reported, and loses no usage" {
	add_lab_account
	seed_usage alice=1000
	set_config PriorityUsageResetPeriod=YEARLY
	for bytes in 5 0; do
		truncate -s $bytes "$DECAY_FILE"
		start_controller
		assert_equal "$(get_share_field alice RawUsage)" 1000
		stop_daemon slurmctld
	done
	assert_equal "$(count_in_log 'priority_last_decay_ran is truncated')" 2
}

has_skipped_state_save() {
	log_has_more 'Semaphores still set' 0
}

# slurmctld's background thread may be waiting for the lock instead, and then saves the state itself.
@test "all state is saved also if slurmctld stops during a cycle" {
	use_site_factor_probe stall
	for _ in {1..10}; do
		: >"$CLUSTER/slurmctld.log"
		start_controller
		touch /run/stall
		wait_until log_has_more stalled 0
		rm -f "$CLUSTER"/state/{resv,part}_state
		kill "$(<"$CLUSTER/slurmctld.pid")"
		WAIT_TIMEOUT=1 wait_until has_skipped_state_save || true
		rm /run/stall
		wait_until has_ended "$(<"$CLUSTER/slurmctld.id")"
		ls "$CLUSTER"/state/{resv,part}_state
		! has_skipped_state_save || break
	done
	has_skipped_state_save
}
