#!/usr/bin/env bats
# The controller is killed, loses its files, fails to reconfigure, or has its clock stepped, while jobs run.

load ../support/cluster

@test "kill -9 at random moments loses no usage of the jobs that Slurm had saved" {
	start_loaded_cluster
	submit_job carol --array=1-100%2 --wrap='sleep 1'
	save_jobs
	RANDOM=${FAIRWAY_SEED:-1}
	for _ in {1..8}; do
		sleep "$((RANDOM % 2)).$((RANDOM % 10))"
		stop_daemon slurmctld KILL
		launch_daemon "$CLUSTER" slurmctld slurmctld -D
	done
	wait_until controller_responds
	assert_usage_equals_sacct alice bob
	assert_that "$(get_share_field carol RawUsage) > 0"
}

@test "while the state cannot be written the controller logs it, and a restart finds all usage" {
	start_loaded_cluster
	mount --bind -o ro "$CLUSTER/state" "$CLUSTER/state"
	wait_until log_has_more 'cannot write .*priority_last_decay_ran.new: Read-only' 1
	stop_daemon slurmctld KILL
	umount "$CLUSTER/state"
	start_controller
	assert_usage_equals_sacct alice bob
}

@test "with Slurm's usage file truncated or empty, running jobs are still charged" {
	start_loaded_cluster
	for bytes in 13 0; do
		stop_daemon slurmctld
		truncate -s $bytes "$CLUSTER"/state/{assoc,qos}_usage*
		launch_daemon "$CLUSTER" slurmctld slurmctld -D -i
		wait_until controller_responds
		wait_for_cycle
		assert_that "$(get_share_field alice RawUsage) > 0 && $(get_share_field alice RawUsage) <= $(get_billed_usage alice) + 2"
	done
}

# Returns 1 if slurmctld hangs after an error in its new connection to slurmdbd. That happens in a few
# of a hundred attempts, also with Slurm's own plugins alone.
fail_reconfigure() {
	: >"$CLUSTER/slurmctld.log"
	# In the foreground, Slurm does not keep the old process to fall back on.
	launch_daemon "$CLUSTER" slurmctld slurmctld -L "$CLUSTER/slurmctld.log"
	wait_until controller_responds
	set_config JobSubmitPlugins=memory_fairway,nonesuch
	run ! scontrol reconfigure
	set_config JobSubmitPlugins=memory_fairway,reservation_fairway
	WAIT_TIMEOUT=15 wait_until controller_responds || ! log_has_more 'No response to persist_init' 0
}

@test "after a failed reconfigure the cycles continue" {
	require_slurm 23.11 "surviving a failed reconfigure"
	start_loaded_cluster
	stop_daemon slurmctld
	for _ in 1 2 3; do
		fail_reconfigure && break
		stop_daemon slurmctld KILL
	done
	assert_logged 'reconfigure failed'
	wait_until controller_responds
	wait_for_cycle
	run ! submit_job alice --mem=4
	[[ $output == *4G* ]]
	assert_usage_equals_sacct alice bob
}

@test "the clock is stepped back and forward" {
	start_loaded_cluster LD_PRELOAD="$FAIRWAY_BUILD/tests/cluster/support/.libs/step_clock.so" \
		CLOCK_STEP="$CLUSTER/step"
	for seconds in -3 200 197; do
		ln -sfn -- $seconds "$CLUSTER/step"
		wait_for_cycle
		wait_for_cycle
	done
	sleep 2
	assert_usage_equals_sacct alice bob
	assert_that "$(get_share_field alice RawUsage) > 2 * 197"
}
