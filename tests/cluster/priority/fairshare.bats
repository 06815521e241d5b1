#!/usr/bin/env bats
# The three fair-share algorithms, as sshare and sprio show them.

load ../support/cluster

# Each test calls start_empty_cluster or use_worked_example.
setup() {
	:
}

teardown() {
	[[ ${BATS_TEST_COMPLETED-} ]] || tail -n 40 "$CLUSTER/slurmctld.log"
	stop_daemon slurmctld KILL
}

start_empty_cluster() {
	stop_daemon slurmdbd KILL
	create_cluster
	set_config PriorityDecayHalfLife=0 PriorityUsageResetPeriod=NONE DebugFlags=Priority SlurmctldDebug=verbose
	start_accounting
}

# The tree of the worked example in Slurm's classic fair-share guide. The rest of the usage is root's.
add_worked_example() {
	run_sacctmgr modify user root set fairshare=0
	add_account a "" fairshare=40
	add_account b u1 parent=a fairshare=30
	add_account c u2,u3 parent=a fairshare=10
	add_account d "" fairshare=60
	add_account e u4 parent=d fairshare=25
	add_account f u5 parent=d fairshare=35
	seed_usage u1=200 u2=250 u4=250 root=300
}

# Consecutive tests share the database, and start from the same configuration and saved state.
use_worked_example() {
	if [[ ! -f $CLUSTER/example.conf ]]; then
		start_empty_cluster
		add_worked_example
		backup_state
		cp "$SLURM_CONF" "$CLUSTER/example.conf"
	fi
	restore_state
	cp "$CLUSTER/example.conf" "$SLURM_CONF"
	: >"$CLUSTER/slurmctld.log"
}

CLASSIC="0.408479 0.022097 0.125000 0.500000 0.749154"
FAIR_TREE="0.666667 0.333333 0.500000 0.833333 1.000000"
# 2^-R, with R = R(parent) * r^k computed from the formula in Slurm's depth-oblivious guide.
DEPTH_OBLIVIOUS="0.589340 0.031250 1.000000 0.739613 1.000000"

get_example_shares() {
	get_share_fields "${1:-FairShare}" u{1..5}
}

@test "classic: the worked example in Slurm's guide is reproduced, in sshare and in sprio" {
	use_worked_example
	close_partition
	set_config PriorityFlags=NO_FAIR_TREE PriorityWeightFairshare=1000000
	start_controller
	assert_equal "$(get_example_shares)" "$CLASSIC"
	assert_equal "$(get_example_shares EffectvUsage)" "0.387500 0.275000 0.150000 0.250000 0.145833"
	assert_equal "$(get_sprio_rows "$(submit_job u1)" %F) $(get_sprio_rows "$(submit_job u5)" %F)" "408479 749154"
}

@test "classic: the dampening factor applies, also when scontrol changes it" {
	use_worked_example
	close_partition
	set_config PriorityFlags=NO_FAIR_TREE PriorityWeightFairshare=1000000 FairShareDampeningFactor=2 \
		PriorityParameters=
	start_controller
	job=$(submit_job u4)
	assert_equal "$(get_share_field u4 FairShare) $(get_sprio_rows "$job" %F)" "0.707107 707107"
	scontrol fsdampeningfactor 4
	wait_until assert_output_equals 840896 get_sprio_rows "$job" %F
}

@test "Fair Tree is the default, and LevelFS is shares over usage" {
	use_worked_example
	start_controller
	assert_equal "$(get_example_shares)" "$FAIR_TREE"
	assert_equal "$(get_example_shares LevelFS)" "1.000000 0.500000 inf 1.000000 inf"
	assert_equal "$(get_account_share_field a LevelFS) $(get_account_share_field d LevelFS)" "0.888889 2.400000"
}

@test "depth-oblivious is the documented formula from the first cycle, where stock is not" {
	use_worked_example
	close_partition
	set_config PriorityFlags=DEPTH_OBLIVIOUS PriorityWeightFairshare=1000000 PriorityParameters=
	start_controller
	job=$(submit_job u2)
	assert_equal "$(get_sprio_rows "$job" %F)" 31250
	assert_equal "$(get_example_shares)" "$DEPTH_OBLIVIOUS"

	restart_controller
	assert_equal "$(get_sprio_rows "$job" %F)" 31250
	scontrol reconfigure
	assert_equal "$(get_sprio_rows "$job" %F)" 31250
	assert_equal "$(get_example_shares)" "$DEPTH_OBLIVIOUS"

	stop_daemon slurmctld
	use_stock_priority
	start_controller
	assert_that "$(get_share_field u2 FairShare) > 0.5"
}

