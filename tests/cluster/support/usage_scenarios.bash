# shellcheck shell=bash
#
# Job lifecycles after which, without decay, RawUsage must equal the usage in sacct exactly. The tests
# of a file share one cluster, and each scenario has users of its own, whose usage starts at 0.

# start_usage_cluster SETTING...: for start_shared_cluster. A cycle is five minutes unless a setting shortens it.
start_usage_cluster() {
	sed -i '/^PartitionName=main/s/$/ TRESBillingWeights=cpu=10,mem=0.01/' "$SLURM_CONF"
	set_config DebugFlags=Priority PriorityParameters= "$@"
	run_sacctmgr add qos double,short_double usagefactor=2
	add_account lab u1,u2,u3,u4,u5,u6 qos=normal,double
	add_account short alice,bob qos=normal,short_double
	start_controller
	start_nodes 3
}

run_short_jobs_scenario() {
	restart_with_config MinJobAge=2
	submit_job alice -n2 --wrap='sleep 2'
	submit_job bob -n3 -q short_double --array=1-3 --wrap='sleep 1'
	submit_job bob -n1 --begin=now+1hour
	wait_until assert_output_equals PENDING bash -c 'squeue -h --states=all -o %T | xargs'
	assert_usage_equals_sacct alice bob
	assert_equal "$(get_account_share_field short RawUsage)" $(($(get_billed_usage alice) + $(get_billed_usage bob)))
	assert_near "$(get_qos_usage short_double)" "$(get_billed_usage bob)" 0
}

run_suspend_scenario() {
	local job
	job=$(start_job u1 -n2)
	for _ in 1 2; do
		sleep 1
		scontrol suspend "$job"
		sleep 2
		scontrol resume "$job"
	done
	sleep 1
	assert_usage_equals_sacct u1
}

run_requeue_scenario() {
	local job
	job=$(start_job u2 -n2 -q double)
	sleep 2
	scontrol requeue "$job"
	wait_for_state "$job" PENDING
	wait_for_state "$job" RUNNING
	sleep 1
	scontrol suspend "$job"
	sleep 2
	scontrol resume "$job"
	sleep 1
	scontrol requeuehold "$job"
	wait_for_state "$job" PENDING
	assert_usage_equals_sacct u2
}

run_resize_scenario() {
	local job
	job=$(start_job u3 -N3 -n6 -t 60)
	sleep 2
	shrink_job "$job" 2
	sleep 2
	shrink_job "$job" 1
	sleep 2
	assert_usage_equals_sacct u3
}

run_restart_scenario() {
	local job
	job=$(start_job u4 -n2 -t 60)
	start_job u5 -n3 -t 60 -q double
	submit_job u5 --wrap='sleep 5'
	sleep 1
	scontrol suspend "$job"
	stop_daemon slurmctld
	sleep 2
	start_controller
	scontrol resume "$job"
	sleep 1
	scontrol reconfigure
	sleep 1
	assert_usage_equals_sacct u4 u5
}
