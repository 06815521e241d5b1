#!/usr/bin/env bats
# scontrol update job, and the Reservation= rules in fairway.conf.
# bats file_tags=smoke

load ../support/shared_cluster
load ../support/reservations

R=--reservation=r
Q=--qos=teaching

@test "an update is validated like a submission" {
	replace_reservation Nodes='n[1-2]'
	add_reservation other Nodes=n3 Users=bob
	assert_job_accepted --hold -N3
	assert_update_rejected 'has 2 nodes (n[1-2]); this job needs 3' "$JOB" Reservation=r
	assert_update_rejected 'is for users bob' "$JOB" Reservation=other
	assert_update_rejected 'The nearest name that you may use is "r"' "$JOB" Reservation=rr
	assert_update_accepted "$JOB" Reservation=r NumNodes=2 NumTasks=2
	assert_job_accepted --hold $R -p mixed --mem=1G
	assert_update_rejected 'this job needs 3' "$JOB" NumNodes=3
	assert_update_rejected 'none in partition big' "$JOB" Partition=big
	assert_update_rejected 'may not begin until' "$JOB" StartTime=now+2hours
	assert_update_rejected 'this job asks for n3' "$JOB" ReqNodeList=n3
	assert_update_rejected 'the features amd' "$JOB" Features=amd
	assert_update_rejected 'the largest has 16000M' "$JOB" MinMemoryNode=32000
	SUBMITTER=root assert_update_accepted "$JOB" TimeLimit=120
	assert_stderr_matches 'will be killed'
	assert_update_accepted "$JOB" NumNodes=2
	assert_job_accepted --hold $R --array=1-3
	update_job "${JOB}_2" NumNodes=3
	assert_equal "$(get_job_field "$JOB" %D | sort -u)" 1
}

@test "an update is validated before the reservation starts, and the error code matches the cause" {
	replace_reservation Nodes='n[1-2]' "$TOMORROW"
	assert_job_accepted --hold -N3
	assert_update_rejected 'has 2 nodes (n[1-2]); this job needs 3' "$JOB" Reservation=r
	assert_job_accepted $R -p mixed --mem=1G
	assert_update_rejected 'the largest has 16000M' "$JOB" MinMemoryNode=32000
	assert_stderr_matches 'Memory required by task is not available'
	assert_update_rejected 'the features amd' "$JOB" Features=amd
	assert_stderr_matches 'Invalid feature specification'
}

@test "an update of a job that is already infeasible is not refused" {
	replace_reservation Nodes='n[1-4]' "$TOMORROW"
	assert_job_accepted $R -N4 --ntasks-per-node=8
	scontrol update Reservation=r Nodes='n[1-2]'
	for change in Comment=x TimeLimit=5 Nice=5; do
		assert_update_accepted "$JOB" $change
		assert_equal "$STDERR" ""
	done
	assert_update_accepted "$JOB" NumNodes=3
	assert_stderr_matches 'warning: * this job needs 3'
	assert_update_accepted "$JOB" NumNodes=2
	assert_equal "$STDERR" ""
	assert_update_accepted "$JOB" Reservation=
}

@test "Action=warn turns refusals into warnings, for all reservations or for one" {
	replace_reservation Nodes='n[1-2]' "$TOMORROW"
	add_reservation s Nodes=n4 "$TOMORROW"
	load_fairway_conf 'Reservation=DEFAULT Action=warn' 'Reservation=s Action=refuse'
	assert_job_notice 'warning: reservation "r" has 2 nodes' $R -N3
	assert_job_rejected 'reservation "s" has 1 node' --reservation=s -N3
	scontrol update Reservation=r Nodes='n[1-3]' StartTime=now
	wait_until has_started "$JOB"
	load_fairway_conf ''
	assert_job_rejected 'has 3 nodes' $R -N4
}

@test "MaxTime, MaxNodes and AllowQOS are enforced at submission and at updates" {
	run_sacctmgr add qos teaching
	run_sacctmgr modify account fire set qos=normal,teaching
	replace_reservation Nodes='n[1-4]'
	assert_job_accepted --hold $R -N3 -t 50
	existing_job=$JOB
	load_fairway_conf 'Reservation=r MaxTime=30 MaxNodes=2 AllowQOS=teaching'
	assert_job_rejected 'allows a job the QOS teaching; this job has normal. Use --qos=teaching' $R
	assert_job_rejected 'allows a job 00:30:00; this job asks for 00:31:00. Use --time=00:30:00' $R $Q -t 31
	assert_job_rejected 'allows a job 2 nodes; this job needs 3' $R $Q -N3
	assert_job_rejected 'has 16 CPUs on 2 nodes; this job needs 17' $R $Q -n17
	assert_job_accepted $R $Q -n2 -p long
	wait_until assert_output_equals "RUNNING 30:00 1" get_job_field "$JOB" '%T %l %D'
	assert_job_accepted $R $Q -N1-4 --mem=1G
	wait_until assert_output_equals "RUNNING 10:00 2" get_job_field "$JOB" '%T %l %D'
	scancel --state=RUNNING --user=alice
	assert_job_accepted $R $Q -p short
	wait_until has_started "$JOB"
	assert_job_accepted $R $Q --hold
	assert_update_rejected 'allows a job 2 nodes' "$JOB" NumNodes=3
	assert_update_rejected 'this job has normal' "$JOB" QOS=normal
	assert_update_accepted "$existing_job" TimeLimit=40
	assert_update_rejected 'allows a job 2 nodes' "$existing_job" NumNodes=4
}

@test "the rules of the example fairway.conf apply" {
	replace_reservation Nodes=n1 "$TOMORROW"
	add_reservation class Nodes='n[2-4]'
	load_fairway_conf "$(<"$BATS_TEST_DIRNAME/../../../contrib/fairway.conf.example")"
	assert_job_notice 'warning: reservation "r" has 1 node' $R -N2
	assert_job_rejected 'allows a job 2 nodes' --reservation=class -N3
	assert_equal "$(count_in_log 'error: .*fairway.conf')" 0
}
