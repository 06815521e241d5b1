#!/usr/bin/env bats
# What a job is charged, and the limits that depend on the plugin's counters. With a UsageFactor of
# 60, a second is charged as a minute.
# bats file_tags=smoke

load ../support/cluster

@test "MAX_TRES bills the largest of a node's TRES, and fractions of a billing unit count" {
	add_lab_account
	sed -i '/^PartitionName=main/s/$/ TRESBillingWeights=cpu=1.5,mem=1G/' "$SLURM_CONF"
	set_config PriorityFlags=MAX_TRES
	start_controller
	start_nodes 1
	submit_job alice -n1 --mem=4G --wrap='sleep 2'
	job=$(submit_job bob -n1 --mem=1G --wrap='sleep 4')
	wait_until queue_is_empty
	assert_usage_equals_sacct alice
	assert_equal "$(sacct -nXP -u alice -o AllocTRES | cut -d, -f1)" billing=4
	assert_equal "$(get_share_field bob RawUsage)" $(($(sacct -nX -j "$job" -o ElapsedRaw) * 3 / 2))
}

@test "a partition's QOS is charged as well, by the job's UsageFactor" {
	add_lab_account
	run_sacctmgr modify qos normal set usagefactor=3
	run_sacctmgr add qos shared usagefactor=100
	sed -i '/^PartitionName=main/s/$/ QOS=shared/' "$SLURM_CONF"
	start_controller
	start_nodes 1
	start_job alice -n2
	sleep 2
	assert_usage_equals_sacct alice
	assert_near "$(get_qos_usage shared)" "$(get_billed_usage alice)" 0
	assert_near "$(get_qos_usage normal)" "$(get_billed_usage alice)" 0
}

start_with_usage_factor() {
	add_lab_account
	run_sacctmgr modify qos normal set usagefactor=60
	start_controller
	start_nodes 1
}

# assert_blocked_then_started USER QOS REASON: a running job counts for 120 CPU-minutes, and a pending
# one requests 2. They fit a limit of 112 only once the first has run for 5 seconds.
assert_blocked_then_started() {
	local first second
	first=$(start_job "$1" -q "$2" -n2 -t 1)
	second=$(submit_job "$1" -q "$2" -n2 -t 1)
	wait_until assert_output_equals "$3" get_job_field "$second" %r
	wait_for_state "$second" RUNNING
	job_has_state "$first" RUNNING
	assert_that "$(get_job_field "$first" %M | cut -d: -f2 | sed 's/^0//') >= 5"
	assert_usage_equals_sacct "$1"
}

@test "a job blocked by an account's or a QOS's GrpTRESRunMins starts as the run-minutes fall" {
	run_sacctmgr add qos limited usagefactor=60 GrpTRESRunMins=cpu=112
	add_account limited carol GrpTRESRunMins=cpu=112
	add_account unlimited dave qos=limited
	start_with_usage_factor
	assert_blocked_then_started carol normal AssocGrpCPURunMinutesLimit
	assert_blocked_then_started dave limited QOSGrpCPURunMinutesLimit
}

@test "a job blocked by MaxTRESRunMinsPerUser or PerAccount starts as the run-minutes fall" {
	require_slurm 24.05 "that limit"
	run_sacctmgr add qos per_user usagefactor=60 MaxTRESRunMinsPerUser=cpu=112
	run_sacctmgr add qos per_account usagefactor=60 MaxTRESRunMinsPerAccount=cpu=112
	add_account limited carol,dave qos=per_user,per_account
	start_with_usage_factor
	assert_blocked_then_started carol per_user MaxCpuRunMinsPerUser
	assert_blocked_then_started dave per_account MaxCpuRunMinsPerAccount
}

@test "GrpTRESMins and GrpWall count what has run, and stop the next job" {
	start_with_usage_factor
	job=$(submit_job alice -n4 -t 1 --wrap='sleep 3')
	wait_for_state "$job" COMPLETED
	assert_usage_equals_sacct alice
	minutes=$(($(sacct -nX -j "$job" -o ElapsedRaw)))
	assert_equal "$(get_cpu_count "$(get_account_share_field lab GrpTRESRaw)")" $((4 * minutes))
	assert_equal "$(get_qos_counter normal GrpTRESMins cpu)" $((4 * minutes))
	assert_near "$(get_qos_counter normal GrpWall)" $minutes 0

	run_sacctmgr modify account lab set GrpWall=2
	job=$(submit_job bob -t 1)
	wait_until assert_output_equals AssocGrpWallLimit get_job_field "$job" %r
	run_sacctmgr modify account lab set GrpWall=-1 GrpTRESMins=cpu=8
	wait_until assert_output_equals AssocGrpCPUMinutesLimit get_job_field "$job" %r
}

# start_and_modify_job START_COMMAND: shrinks and suspends a job, then changes its limit and UsageFactor.
start_and_modify_job() {
	add_lab_account
	run_sacctmgr modify qos normal set usagefactor=60
	"$@"
	start_nodes 2
	job=$(start_job alice -N2 -n4 -t 10)
	sleep 2
	shrink_job "$job" 1
	scontrol suspend "$job"
	scontrol update job "$job" TimeLimit=5
	run_sacctmgr modify qos normal set usagefactor=30
}

@test "run-minutes are the remaining time, after any change to a job" {
	start_and_modify_job start_controller
	wait_for_cycle
	IFS=: read -r cpus _ seconds <<<"$(get_job_field "$job" %C:%M)"
	assert_equal "$(get_run_minutes alice)" $((cpus * (300 - 10#$seconds) / 2))
	cancel_all_jobs
	assert_equal "$(list_nonzero_run_minutes)" ""
}

# bats test_tags=long
@test "stock leaks run-minutes after the same changes" {
	start_and_modify_job start_stock_controller
	cancel_all_jobs
	wait_for_stock_cycle
	assert_that "$(get_run_minutes alice) > 0"
}

@test "a pending heterogeneous job neither adds nor subtracts run-minutes" {
	add_lab_account
	run_sacctmgr add qos shared
	sed -i '/^PartitionName=main/s/$/ QOS=shared/' "$SLURM_CONF"
	set_config PriorityParameters=
	start_controller
	start_nodes 1
	start_job alice -n2 -t 60
	run_as alice sbatch -D /tmp -o /dev/null -t 30 -n8 : -t 30 -n8 --wrap=true
	sleep 5
	assert_equal "$(get_run_minutes alice)" 120
	assert_equal "$(get_qos_counter normal GrpTRESRunMins cpu) $(get_qos_counter shared GrpTRESRunMins cpu)" '120 120'
}

# run_minutes_exceed USER MINUTES
run_minutes_exceed() {
	assert_that "$(get_run_minutes "$1") > $2"
}

@test "a new time limit changes run-minutes by the current UsageFactor, before the next cycle" {
	require_slurm 23.11 "weighting that change by the UsageFactor"
	add_lab_account
	set_config PriorityParameters=calc_seconds=8
	start_controller
	start_nodes 1
	job=$(start_job alice -n1 -t 100)
	run_sacctmgr modify qos normal set usagefactor=3
	wait_until run_minutes_exceed alice 290
	scontrol update job "$job" TimeLimit=50
	assert_near "$(get_run_minutes alice)" 147 3
}