@test "a reconfigure switches between the algorithms in every direction" {
	local -A expected=([FAIR_TREE]=$FAIR_TREE [NO_FAIR_TREE]=$CLASSIC [DEPTH_OBLIVIOUS]=$DEPTH_OBLIVIOUS)
	use_worked_example
	set_config PriorityParameters=
	start_controller
	for flags in NO_FAIR_TREE DEPTH_OBLIVIOUS FAIR_TREE DEPTH_OBLIVIOUS NO_FAIR_TREE FAIR_TREE; do
		set_config PriorityFlags=$flags
		scontrol reconfigure
		wait_until assert_output_equals "${expected[$flags]}" get_example_shares
		assert_equal "$(get_share_field u2 NormShares)" "$([[ $flags == FAIR_TREE ]] && echo 0.500000 || echo 0.050000)"
	done
}

@test "stock 22.05 keeps the old algorithm's shares after such a switch; later releases restart" {
	use_worked_example
	start_stock_controller
	set_config PriorityFlags=NO_FAIR_TREE
	scontrol reconfigure
	wait_for_stock_cycle
	assert_equal "$(get_share_field u2 NormShares)" "$(slurm_is_at_least 23.11 && echo 0.050000 || echo 0.500000)"
}

@test "sshare works on a host without StateSaveLocation" {
	use_worked_example
	set_config PriorityFlags=NO_FAIR_TREE
	start_controller
	mkdir "$CLUSTER/login"
	sed '/^StateSaveLocation/s|=.*|=/nowhere|' "$SLURM_CONF" >"$CLUSTER/login/slurm.conf"
	assert_equal "$(SLURM_CONF=$CLUSTER/login/slurm.conf run_as u1 sshare -nUPo FairShare 2>&1)" 0.408479
}

# add_tied_accounts FIRST SECOND: they can be named so that Slurm lists them in either order.
add_tied_accounts() {
	add_account "$1" a1,a2
	add_account "$2" b1,b2
	seed_usage a1=100 a2=900 b1=300 b2=700
}

@test "Fair Tree merges the children of tied accounts, where stock does not" {
	start_empty_cluster
	add_tied_accounts a b
	start_controller
	assert_equal "$(get_share_fields FairShare a1 b1 b2 a2)" "0.800000 0.600000 0.400000 0.200000"

	stop_daemon slurmctld
	start_stock_controller
	wait_for_stock_cycle
	assert_equal "$(get_share_fields FairShare a1 b1 b2 a2 | tr ' ' '\n' | sort -u | wc -l)" 3
}

@test "Fair Tree's result for tied accounts does not depend on their order" {
	start_empty_cluster
	add_tied_accounts z b
	start_controller
	assert_equal "$(get_share_fields FairShare a1 b1 b2 a2)" "0.800000 0.600000 0.400000 0.200000"
}

@test "FairShare=parent and zero shares, on users and accounts" {
	start_empty_cluster
	run_sacctmgr modify user root set fairshare=0
	add_account top u1,u2
	add_account transparent u3 parent=top fairshare=parent
	add_account other u4
	add_account none u5 fairshare=0
	run_sacctmgr modify user u2 set fairshare=parent
	seed_usage u1=100 u2=200 u3=300 u4=400
	close_partition
	set_config PriorityWeightFairshare=1000000
	start_controller
	# u3 is a sibling of u1 under top, u2 is first there, and the two with no shares are last.
	assert_equal "$(get_example_shares)" "0.666667 0.833333 0.500000 1.000000 0.333333"

	reconfigure PriorityFlags=NO_FAIR_TREE
	assert_equal "$(get_example_shares NormShares)" "0.250000 0.500000 0.250000 0.500000 0.000000"
	assert_equal "$(get_example_shares)" "0.378929 0.435275 0.287175 0.574349 0.000000"
	assert_equal "$(get_sprio_rows "$(submit_job u2)" %F)" 435275
}

@test "a user who was just added is ranked at once, not at the next cycle" {
	start_empty_cluster
	add_lab_account
	seed_usage alice=100 bob=200
	close_partition
	set_config PriorityWeightFairshare=1000 PriorityParameters=
	start_controller
	run_sacctmgr add user carol account=lab
	job=$(wait_until submit_job carol && squeue -ho %i)
	assert_equal "$(get_priority "$job")" 750
	wait_until assert_output_equals "0.750000 0.500000 0.250000" get_share_fields FairShare carol alice bob
}
