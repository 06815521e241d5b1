#!/usr/bin/env bats
# Who may use a reservation, and what PrivateData lets a message disclose.

load ../support/shared_cluster
load ../support/reservations

R=--reservation=r

# Adds the sub-account ember of fire, and second accounts for alice and dave, unless they exist.
add_more_accounts() {
	[[ -z $(sacctmgr --noheader show account ember) ]] || return 0
	run_sacctmgr add account ember parent=fire
	run_sacctmgr add user dave account=ember
	run_sacctmgr add user alice account=ice
}

@test "a refusal names the access list, and an account that has access" {
	add_more_accounts
	replace_reservation Nodes=n1 Users=-erin
	SUBMITTER=erin assert_job_rejected 'denies you by its list of users, -erin' $R
	replace_reservation Nodes=n1
	SUBMITTER=bob assert_job_rejected 'is for users alice; you are not among them' $R
	replace_reservation Nodes=n1 Groups=alice
	SUBMITTER=bob assert_job_rejected 'is for groups alice' $R
	replace_reservation Nodes=n1 Accounts=-fire
	SUBMITTER=dave assert_job_rejected "denies account fire; this job's account is ember. Use --account=water" $R -A ember
	replace_reservation Nodes=n1 Users=alice Accounts=ice
	assert_job_rejected "is for users alice in accounts ice *; this job's account is fire. Use --account=ice" $R -A fire
	assert_job_runs $R -A ICE
	replace_reservation Nodes=n1 Accounts=fire
	SUBMITTER=dave assert_job_rejected 'accounts fire and their sub-accounts; * is water. Use --account=ember' $R
	SUBMITTER=dave assert_job_runs $R -A ember
	replace_reservation Nodes=n1 Flags=time_float StartTime=now+1hours
	assert_job_rejected 'has Flags=TIME_FLOAT' $R
}

# Prints sbatch's exit status for each pair of access lists, each user and each of the user's accounts.
print_access_table() {
	local users accounts pair
	for users in "" Users=alice Users=-alice Groups=dave; do
		for accounts in "" Accounts=fire Accounts=-fire Accounts=-ember; do
			[[ $users$accounts ]] || continue
			# shellcheck disable=SC2086 # they may be empty
			replace_reservation Nodes=n1 $users $accounts 2>/dev/null || continue
			for pair in alice:fire alice:ice bob:fire dave:ember dave:water root:root; do
				capture_output submit_job "${pair%:*}" --hold $R -A "${pair#*:}"
				echo "$users $accounts $pair $EXIT_STATUS"
			done
		done
	done
}

@test "access is the same as without the plugin" {
	add_more_accounts
	fairway_table=$(print_access_table)
	clear_jobs_and_reservations
	restart_with_config JobSubmitPlugins=
	assert_equal "$fairway_table" "$(print_access_table)"
	assert_that "$(grep -c ' 0$' <<<"$fairway_table") > 20 && $(grep -c ' 1$' <<<"$fairway_table") > 20"
}

@test "an unknown name gets the nearest one that the user may use, and is printed literally" {
	add_reservation class Nodes=n1
	add_reservation clash Nodes=n2 Users=bob
	add_reservation workshop Nodes=n3
	assert_job_rejected 'there is no reservation "clahs". The nearest name that you may use is "class"' --reservation=clahs
	assert_job_rejected 'is "workshop"' --reservation=class,WORKSHOP
	SUBMITTER=carol assert_job_rejected 'there is no reservation "clas". Submit without' --reservation=clas
	assert_job_rejected 'no reservation "%n%s?x?[2J"' --reservation=$'%n%s\nx\e[2J'
	assert_job_rejected 'there is no reservation "xxxx' --reservation="$(head -c 1000 /dev/zero | tr '\0' x)"
	assert_job_rejected 'reservation list is longer than the 1024 characters' --reservation="$(head -c 100000 /dev/zero | tr '\0' x)"
}

@test "PrivateData=reservations hides the names, lists, nodes and times of others' reservations" {
	restart_with_config PrivateData=reservations
	add_reservation secret Nodes='n[3-4]' Users=bob
	add_reservation r Nodes='n[1-2]'
	assert_job_rejected 'there is no reservation "secret" that you may use' --reservation=secret
	hidden_message=$STDERR
	assert_job_rejected 'there is no reservation "secres" that you may use' --reservation=secres
	assert_equal "${STDERR/secres/secret}" "$hidden_message"
	assert_job_rejected 'has 2 nodes (n[1-2])' $R -N3

	add_maintenance Flags=daily StartTime=now+2hours
	assert_job_accepted -t 5:00:00
	assert_job_rejected 'this job can never start, for a reason that the site keeps private. Ask for less --time.' -t 2-0
	[[ $STDERR != *[0-9]* && $STDERR != *maintenance* ]]
	SUBMITTER=root assert_job_rejected 'daily maintenance "m"' -t 2-0
}

@test "PrivateData=nodes hides the resources of nodes" {
	restart_with_config PrivateData=nodes
	replace_reservation Nodes='n[1-2]' "$TOMORROW"
	assert_job_rejected 'keeps private' $R -p mixed --mem=32G
	[[ $STDERR != *[0-9]* ]]
}
