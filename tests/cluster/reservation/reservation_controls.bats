#!/usr/bin/env bats
# Jobs that can run are accepted: with no message, or with a notice of a delay or an early end.
# bats file_tags=smoke

load ../support/shared_cluster
load ../support/reservations

R=--reservation=r

@test "each form of reservation accepts its jobs with no message" {
	local forms=(Flags={weekday,weekend})
	# 26.11 refuses the flag that excludes today.
	! slurm_is_at_least 26.11 || forms=("${forms[$(date +%u) > 5]}")
	for form in Users=alice,bob Accounts=fire,ice "Users=alice Accounts=fire" Users=-erin \
		Accounts=-water,-ice Groups=alice Flags={hourly,daily,weekly} "${forms[@]}" CoreCnt=4; do
		# shellcheck disable=SC2086 # several arguments
		replace_reservation Nodes=n1 Duration=30 $form
		assert_job_runs $R -n4 --mem=1G
	done
	replace_reservation NodeCnt=2
	assert_job_runs $R -N2
	replace_reservation NodeCnt=2 Flags=replace
	assert_job_runs $R -N2
	replace_reservation PartitionName=big Nodes=ALL
	assert_job_runs $R
	replace_reservation Nodes=n4 Flags=magnetic
	assert_job_runs
	assert_job_runs -N3
	replace_reservation Nodes='n[1-2]'
	add_reservation s Nodes=n2 Users=bob Flags=overlap
	add_reservation t Nodes=n2 Users=carol Flags=overlap
	SUBMITTER=bob assert_job_runs --reservation=s
	SUBMITTER=carol assert_job_runs --reservation=t
}

@test "a job is accepted if any of its ranges, lists or alternatives is feasible" {
	replace_reservation Nodes='n[1-2]'
	assert_job_runs $R -N1-4
	assert_job_runs $R -p big,main
	assert_job_runs $R -p mixed -C 'amd|intel'
	assert_job_runs $R -N2 -n40 --overcommit
	assert_job_runs $R --array=1-5 -N2
	assert_job_runs $R -t 120 --time-min=10
	assert_job_runs $R -L lic:2
	SBATCH_RESERVATION=r assert_job_runs
	capture_output run_as alice sbatch -D /tmp -o /dev/null $R -N1 --exclusive : $R -N1 --exclusive --wrap='sleep 600'
	assert_equal "$EXIT_STATUS $STDERR" "0 "
	wait_until assert_output_equals "RUNNING RUNNING" bash -c 'squeue -ho %T | xargs'
	cancel_all_jobs
	add_reservation s Nodes=n3
	assert_job_runs --reservation=s,r -N2
	replace_reservation Nodes=n1,big1
	assert_job_runs $R
	replace_reservation PartitionName=main Nodes='n[1-2]'
	assert_job_runs $R -p mixed
	replace_reservation Nodes=n1 Flags=daily
	assert_job_accepted $R --begin=now+1450minutes
}

@test "FLEX and ANY_NODES let a job use resources outside the reservation" {
	replace_reservation Nodes=n1 Flags=flex
	assert_job_runs $R -N3
	assert_job_runs $R -p big
	assert_job_runs $R -t 120
	assert_job_accepted $R --begin=now+2hours
	replace_reservation Nodes=n1 Flags=flex "$TOMORROW"
	assert_job_runs $R
	replace_reservation Licenses=lic:4 Flags=any_nodes
	assert_job_runs $R -N4 -L lic:2
	assert_job_runs $R -L lic:6
}

@test "no reservation blocks a job in a MAINT reservation, and only MAINT blocks one in an OVERLAP" {
	replace_reservation Nodes=n1 Users=bob Duration=120
	add_reservation over Nodes=n1 Flags=overlap
	assert_job_runs --reservation=over
	add_maintenance Duration=120
	SUBMITTER=root assert_job_runs --reservation=m -w n1
	assert_job_rejected 'maintenance "m" * can never start in reservation "over"' --reservation=over
}

