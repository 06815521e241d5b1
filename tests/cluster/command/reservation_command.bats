#!/usr/bin/env bats
# fairway reservation: the diagnostics for a planned change and for the existing reservations.
# shellcheck disable=SC2153 # the helpers set STDOUT and RESERVATION_ARGUMENTS
# bats file_tags=smoke

load ../support/shared_cluster
load ../support/reservations

start_shared_cluster() {
	start_filter_cluster
	run_sacctmgr add account empty
}

# assert_audit_reports STATUS PATTERN ARGUMENT...: runs the command as SUBMITTER (default root), and
# also asserts that no reservation changed.
assert_audit_reports() {
	local before
	before=$(scontrol show reservations)
	capture_output run_as "${SUBMITTER:-root}" fairway reservation "${@:3}"
	STDERR=$(tr -s ' \n' ' ' <<<"$STDERR$STDOUT")
	assert_stderr_matches "$2" && assert_equal "$EXIT_STATUS: $STDERR" "$1: $STDERR" &&
		assert_equal "$(scontrol show reservations)" "$before"
}

# assert_create_reports STATUS PATTERN ARGUMENT...: with a default start, duration and user.
assert_create_reports() {
	set_reservation_arguments "${@:3}"
	assert_audit_reports "$1" "$2" create Reservation=new "${RESERVATION_ARGUMENTS[@]}"
}

# assert_create_rejected PATTERN ARGUMENT...: the command reports an error, and scontrol fails too.
assert_create_rejected() {
	assert_create_reports 2 "$@"
	! add_reservation new "${@:2}" 2>/dev/null || fail "scontrol accepted: ${*:2}"
}

# assert_create_accepted ARGUMENT...: the command reports nothing, and scontrol succeeds too.
assert_create_accepted() {
	assert_create_reports 0 '0 errors, 0 warnings' "$@"
	add_reservation new "$@"
	scontrol delete Reservation=new
}

@test "valid reservations pass, in each of scontrol's forms" {
	assert_audit_reports 0 'Checked 0 reservations'
	assert_audit_reports 0 '0 errors, 0 warnings' create StartTime=now+1days Duration=120 Users=root Flags=maint Nodes=ALL
	assert_create_accepted nodes='n[1,3-4],big1' starttime=tomorrow duration=1-02:30:00 user=alice,bob
	assert_create_accepted Nodes=n1 StartTime=now+1hours EndTime=now+2hours Accounts-=water,ice
	assert_create_accepted NodeCnt=1 Feature=amd PartitionName=mixed Groups=alice
	assert_create_accepted PartitionName=big Nodes=all Flags=daily,ignore_jobs
	assert_create_accepted Licenses=lic:4 Flags=any_nodes
	assert_create_accepted Nodes=n1 CoreCnt=4
	# 23.11 itself rejects this form.
	[[ $(slurmctld -V) == *23.11* ]] || assert_create_accepted TRES=node=2
	assert_create_accepted Nodes=n1 Flags=time_float StartTime=now+1hours
	replace_reservation Nodes='n[1-2]' Accounts=ice
	assert_audit_reports 0 '0 warnings' update Reservation=r Account+=fire Nodes+=n3 Duration+=30 Flags+=flex
	assert_audit_reports 0 'Checked 1 reservation: 0 errors, 0 warnings'
}

@test "lists of users and accounts are checked" {
	assert_create_rejected 'Accounts=fire,-ice both allows and denies' Nodes=n1 Accounts=fire,-ice
	assert_create_rejected 'user u1 has no association' Nodes=n1 Users=alice,u1
	assert_create_rejected 'user alice has no association with account ice' Nodes=n1 Users=alice,carol Accounts=ice
	assert_create_rejected 'there is no user "alcie"' Nodes=n1 Users=alcie
	assert_create_rejected 'there is no group "nobody2"' Nodes=n1 Groups=nobody2
	assert_create_rejected 'there is no account "fier"' Nodes=n1 Accounts=fier
	assert_create_reports 1 'nobody can use it' Nodes=n1 Accounts=empty
	assert_create_reports 1 'such as ice, may not submit to partition fireonly' PartitionName=fireonly NodeCnt=1 Accounts=ice
}

