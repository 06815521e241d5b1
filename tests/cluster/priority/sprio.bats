#!/usr/bin/env bats
# The rows that sprio shows each user. Each test also runs Slurm's own plugin, which must agree.
# bats file_tags=smoke

load ../support/cluster

# Jobs 1 and 2 are alice's and bob's in lab, job 3 is carol's in other. dave coordinates lab and erin
# is an operator.
start_with_three_jobs() {
	add_lab_account
	add_account other carol,dave,erin
	run_sacctmgr add coordinator account=lab names=dave
	run_sacctmgr modify user erin set adminlevel=operator
	close_partition
	add_partition spare Nodes=ALL State=DOWN
	set_config PriorityWeightPartition=10 "$@"
	start_controller
	submit_job alice --mcs-label="${LAB-}"
	submit_job bob -p main,spare --mcs-label="${LAB-}"
	submit_job carol -p spare --mcs-label="${OTHER-}"
}

list_visible_jobs() {
	run_as "$1" sprio --noheader --format=%i "${@:2}" | xargs | tr -d ' '
}

list_jobs_by_user() {
	local user
	for user in alice carol dave erin root; do echo "$user:$(list_visible_jobs $user)"; done | xargs
}

list_filtered_jobs() {
	echo "$(list_visible_jobs root -j 3) $(list_visible_jobs root -u bob) $(list_visible_jobs root -p spare)" \
		"$(list_visible_jobs root -p main,spare -u alice,carol) [$(list_visible_jobs root -p mai)]"
}

list_jobs_by_user_and_filter() {
	echo "$(list_jobs_by_user) / $(list_filtered_jobs)"
}

# assert_with_both_plugins EXPECTED FUNCTION
assert_with_both_plugins() {
	assert_equal "$($2)" "$1"
	use_stock_priority
	restart_controller
	wait_until assert_output_equals "$1" "$2"
}

@test "without PrivateData everyone sees every job, and sprio filters by job, user and partition" {
	start_with_three_jobs
	assert_with_both_plugins "alice:1223 carol:1223 dave:1223 erin:1223 root:1223 / 3 22 23 13 []" list_jobs_by_user_and_filter
}

@test "PrivateData=jobs shows a job to its owner, its account's coordinators and operators" {
	start_with_three_jobs PrivateData=jobs
	assert_with_both_plugins "alice:1 carol:3 dave:122 erin:1223 root:1223" list_jobs_by_user
}

@test "MCS privatedata shows a job to those who share its label" {
	LAB=lab OTHER=other start_with_three_jobs PrivateData=jobs MCSPlugin=mcs/account \
		MCSParameters=enforced,select,privatedata
	assert_with_both_plugins "alice:122 carol:3 dave:3 erin:1223 root:1223" list_jobs_by_user
}