@test "a job that will be killed at the reservation's end gets a notice with the kill time" {
	replace_reservation Nodes=n1 StartTime=now-5minutes
	end=$(scontrol show reservation r | grep -oP 'EndTime=\K\S+')
	assert_job_notice "reservation \"r\" ends at $end, so this job will be killed then, after at most 00:5* of its 02:00:00. --time=00:54:00 would fit." $R -t 120
	assert_job_notice 'will be killed' $R -t 58
	assert_job_notice 'of its 1-00:00:00' $R -p long
	capture_output run_as alice sbatch --test-only $R -t 120 --wrap=true
	assert_stderr_matches 'will be killed'
	cancel_all_jobs
	restart_with_config ResvOverRun=10
	assert_job_accepted $R -t 60
	assert_job_notice "ends at $end, so this job will be killed at " $R -t 70
}

@test "a job that cannot finish before maintenance gets the window and a time limit that fits" {
	add_maintenance StartTime=now+30minutes
	window=$(scontrol show reservation m | sed -n '1s/.*StartTime=\(\S*\) EndTime=\(\S*\).*/\1 to \2/p')
	assert_job_notice "maintenance \"m\" ($window) * cannot start before ${window#* to }. Use --time=00:29:00 to start sooner." -t 60
	assert_job_notice 'its default time limit' -p long
	cancel_all_jobs
	assert_job_runs -t 29
	assert_job_runs -t 60 --time-min=10
	assert_job_accepted -t 60 --begin=now+2hours
	clear_jobs_and_reservations
	add_maintenance Nodes='n[1-3]' Flags=daily StartTime=now+30minutes
	assert_job_runs -t 2-0
	assert_job_rejected 'no gap' -t 2-0 -N2
	assert_job_accepted -t 2-0 -N2 -p main,mixed
}

@test "a job that fits between daily windows only when daylight saving time ends gets that date" {
	restart_controller TZ=CET-1CEST,M3.5.0,M10.5.0/3
	add_maintenance Flags=daily StartTime="$(date -ud tomorrow +%F)T12:00:00"
	assert_job_notice 'cannot start before 2*-10-' -t 24:00:00 --begin=now+2days
	assert_job_rejected 'no gap is that long' -t 24:01:00 --begin=now+2days
}

@test "a drained node causes a notice, not a refusal" {
	replace_reservation Nodes=n1
	add_reservation s Nodes=n1 "$TOMORROW"
	scontrol update NodeName=n1 State=drain Reason=test
	assert_job_accepted --reservation=s
	assert_job_notice 'has nodes that are down or drained' $R
	scontrol update NodeName=n1 State=resume
	wait_until has_started "$JOB"
}

@test "an unsatisfiable --prefer is dropped, and SLURM_RESERVATION causes a notice in sbatch" {
	replace_reservation Nodes='n[1-2]'
	assert_job_notice '--prefer=amd is dropped' $R -p mixed --prefer=amd
	wait_until has_started "$JOB"
	assert_job_runs $R -p mixed --prefer=intel
	SLURM_RESERVATION=r assert_job_notice 'sbatch ignores SLURM_RESERVATION'
	replace_reservation Nodes=n1 Flags=no_hold_jobs_after_end "$TOMORROW"
	assert_job_notice 'warning: reservation "r" has 1 node' $R -N2
}

# This test discards slurmctld's state, so it is the last.
@test "the checks work without slurmdbd" {
	stop_daemon slurmctld
	rm -r "$CLUSTER"/state/*
	restart_with_config AccountingStorageType= AccountingStorageHost= AccountingStorageEnforce= AccountingStorageTRES=
	replace_reservation Nodes=n1 Accounts=fire
	assert_job_runs $R -A fire
	assert_job_rejected 'is for accounts fire' $R -A ice
	assert_job_rejected 'has 1 node' $R -A fire -N2
	add_maintenance Flags=daily StartTime=now+2hours
	assert_job_rejected 'its default time limit, and no gap' -p long
}