@test "nodes, counts and times are checked" {
	assert_create_reports 2 'it asks for 1024 nodes; Slurm looks only in the default partition main, which has 4' NodeCnt=1k
	assert_create_rejected '1 node with amd; * which has 0. Use PartitionName=big' NodeCnt=1 Feature=amd
	assert_create_rejected 'there is no node "n5"' Nodes='n[4-5]'
	assert_create_rejected 'which is past' Nodes=n1 StartTime=2020-01-01T00:00
	assert_create_rejected '11 lic licenses; the cluster has 10' Licenses=lic:11 Flags=any_nodes
	assert_create_rejected 'there is no license "cad"' Licenses=lic:1,cad:1 Flags=any_nodes
	assert_create_rejected 'it has no nodes' Licenses=lic:4
	assert_create_reports 2 'it has 1 node (big1) outside its partition main' PartitionName=main Nodes=big1
	assert_create_reports 1 'Check the year' Nodes=n1 StartTime=now+2000weeks
	assert_create_reports 2 'a duration of 0 never ends' Nodes=n1 Duration=0
	assert_create_reports 1 'lasts a year or more' Nodes=n1 Duration=infinite
	assert_create_reports 2 'each daily window lasts 1-01:00:00 and runs into the next' Nodes=n1 Flags=daily Duration=25:00:00
	scontrol update NodeName=n1 State=down Reason=test
	scontrol update NodeName=n2 State=drain Reason=test
	assert_create_reports 1 '1 of its 3 nodes can be used today: it has 2 nodes (n[1-2]) down or drained' Nodes='n[1-3]'
	assert_create_reports 2 'which has 4, of which 2 are up and free then' NodeCnt=3
	scontrol update NodeName='n[1-2]' State=resume
	wait_until nodes_are_up 6
}

@test "overlaps name the other reservation, recurring and nested ones too" {
	replace_reservation Nodes='n[1-2]'
	assert_create_rejected 'it overlaps reservation "r" on 1 node (n2) from * add Flags=overlap' Nodes='n[2-3]'
	assert_create_reports 1 'jobs in "r" lose all their nodes' Nodes=ALL Users=root Flags=maint
	assert_create_reports 0 'note: new: it overlaps reservation "r"' Nodes=n2 Flags=overlap
	add_reservation s Nodes=n2 Users=bob Flags=overlap
	assert_create_reports 1 'nested three deep with "r" and "s"' Nodes=n2 Users=carol Flags=overlap
	add_reservation t Nodes=n2 Users=carol Flags=overlap
	assert_audit_reports 1 'r: it is nested three deep with "s" and "t"'
	replace_reservation Nodes=n1 StartTime=now+10days
	assert_create_reports 2 "overlaps reservation \"r\" on 1 node (n1) from $(date -d +10days +%F)" Nodes=n1 Flags=daily
	assert_create_accepted Nodes=n1 Flags=weekly
	replace_reservation Licenses=lic:8 Flags=any_nodes
	assert_create_rejected 'reservation "r" holds 8' Licenses=lic:8 Flags=any_nodes
}

@test "conflicting running jobs are listed" {
	job=$(start_job bob -w n1 -t 120 --mem=0)
	assert_create_rejected "job $job of bob runs on its nodes until * Flags=ignore_jobs" Nodes=ALL Users=root Flags=maint StartTime=now+10minutes
	assert_create_reports 1 "job $job of bob runs on its nodes" Nodes=ALL Users=root Flags=maint,ignore_jobs StartTime=now+10minutes
	assert_create_reports 1 'It reserves cores, not memory' Nodes=n1 CoreCnt=4
	assert_create_accepted Nodes=n1 StartTime=now+3hours
	add_reservation r Nodes=n1 Flags=ignore_jobs
	assert_audit_reports 1 "r: job $job of bob runs on its nodes until"
}

