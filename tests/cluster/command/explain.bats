#!/usr/bin/env bats
# fairway explain and fairway share, each test with a cluster of its own.
# bats file_tags=smoke

load ../support/cluster
load ../support/output_assertions

get_queue_position() {
	fairway explain --json "$1" | jq '.places[0].place'
}

# bats test_tags=long
@test "the fair-share explanation is the same under Slurm's own plugin" {
	add_fire_and_ice
	start_with_four_jobs start_stock_controller
	assert_fairshare_explanation
}

@test "under the other algorithms LevelFS is n/a, and the level is still named" {
	add_fire_and_ice PriorityFlags=NO_FAIR_TREE
	start_with_four_jobs start_stock_controller
	assert_output_contains 'n/a over-served' fairway share alice
	assert_near "$(fairway share bob --json | jq '.associations[0].factor')" "$(get_share_field bob FairShare)" 1e-6
	assert_output_contains 'their common ancestor is root, under which account ice (shares over usage 6.5)' fairway explain 2 3
}

@test "the explained order is the order in which jobs then start" {
	add_fire_and_ice PreemptType=preempt/qos PreemptMode=REQUEUE SchedulerType=sched/builtin
	add_partition urgent Nodes=ALL PriorityTier=5 State=DOWN
	run_sacctmgr add qos boss preempt=normal
	run_sacctmgr modify account fire set qos=normal,boss
	start_controller
	start_nodes 1
	scontrol create Reservation=flex StartTime=now Duration=60 Nodes=n1 Users=alice Flags=flex,ignore_jobs
	scontrol update Reservation=flex Users=alice,bob,carol,dave
	submit_exclusive_job() { submit_job "$1" --exclusive -w n1 --time=1 --wrap="echo \$SLURM_JOB_ID >>/run/starts" "${@:2}"; }
	install -m 666 /dev/null /run/starts
	plain=$(submit_exclusive_job bob --reservation=flex)
	identical=$(submit_exclusive_job bob --reservation=flex)
	nice=$(submit_exclusive_job dave --reservation=flex --nice=9000)
	best=$(submit_exclusive_job carol --reservation=flex)
	boss=$(submit_exclusive_job alice --reservation=flex --qos=boss)
	fixed=$(submit_exclusive_job alice --reservation=flex)
	unreserved=$(submit_job dave --exclusive --time=1)
	scontrol update job "$fixed" Priority=99999
	wait_for_cycle
	assert_output_contains 'because its QOS boss may preempt jobs of normal' fairway explain "$fixed" "$boss"
	assert_output_contains "and an admin set that of job $fixed" fairway explain "$fixed" "$best"
	assert_output_contains 'An admin set that priority, which overrides all factors' fairway explain "$fixed"
	assert_output_contains 'because their priorities' fairway explain "$plain" "$identical"
	assert_output_contains 'chiefly from nice (+9000)' fairway explain "$nice" "$plain"
	assert_output_contains "Job $nice is ahead of job $unreserved because it has the reservation flex" fairway explain "$unreserved" "$nice"
	urgent=$(submit_job alice -p urgent)
	assert_output_contains 'its partition urgent has PriorityTier 5 against 1' fairway explain "$unreserved" "$urgent"
	expected_order=$(for job in $plain $identical $nice $best $boss $fixed; do echo "$(get_queue_position "$job") $job"; done | sort -n | cut -d' ' -f2)
	assert_equal "$(get_queue_position "$unreserved")" 7
	scontrol update PartitionName=main State=UP
	wait_until assert_output_equals "$expected_order" cat /run/starts
}

@test "ineligible jobs get a reason, and arrays and jobs in several partitions get their positions" {
	add_fire_and_ice PriorityWeightPartition=100
	add_partition other Nodes=ALL PriorityJobFactor=4 State=DOWN
	start_controller
	held=$(submit_job bob --hold)
	admin_held=$(submit_job bob)
	scontrol hold "$admin_held"
	array=$(submit_job dave --array=1-10)
	multi_partition=$(submit_job bob -p main,other)
	assert_output_contains "is held by its user, until scontrol release $held" fairway explain "$held"
	assert_output_contains 'is held by an admin' fairway explain "$admin_held"
	assert_output_contains 'waits for its dependency, afterok' fairway explain "$(submit_job bob -d "afterok:$held")"
	assert_output_contains 'may not begin until 2099' fairway explain "$(submit_job bob --begin=2099-01-01)"
	assert_output_contains "Job $held has no position in the queue, since it is held" fairway explain "$multi_partition" "$held"
	assert_output_contains "Job ${array}_[1-10] of dave is pending" fairway explain "${array}_4"
	assert_equal "$(fairway explain "$multi_partition" --json | jq -r '.places[] | "\(.partition) \(.place) \(.in_line) \(.priority)"' | sort | xargs)" \
		"main 11 11 $(get_sprio_rows "$multi_partition" '%r %Y' | sed -n 's/main //p') other 1 1 $(get_sprio_rows "$multi_partition" '%r %Y' | sed -n 's/other //p')"
}

start_with_run_minutes_limit() {
	add_fire_and_ice "$@"
	sed -i 's/ State=DOWN//' "$SLURM_CONF"
	run_sacctmgr modify account fire set GrpTRESRunMins=cpu=1000
	start_controller
	start_nodes 2
	start_job alice -n8 --time=100 >/dev/null
}

