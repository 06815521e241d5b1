#!/usr/bin/env bats
# Each factor's points, and the flags that change them.

load ../support/cluster

# The job of submit_reference_job has half the highest association priority, a quarter of the
# highest partition's and a fifth of the highest QOS's.
start_with_all_weights() {
	add_lab_account
	run_sacctmgr modify user alice set priority=10
	run_sacctmgr modify user bob set priority=20
	run_sacctmgr modify qos normal set priority=3
	run_sacctmgr add qos high priority=15
	add_partition low Nodes='n[1-2]' PriorityJobFactor=2 State=DOWN
	add_partition high Nodes=ALL PriorityJobFactor=8 State=DOWN
	set_config PriorityWeightAssoc=1000 PriorityWeightJobSize=800 PriorityWeightPartition=400 \
		PriorityWeightQOS=50 PriorityWeightTRES=cpu=60,mem=32
	start_controller
}

submit_reference_job() {
	submit_job alice -p low -N2 -n8 --mem=4000 -t 10 --nice=7
}

@test "each factor is its weight times its value, which NO_NORMAL_ALL and SMALL_RELATIVE_TO_TIME change" {
	start_with_all_weights
	job=$(submit_reference_job)
	assert_equal "$(get_sprio_rows "$job" '%B %J %P %Q %T %N %Y')" "500 300 100 10 cpu=30,mem=8 7 941"
	assert_equal "$(get_priority "$job")" 941
	wait_for_cycle
	assert_equal "$(get_priority "$job")" 941

	reconfigure PriorityFlags=NO_NORMAL_ALL
	job=$(submit_reference_job)
	assert_equal "$(get_sprio_rows "$job" '%B %P %Q %T')" "10000 800 150 cpu=480,mem=256000"

	reconfigure PriorityFlags=SMALL_RELATIVE_TO_TIME
	job=$(submit_reference_job)
	assert_equal "$(get_sprio_rows "$job" %J)" 40
	reconfigure PriorityFavorSmall=YES
	assert_equal "$(get_sprio_rows "$job" %J)" 760
}

@test "PriorityFavorSmall gives a job larger than the cluster 0 points, where Slurm's own plugin gives the full weight" {
	add_lab_account
	close_partition
	set_config PriorityFavorSmall=YES PriorityWeightJobSize=1000
	start_controller
	small=$(submit_job alice -N1 -n8)
	huge=$(submit_job alice -N4 -n32)
	stop_daemon slurmctld
	sed -i 's/CPUs=8/CPUs=4/' "$SLURM_CONF"
	start_controller
	assert_equal "$(get_sprio_rows "$small" %J) $(get_sprio_rows "$huge" %J)" "625 0"

	stop_daemon slurmctld
	start_stock_controller
	wait_for_stock_cycle
	assert_equal "$(get_sprio_rows "$huge" %J)" 1000
}

has_priority_of_at_least() {
	(($(get_priority "$1") >= $2))
}

@test "age grows each second up to PriorityMaxAge" {
	add_lab_account
	close_partition
	set_config PriorityWeightAge=60000 PriorityMaxAge=1
	start_controller
	job=$(submit_job alice)
	wait_until has_priority_of_at_least "$job" 3000
	accrue_time=$(SLURM_TIME_FORMAT=%s squeue -hO AccrueTime)
	assert_near "$(get_priority "$job")" "($(date +%s) - $accrue_time) * 1000" 2001
	assert_that "$(get_priority "$job") >= 2000"

	use_site_factor_probe backdate
	restart_controller
	assert_equal "$(get_priority "$job")" 60000
}

@test "a job that may not start yet accrues age, and shows in sprio, only with ACCRUE_ALWAYS" {
	add_lab_account
	close_partition
	set_config PriorityWeightAge=60000 PriorityMaxAge=1
	start_controller
	job=$(submit_job alice --begin=now+1hour)
	wait_for_cycle
	assert_equal "$(get_priority "$job") $(sprio -h | wc -l)" "1 0"

	reconfigure PriorityFlags=ACCRUE_ALWAYS
	job=$(submit_job alice --begin=now+1hour)
	wait_for_cycle
	assert_that "$(get_sprio_rows "$job" %A) >= 1000"
}

@test "a site_factor plugin is called at submission and in each cycle" {
	add_lab_account
	close_partition
	use_site_factor_probe points
	set_config PriorityParameters=
	start_controller
	job=$(submit_job alice)
	assert_equal "$(get_sprio_rows "$job" %S) $(get_priority "$job")" "100 100"
	reconfigure PriorityParameters=calc_seconds=1
	assert_equal "$(get_sprio_rows "$job" %S) $(get_priority "$job")" "200 200"
	slurm_is_at_least 23.11 || assert_logged 'site_factor/probe.*reconfigured'
}

@test "priorities stay within 1..4294967295, and an admin's SiteFactor counts without a plugin" {
	add_lab_account
	close_partition
	set_config PriorityWeightFairshare=4000000000 PriorityWeightPartition=4000000000
	start_controller
	high=$(submit_job alice)
	assert_equal "$(get_priority "$high")" 4294967295
	reconfigure PriorityWeightFairshare=10 PriorityWeightPartition=10
	low=$(submit_job alice --nice=2147483645)
	wait_for_cycle
	assert_equal "$(get_priority "$high") $(get_priority "$low")" "20 1"

	reconfigure PriorityWeightFairshare=0 PriorityWeightPartition=0
	job=$(submit_job alice)
	scontrol update job "$job" SiteFactor=77
	wait_for_cycle
	assert_equal "$(get_priority "$job")" 77
}

@test "INCR_ONLY lets a cycle raise a priority and never lower it" {
	add_lab_account
	close_partition
	run_sacctmgr modify qos normal set priority=50
	set_config PriorityFlags=INCR_ONLY,NO_NORMAL_QOS PriorityWeightQOS=1
	start_controller
	job=$(submit_job alice)
	run_sacctmgr modify qos normal set priority=80
	wait_until assert_output_equals 80 get_priority "$job"
	run_sacctmgr modify qos normal set priority=20
	wait_until assert_output_equals 20 get_sprio_rows "$job" %Q
	wait_for_cycle
	assert_equal "$(get_priority "$job")" 80
}

@test "a running job keeps its priority, unless CALCULATE_RUNNING is set" {
	add_lab_account
	run_sacctmgr modify qos normal set priority=50
	set_config PriorityFlags=NO_NORMAL_QOS PriorityWeightQOS=1
	start_controller
	start_nodes 1
	job=$(start_job alice)
	reconfigure PriorityWeightQOS=2
	assert_equal "$(get_priority "$job") $(sprio -h | wc -l)" "50 0"
	reconfigure PriorityFlags=NO_NORMAL_QOS,CALCULATE_RUNNING
	assert_equal "$(get_priority "$job") $(get_sprio_rows "$job" %Y)" "100 100"
}

@test "a TRES that is added later does not shift the weights" {
	add_lab_account
	close_partition
	set_config Licenses=zeta:10 AccountingStorageTRES=license/zeta PriorityWeightTRES=license/zeta=1000
	start_controller
	job=$(submit_job alice -L zeta:4)
	set_config AccountingStorageTRES=gres/alpha,license/zeta GresTypes=alpha
	restart_controller
	assert_equal "$(get_sprio_rows "$job" %T) $(get_priority "$job")" "license/zeta=400 400"
}