@test "jobs that a change blocks or ends early are listed" {
	replace_reservation Nodes='n[1-2]' Users=alice,bob StartTime=now+1hours
	assert_job_accepted --reservation=r -N2 -t 50
	for change in Nodes=n1 Nodes-=n2 NodeCnt=1; do
		assert_audit_reports 1 "job $JOB of alice cannot start: reservation \"r\" has 1 node" update Reservation=r $change
	done
	assert_audit_reports 1 "job $JOB of alice cannot start: * none in partition main" update Reservation=r Nodes=big1
	assert_audit_reports 1 "job $JOB of alice cannot start: * is for users bob" update Reservation=r Users-=alice
	assert_audit_reports 1 "job $JOB of alice is cut short" update Reservation=r Duration-=50
	assert_audit_reports 0 '0 warnings' update Reservation=r Duration=55
	scontrol update Reservation=r Nodes=n1
	assert_audit_reports 1 "job $JOB of alice cannot start"
	assert_audit_reports 0 '0 warnings' update Reservation=r Duration=70

	clear_jobs_and_reservations
	for _ in {1..12}; do assert_job_accepted -t 2-0 --hold; done
	assert_create_reports 1 'and 2 more jobs like these' Nodes=ALL Users=root Flags=maint,daily
	replace_reservation Nodes=n1
	job=$(start_job alice --reservation=r -t 50)
	assert_audit_reports 1 "job $job of alice may run until * is cut short by its end" update Reservation=r Duration=20
}

@test "a weekday or weekend reservation is an error on another day, where Slurm refuses it" {
	require_slurm 26.11 "that refusal"
	assert_create_accepted Nodes=n1 Flags=weekday "StartTime=$(date -d 'next Friday' +%F)T23:30"
	assert_create_rejected 'on a day that its weekday or weekend flag excludes' Nodes=n1 Flags=weekday \
		"StartTime=$(date -d 'next Sunday' +%F)T12:00"
	replace_reservation Nodes=n1 "StartTime=$(date -d 'next Friday' +%F)T12:00"
	assert_audit_reports 2 'flag excludes' update Reservation=r Flags+=weekend
}

@test "JSON has each diagnostic, and escapes a name" {
	replace_reservation Nodes=n1
	capture_output fairway reservation --json create Reservation=$'a"\\\e\xff' StartTime=now Duration=5 Users=bob Nodes=n1
	assert_equal "$EXIT_STATUS $(jq -c '[.errors, .warnings, (.findings[] | .severity, .kind, .reservation, .job_id)]' <<<"$STDOUT")" \
		'2 [1,0,"error","overlap","a\"\\??",null]'
	assert_equal "$(fairway --json reservation | jq -c .)" '{"errors":0,"warnings":0,"findings":[]}'
}

@test "an ordinary user learns no more than Slurm shows, and is told so" {
	set_config PrivateData=reservations,jobs,users,usage
	load_fairway_conf ''
	add_reservation secret Nodes=n1 Users=bob
	start_job bob -w n2
	SUBMITTER=alice assert_create_reports 0 "PrivateData hides it from you: others' reservations, others' jobs, who is in which account" Nodes='n[1-2]'
	[[ $STDERR != *secret* && $STDERR != *bob* ]]
	run_sacctmgr modify user alice set adminlevel=operator
	SUBMITTER=alice assert_create_reports 2 'overlaps reservation "secret" * of bob runs' Nodes='n[1-2]'
	run_sacctmgr modify user alice set adminlevel=none
}

@test "bad usage and an unreachable controller give one line and distinct exit statuses" {
	stop_daemon slurmctld
	set_config MessageTimeout=1
	for arguments in "" sing "reservation destroy" "reservation create Colour=red" "reservation create Duration=soon" \
		"reservation create NodeCnt=-1" "reservation create Flags=often" "reservation create Licenses+=a" \
		"reservation create =" "reservation update Duration=5" --colour; do
		# shellcheck disable=SC2086 # several arguments
		capture_output fairway $arguments
		assert_equal "$arguments: $EXIT_STATUS $(wc -l <<<"$STDERR")" "$arguments: 3 1"
	done
	capture_output fairway reservation create StartTime=never
	assert_stderr_matches 'StartTime is "never"; it must be a time such as'
	capture_output fairway reservation
	assert_equal "$EXIT_STATUS $(wc -l <<<"$STDERR")" "4 1"
	assert_stderr_matches 'cannot get the nodes from Slurm'
	fairway --help | grep -q reservation
	fairway reservation --help | grep -q 'create KEY=VALUE'
	set_config MessageTimeout=
	start_controller
}
