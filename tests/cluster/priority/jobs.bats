#!/usr/bin/env bats
# Jobs that are held, moved, requeued, or heterogeneous, or that request several partitions or QOS.
# bats file_tags=smoke

load ../support/cluster

# Every job in the QOS normal has priority 1000 until the test changes the QOS.
start_with_qos_priority() {
	add_lab_account
	run_sacctmgr modify qos normal set priority=1000
	set_config PriorityFlags=NO_NORMAL_QOS PriorityWeightQOS=1 "$@"
	start_controller
}

set_qos_priority() {
	run_sacctmgr modify qos normal set priority="$1"
	wait_until bash -c "scontrol show assoc_mgr flags=qos | grep -q ' Priority=$1'"
	wait_for_cycle
}

@test "a refresh skips held jobs until they are released, and reaches every task of an array" {
	close_partition
	start_with_qos_priority
	submitted_held=$(submit_job alice --hold)
	held_later=$(submit_job alice)
	scontrol hold "$held_later"
	array=$(submit_job alice --array=1-6)
	scontrol update job "${array}_[2-3]" Nice=10
	set_qos_priority 2000
	assert_equal "$(squeue -rh -j "$array" --sort=i -o '%K:%Q' | sort | xargs)" "1:2000 2:1990 3:1990 4:2000 5:2000 6:2000"
	scancel "$array"
	assert_equal "$(get_priority "$submitted_held") $(get_priority "$held_later") $(sprio -h | wc -l)" "0 0 0"
	scontrol release "$submitted_held,$held_later"
	assert_equal "$(get_priority "$submitted_held") $(get_priority "$held_later")" "2000 2000"
}

@test "a priority that an admin set stays, in every partition, until it is held and released" {
	close_partition
	add_partition other Nodes=ALL State=DOWN
	start_with_qos_priority
	job=$(submit_job alice -p main,other)
	scontrol update job "$job" Priority=77
	set_qos_priority 2000
	restart_controller
	assert_equal "$(get_priority "$job") $(get_sprio_rows "$job" %Y | xargs)" "77 77 77"
	scontrol hold "$job"
	scontrol release "$job"
	assert_equal "$(get_priority "$job")" 2000
	wait_until assert_output_equals $'2000\n2000' get_sprio_rows "$job" %Y
}

@test "scontrol top keeps its order through later cycles" {
	close_partition
	start_with_qos_priority SchedulerParameters=enable_user_top
	first=$(submit_job alice)
	second=$(submit_job alice --nice=50)
	run_as alice scontrol top "$second"
	set_qos_priority 2000
	assert_equal "$(squeue -h --sort=-p -o %i | xargs)" "$second $first"
	assert_equal "$(get_priority "$second") $(get_priority "$first")" "2000 1950"
}

@test "a requeued job is scored again" {
	start_with_qos_priority
	start_nodes 1
	job=$(start_job alice)
	set_qos_priority 2000
	scontrol update partition=main State=DOWN
	scontrol requeue "$job"
	wait_until assert_output_equals 2000 get_priority "$job"
}

@test "each component of a heterogeneous job is scored by its own size, and the job runs" {
	close_partition
	add_lab_account
	set_config PriorityWeightTRES=cpu=3200
	start_controller
	run_as alice sbatch -D /tmp -o /dev/null -t 5 -n2 : -t 5 -n6 --wrap='exec sleep 600'
	wait_for_cycle
	assert_equal "$(sprio -h -o '%i %Y' | xargs)" "1 200 2 600"
	start_nodes 2
	scontrol update partition=main State=UP
	wait_until assert_output_equals "RUNNING RUNNING" bash -c 'squeue -ho %T | xargs'
	wait_until usage_exceeds alice 0
	assert_usage_equals_sacct alice
}

ROW_FORMAT='%r %Y %J %P %Q %T'

@test "each row of a job in several partitions is that of the same job submitted there alone" {
	add_lab_account
	add_partition one Nodes=n1 PriorityJobFactor=1 PriorityTier=1 MaxTime=10 State=DOWN \
		DefMemPerCPU=1000 TRESBillingWeights=cpu=1,mem=1G
	add_partition two Nodes='n[1-2]' PriorityJobFactor=0 PriorityTier=3 MaxTime=40 State=DOWN
	add_partition all Nodes=ALL PriorityJobFactor=4 PriorityTier=2 DefaultTime=5 State=DOWN \
		DefMemPerNode=3000 TRESBillingWeights=cpu=1,node=5
	set_config PriorityFlags=SMALL_RELATIVE_TO_TIME PriorityWeightJobSize=100000 \
		PriorityWeightPartition=1000 PriorityWeightTRES=cpu=800,mem=1600,billing=2400
	start_controller
	job=$(submit_job alice -n2 -p one,two,all)
	single_jobs=$(for partition in one two all; do submit_job alice -n2 -p $partition; done | paste -sd,)
	assert_equal "$(get_sprio_rows "$single_jobs" %Y | sort -u | wc -l)" 3
	assert_equal "$(get_sprio_rows "$job" "$ROW_FORMAT" | sort)" "$(get_sprio_rows "$single_jobs" "$ROW_FORMAT" | sort)"
	wait_for_cycle
	assert_equal "$(get_sprio_rows "$job" "$ROW_FORMAT" | sort)" "$(get_sprio_rows "$single_jobs" "$ROW_FORMAT" | sort)"

	stop_daemon slurmctld
	start_stock_controller
	wait_for_stock_cycle
	[[ $(get_sprio_rows "$job" "$ROW_FORMAT" | sort) != "$(get_sprio_rows "$single_jobs" "$ROW_FORMAT" | sort)" ]]
}