@test "a job blocked by TRESRunMins gets the time until it fits, or that it never can" {
	start_with_run_minutes_limit
	blocked=$(submit_job bob -n4 --time=100)
	assert_output_contains 'blocked by GrpTRESRunMins cpu=1000 of account fire: it requires 400 TRES-minutes' fairway explain "$blocked"
	assert_output_contains 'It fits in 25 minutes, if no other job starts and none ends early. It fits now with --time=50.' fairway explain "$blocked"
	assert_output_contains 'It can never fit: its size allows --time=125 at most.' fairway explain "$(submit_job bob -n8 --time=200)"
	read -r used free < <(run_as bob fairway share --json | jq -r '.associations[0].limits[0] | "\(.used) \(.headroom)"')
	assert_near "$used" 798 2
	assert_output_contains "GrpTRESRunMins cpu=1000 of account fire: " run_as bob fairway share
	assert_equal $((used + free)) 1000
	scontrol update job "$blocked" TimeLimit=50
	wait_for_state "$blocked" RUNNING
}

# bats test_tags=long
@test "a job starts at the predicted time, under its QOS's limit" {
	add_fire_and_ice
	sed -i 's/ State=DOWN//' "$SLURM_CONF"
	run_sacctmgr modify account fire set GrpTRESRunMins=cpu=1
	run_sacctmgr modify qos normal set GrpTRESRunMins=cpu=17
	start_controller
	start_nodes 2
	start_job alice -n8 --time=2 >/dev/null
	blocked=$(submit_job bob -n3 --time=1)
	expected_start=$(($(date +%s) + $(fairway explain "$blocked" --json | jq '.places[0].run_minutes.fits_in_seconds')))
	assert_output_contains 'of QOS normal' fairway explain "$blocked"
	wait_for_state "$blocked" RUNNING
	assert_near "$(SLURM_TIME_FORMAT=%s get_job_field "$blocked" %S)" "$expected_start + 2" 3
}

@test "the forecast states its assumption, and is what sshare shows once the usage has decayed" {
	add_fire_and_ice PriorityFlags=DEPTH_OBLIVIOUS PriorityDecayHalfLife=7-0
	start_controller
	assert_output_contains 'it is back at its share after 25 days' fairway share bob
	assert_output_contains 'That assumes that all others run enough to keep their usage' fairway share bob
	forecast=$(fairway share alice --json | jq '.associations[0].forecast[0].factors[1].factor')
	stop_daemon slurmctld
	seed_usage alice=6000 carol=2000
	start_controller
	assert_near "$(get_share_field alice FairShare)" "$forecast" 2e-4
	reconfigure PriorityDecayHalfLife=0 PriorityUsageResetPeriod=MONTHLY
	assert_output_contains 'does not decay here: the factor rises only as others run. All usage is cleared at the start of each month' fairway share alice
}

@test "under PrivateData a user sees nothing of others, and is told what is hidden" {
	start_with_run_minutes_limit PrivateData=jobs,usage,users,accounts,partitions,nodes
	run_sacctmgr modify user dave set AdminLevel=Operator
	run_sacctmgr modify qos normal set GrpTRESRunMins=cpu=1000
	own=$(submit_job bob -n4 --time=100)
	other=$(submit_job carol -n32)
	assert_output_contains "PrivateData hides other people's jobs, so its position is not known" run_as bob fairway explain "$own"
	assert_output_contains 'PrivateData hides the running jobs, so when it will fit is not known. It fits now with --time=50' run_as bob fairway explain "$own"
	assert_output_contains 'bob in fire has the fair-share factor 0.600' run_as bob fairway share
	assert_output_contains 'PrivateData hides the parent accounts' run_as bob fairway share
	assert_output_contains "PrivateData hides other people's jobs" run_as bob fairway preview PriorityWeightFairshare=80
	assert_exits_with_error 2 "there is no job $other, or PrivateData hides it" run_as bob fairway explain "$own" "$other"
	assert_exits_with_error 2 'has no association, or PrivateData hides it' run_as bob fairway share alice
	assert_exits_with_error 2 'needs the account tree, which PrivateData hides' run_as bob fairway preview PriorityFlags=NO_FAIR_TREE
	assert_exits_with_error 2 'needs the partitions, which PrivateData hides' run_as bob fairway preview PriorityWeightPartition=5
	for arguments in "explain $own" share 'preview PriorityWeightAge=5'; do
		# shellcheck disable=SC2086 # expands to several arguments
		assert_equal "$(run_as bob fairway --json $arguments | grep -cE 'alice|carol|dave|\bice\b')" 0
	done
	assert_equal "$(run_as bob fairway explain "$own" --json | jq -c '.places[0] | [.place, .in_line]')" '[null,null]'
	assert_output_contains 'their common ancestor is root' run_as dave fairway explain "$own" "$other"
}

@test "without slurmdbd, and under priority/basic, the subcommands report what is available" {
	close_partition
	set_config AccountingStorageType= AccountingStorageEnforce= PriorityType=priority/basic
	start_controller
	submit_job alice && submit_job bob
	assert_output_contains 'position 2 of 2 in the queue' fairway explain 2
	assert_output_contains 'priority/basic' fairway explain 2
	assert_output_contains 'Jobs that move: 2 of 2' fairway preview PriorityType=priority/multifactor_fairway PriorityWeightJobSize=100
	assert_exits_with_error 2 'no slurmdbd' fairway share
}
