#!/usr/bin/env bats
# Under enable_deferred_user_lookup, users who have no uid on the controller are told apart by name.

load ../support/cluster
load ../support/reservations

# start_deferred_cluster SETTING...: remote1 and remote2 exist only in the database. c1 has no slurmd,
# so its jobs are allocated and need no credential.
start_deferred_cluster() {
	require_slurm 26.11 enable_deferred_user_lookup
	configure_filter_cluster JobSubmitPlugins=memory_fairway,reservation_fairway PriorityParameters=calc_seconds=1 \
		DebugFlags=Priority SlurmctldParameters=enable_deferred_user_lookup \
		{Resume,Suspend}Program=/bin/true SuspendTime=600 ResumeTimeout=600 "$@"
	echo 'NodeName=c1 CPUs=8 RealMemory=8000 State=CLOUD' >>"$SLURM_CONF"
	add_partition cloud Nodes=c1
	run_sacctmgr add user remote1 account=fire
	run_sacctmgr add user remote2 account=ice
	start_daemons
	export SUBMITTER=root
}

@test "each user without a uid has the rules and the reservations of that name" {
	write_fairway_conf 'Account=ice MaxMemPerNode=2G'
	start_deferred_cluster
	assert_job_accepted --user=remote1 --hold --mem=3G
	assert_job_rejected 'Use --mem=2G or less' --user=remote2 --hold --mem=3G
	assert_logged 'result=refused request=submit user=remote2 name='

	set_reservation_arguments Nodes=n1 Users=remote1
	assert_matches "$(fairway reservation create Reservation=r "${RESERVATION_ARGUMENTS[@]}")" '0 errors, 0 warnings'
	add_reservation r Nodes=n1 Users=remote1
	assert_matches "$(fairway reservation)" '1 reservation: 0 errors, 0 warnings'
	assert_job_accepted --user=remote1 --hold --reservation=r
	assert_job_rejected 'is for users remote1' --user=remote2 --hold --reservation=r
}

get_user_run_minutes() {
	scontrol show assoc_mgr flags=qos qos=normal | grep -A 3 "^ *$1(" | sed -n 's/.*MaxTRESRunMinsPU=cpu=N(\([0-9]*\)).*/\1/p'
}

@test "users without a uid do not share their run-minutes" {
	start_deferred_cluster
	assert_job_accepted --user=remote1 -p cloud -n1 -t 100 --mem=100
	assert_job_accepted --user=remote2 -p cloud -n2 -t 100 --mem=100
	wait_until has_started "$JOB"
	wait_for_cycle
	assert_equal "$(get_user_run_minutes remote1) $(get_user_run_minutes remote2)" '100 200'
	assert_job_accepted --user=remote2 -p cloud -n8 --mem=100
	assert_matches "$(fairway explain "$JOB")" remote2
}
