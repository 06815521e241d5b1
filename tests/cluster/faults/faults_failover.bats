#!/usr/bin/env bats
# A backup controller, which loads the plugins again each time that it takes over.

load ../support/cluster

count_in_backup_log() {
	grep -ciE -- "$1" "$CLUSTER/spare.log" || true
}

backup_log_has_more() {
	(($(count_in_backup_log "$1") > $2))
}

# The backup takes over only from a primary that has answered it.
primary_has_been_polled() {
	sdiag | grep REQUEST_CONTROL_STATUS
}

fail_over() {
	local cycle_count
	cycle_count=$(count_in_backup_log 'cycle took')
	wait_until primary_has_been_polled
	stop_daemon slurmctld KILL
	wait_until backup_log_has_more 'cycle took' $((cycle_count + 1))
}

fail_back() {
	local standby_count
	standby_count=$(count_in_backup_log 'running in background mode')
	start_controller
	wait_until backup_log_has_more 'running in background mode' "$standby_count"
	wait_for_cycle
}

@test "a backup controller takes over after a crash and hands back, twice" {
	echo '127.0.0.2 spare' >>/etc/hosts
	echo SlurmctldHost=spare >>"$SLURM_CONF"
	# Under 4 seconds Slurm replaces its heartbeat file without pause, and a kill can leave none.
	set_config SlurmctldTimeout=4 MessageTimeout=4 CommunicationParameters=NoCtldInAddrAny \
		DebugFlags=Priority,NO_CONF_HASH
	start_loaded_cluster
	launch_backup_controller
	for _ in 1 2; do
		fail_over
		fail_back
	done
	assert_usage_equals_sacct alice bob
	stop_daemon spare TERM
}