@test "the scheduler starts a job in the partition where it ranks highest, after changes too" {
	add_lab_account
	close_partition
	for partition in one two three; do
		add_partition $partition Nodes=n1 State=DOWN
	done
	set_config PriorityWeightPartition=1000
	start_controller
	job=$(submit_job alice -p one,two)
	scontrol update job "$job" Partition=one,two,three
	scontrol update partition=three PriorityJobFactor=9
	scontrol update partition=one PriorityTier=0
	wait_for_cycle
	for partition in one two three; do
		scontrol update partition=$partition State=UP
	done
	start_nodes 1
	wait_until assert_output_equals "RUNNING three" get_job_field "$job" '%T %P'
}

add_qos_and_partition() {
	add_lab_account
	add_partition other Nodes=ALL PriorityJobFactor=4 State=DOWN
	run_sacctmgr add qos high priority=10
	run_sacctmgr add qos low priority=1
	run_sacctmgr modify account lab set qos=normal,high,low
	set_config PriorityWeightQOS=1000 PriorityWeightPartition=40
}

@test "each row of a job with several QOS is that of the same job submitted there alone" {
	require_slurm 24.11 "a list of QOS"
	close_partition
	add_qos_and_partition
	start_controller
	# Until the scheduler sorts by each QOS in a single partition, such a job has its lowest priority.
	assert_equal "$(get_priority "$(submit_job alice -q high,low)")" "$(slurm_is_at_least 26.11 && echo 1010 || echo 110)"
	job=$(submit_job alice -p main,other -q low)
	scontrol update job "$job" QOS=normal,high,low
	single_jobs=$(for partition in main other; do for qos in normal high low; do
		submit_job alice -p $partition -q $qos
	done; done | paste -sd,)
	wait_for_cycle
	assert_equal "$(get_sprio_rows "$job" %Y | sort -n | xargs)" "10 40 110 140 1010 1040"
	assert_equal "$(get_sprio_rows "$job" "%n $ROW_FORMAT" | sort)" "$(get_sprio_rows "$single_jobs" "%n $ROW_FORMAT" | sort)"

	# The rows of Slurm's own plugin depend on the QOS that a scheduler last considered, so none may run.
	stop_daemon slurmctld
	set_config SchedulerParameters=sched_interval=-1,bf_interval=-1
	start_stock_controller
	scontrol update job "$job" QOS=high,low,normal
	wait_for_stock_cycle
	[[ $(get_sprio_rows "$job" "%n $ROW_FORMAT" | sort) != "$(get_sprio_rows "$single_jobs" "%n $ROW_FORMAT" | sort)" ]]
}

# run_arrays_with_several_qos START_FUNCTION
run_arrays_with_several_qos() {
	require_slurm 24.11 "a list of QOS"
	add_qos_and_partition
	set_config MinJobAge=2
	"$1"
	start_nodes 1
	submit_job alice -q high,low --array=1-20 --wrap=true
	submit_job alice -q high,low,normal -p main,other --array=1-20 --wrap=true
}

@test "arrays with several QOS run and are purged without crashing the controller" {
	run_arrays_with_several_qos start_controller
	wait_until assert_output_equals "" squeue -h --states=all
	wait_for_cycle
	controller_responds
}

# bats test_tags=long
@test "with Slurm's own plugin, arrays with several QOS crash the controller" {
	require_slurm_before 25.05 "that crash"
	run_arrays_with_several_qos start_stock_controller
	wait_until has_ended "$(<"$CLUSTER/slurmctld.id")"
}

@test "a job with several QOS in one partition is queued by the highest" {
	require_slurm 26.11 "that order"
	close_partition
	add_qos_and_partition
	run_sacctmgr modify qos normal set priority=5
	start_controller
	start_nodes 1
	earlier_job=$(submit_job bob -n8 -w n1 -q normal)
	job=$(submit_job alice -n8 -w n1 -q low,high)
	assert_matches "$(fairway explain "$job" "$earlier_job" | xargs)" "[Jj]ob $job .* ahead of job $earlier_job"
	scontrol update partition=main State=UP
	wait_until assert_output_equals "RUNNING high" get_job_field "$job" '%T %q'
	job_has_state "$earlier_job" PENDING
}

@test "a new job with several QOS starts in the partition where it ranks highest" {
	require_slurm 24.11 "a list of QOS"
	close_partition
	add_qos_and_partition
	set_config PriorityParameters=
	start_controller
	job=$(submit_job alice -p main,other -q high,low)
	wait_until log_has_more "JobId=$job partition=other qos=high priority=1040 " 0
	scontrol update partition=main State=UP
	scontrol update partition=other State=UP
	start_nodes 1
	wait_until assert_output_equals "RUNNING other high 1040" get_job_field "$job" '%T %P %q %Q'
}
