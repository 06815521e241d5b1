#!/usr/bin/env bats
# A plugin that was built against other structures than the daemon's, as after a vendor's patch.
# bats file_tags=smoke

load ../support/cluster

# build_with_extra_member PLUGIN MEMBER: relinks PLUGIN with an ABI check that sees an extra member before MEMBER.
build_with_extra_member() {
	local objects
	mapfile -t objects < <(find "$FAIRWAY_BUILD/plugins" -path "*/.libs/$1_la-*.o")
	mkdir -p "$CLUSTER/mismatched"
	(cd "$FAIRWAY_BUILD" && "$FAIRWAY_CC" "$FAIRWAY_C_STANDARD" -shared -fPIC -o "$CLUSTER/mismatched/$1.so" \
		"-D$2=patch[4], *$2" -I. -I"$BATS_TEST_DIRNAME/../../.." -isystem "$FAIRWAY_SLURM_SOURCE" \
		-I"$FAIRWAY_SLURM/include" \
		"$BATS_TEST_DIRNAME/../../../plugins/compat/abi_check.c" "${objects[@]}" libadapter.a libpolicy.a -lm)
	set_config "PluginDir=$CLUSTER/mismatched:$(find_stock_plugin_directory)"
}

# assert_refuses_to_start RECORD
assert_refuses_to_start() {
	run -1 timeout 20 slurmctld -D
	[[ $output =~ "ABI mismatch: sizeof($1) is "[0-9]+" in slurmctld, expected "[0-9]+ ]] || fail "$output"
}

@test "the priority plugin refuses another association record" {
	build_with_extra_member priority_multifactor_fairway max_tres_ctld
	assert_refuses_to_start slurmdb_assoc_rec_t
}

@test "the priority plugin refuses another job record" {
	add_lab_account
	close_partition
	start_controller
	submit_job alice
	stop_daemon slurmctld
	build_with_extra_member priority_multifactor_fairway batch_host
	assert_refuses_to_start job_record_t
}

# From 24.05 the job record is checked at the load, and 22.05 does not start without a partition.
@test "it checks the first record of a kind that had none at the start" {
	add_lab_account
	if slurm_is_at_least 24.05; then
		kind=part_record_t field=allow_uids create_record=(scontrol create PartitionName=main Nodes=ALL)
		sed -i '/^PartitionName=/d' "$SLURM_CONF"
	else
		# Slurm does not ask the plugin to score a held job.
		kind=job_record_t field=batch_host create_record=(submit_job alice --hold)
	fi
	build_with_extra_member priority_multifactor_fairway $field
	start_controller
	wait_for_cycle
	assert_equal "$(count_in_log 'ABI mismatch')" 0
	run "${create_record[@]}"
	wait_until has_ended "$(<"$CLUSTER/slurmctld.id")"
	assert_equal "$(count_in_log "ABI mismatch: sizeof[(]${kind}[)]")" 1
}

@test "it logs a mismatch in the first reservation once, and keeps running since it reads none" {
	add_lab_account
	close_partition
	build_with_extra_member priority_multifactor_fairway core_resrcs
	start_controller
	submit_job alice
	wait_for_cycle
	assert_equal "$(count_in_log 'ABI mismatch')" 0
	scontrol create reservation ReservationName=first Users=alice Nodes=n1 StartTime=now+1hour Duration=10
	wait_until log_has_more "ABI mismatch: sizeof[(]slurmctld_resv_t[)]" 0
	submit_job alice
	wait_for_cycle
	assert_equal "$(count_in_log 'ABI mismatch')" 1
}

@test "a filter that finds another configuration record switches itself off" {
	add_lab_account
	set_config PriorityType=priority/multifactor JobSubmitPlugins=reservation_fairway
	build_with_extra_member job_submit_reservation_fairway mail_prog
	start_controller
	assert_logged "ABI mismatch: sizeof[(]slurm_conf_t[)]"
	assert_logged 'reservation_fairway is disabled and accepts every job'
	submit_job alice
}

@test "a filter switches itself off at the first reservation, even if an update reads it first" {
	add_lab_account
	set_config PriorityType=priority/multifactor JobSubmitPlugins=reservation_fairway
	build_with_extra_member job_submit_reservation_fairway core_resrcs
	start_controller
	job=$(submit_job alice --hold -N2)
	scontrol create reservation ReservationName=first Users=alice Nodes=n1 StartTime=now+1hour Duration=10
	assert_equal "$(count_in_log 'is disabled and accepts')" 0
	run_as alice scontrol update job "$job" Reservation=first
	submit_job alice --reservation=first -N2
	assert_equal "$(count_in_log "ABI mismatch: sizeof[(]slurmctld_resv_t[)]")" 1
	assert_equal "$(count_in_log 'is disabled and accepts')" 1
}
