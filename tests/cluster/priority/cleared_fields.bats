#!/usr/bin/env bats
# sacctmgr clears a field with -1. slurmdbd then stores the default, but can send slurmctld INFINITE.
# bats file_tags=smoke

load ../support/cluster

wait_for_qos_field() {
	wait_until bash -c "scontrol show assoc_mgr flags=qos qos=$1 | grep -qE '\b$2\b'"
}

@test "a cleared UsageFactor counts as 1, where Slurm's own plugin charges 4294967295 for each second" {
	add_lab_account
	run_sacctmgr modify qos normal set usagefactor=5
	start_controller
	start_nodes 1
	run_sacctmgr modify qos normal set usagefactor=-1 priority=7
	wait_for_qos_field normal Priority=7
	wait_for_cycle
	# Slurm itself multiplies by the field when it tests a job against this limit.
	run_sacctmgr modify user alice set GrpTRESRunMins=cpu=121
	start_job alice -n2 -t 60
	wait_for_cycle
	assert_near "$(get_run_minutes alice)" 119 1
	assert_usage_equals_sacct alice

	stop_daemon slurmctld
	start_stock_controller
	start_job bob -t 60
	run_sacctmgr modify qos normal set usagefactor=-1
	wait_until usage_exceeds bob 4000000000
}

get_priority_state() {
	sprio --noheader --format='%i %B %F %Q %Y' | xargs
	sshare --all --noheader --parsable2 --format=Account,User,RawShares,NormShares,FairShare
}

@test "cleared priorities count as 0 and cleared shares as 1, as they do after a restart" {
	add_lab_account
	close_partition
	run_sacctmgr add qos first priority=100
	run_sacctmgr add qos second priority=10
	run_sacctmgr add qos third priority=50
	run_sacctmgr modify account lab set qos=first,second,third defaultqos=first fairshare=9
	run_sacctmgr modify user alice set priority=20 fairshare=7
	run_sacctmgr modify user bob set priority=5
	set_config PriorityWeightQOS=10000 PriorityWeightAssoc=100 PriorityWeightFairshare=10
	# The correction of the QOS must start a cycle. From 25.11 slurmdbd sends 0, which needs none.
	slurm_is_at_least 25.11 || set_config PriorityParameters=
	start_controller
	jobs=$(submit_job alice -q first),$(submit_job bob -q second),$(submit_job bob -q third)
	assert_equal "$(get_sprio_rows "$jobs" '%Q %B' | xargs)" "10000 100 1000 25 5000 25"

	run_sacctmgr modify user alice set priority=-1 fairshare=-1
	run_sacctmgr modify account lab set fairshare=-1
	run_sacctmgr modify qos third set priority=-1 grpjobs=77
	wait_for_qos_field third GrpJobs=77
	new_job=$(submit_job bob -q second)
	assert_equal "$(get_sprio_rows "$new_job" %Q)" 1000
	wait_until assert_output_equals "10000 0 1000 100 0 100" bash -c "sprio -h -o '%Q %B' -S i | head -n 3 | xargs"
	wait_for_qos_field third Priority=0
	assert_equal "$(get_share_fields RawShares alice bob) $(get_account_share_field lab RawShares)" "1 1 1"
	state=$(get_priority_state)
	restart_controller
	assert_equal "$(get_priority_state)" "$state"

	# The command reads the records that Slurm's own plugin leaves uncorrected.
	use_stock_priority
	restart_controller
	run_sacctmgr modify qos first set priority=-1
	wait_until bash -c "! scontrol show assoc_mgr flags=qos qos=first | grep -q Priority=100"
	assert_equal "$(get_sprio_rows "$(submit_job alice -q first)" %Q)" "$(slurm_is_at_least 25.11 && echo 0 || echo 10000)"
	run -0 fairway preview --json PriorityWeightQOS=500 PriorityWeightAssoc=0 PriorityWeightFairshare=0
	assert_equal "$(jq -r '[.jobs[] | "\(.qos)=\(.new_priority)"] | unique | join(" ")' <<<"$output")" \
		"first=1 second=500 third=1"
}
