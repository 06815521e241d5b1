#!/usr/bin/env bats
# Jobs that can never run in their reservation are refused with the reason, even before it starts.

load ../support/shared_cluster
load ../support/reservations

R=--reservation=r

# assert_oversized_jobs_rejected START_TIME_ARGUMENT
assert_oversized_jobs_rejected() {
	replace_reservation Nodes='n[1-2]' "$1"
	assert_job_rejected 'reservation "r" has 2 nodes (n[1-2]); this job needs 3. Use --nodes=2, or submit without --reservation.' $R -N3
	assert_job_rejected 'has 2 nodes' $R -N3 --hold
	assert_job_rejected 'has 2 nodes' $R -N3 --begin=now+5
	assert_job_rejected 'has 2 nodes' $R -N3 --array=1-50
	assert_equal "$(grep -c 'has 2 nodes' <<<"$STDERR")" 1
	assert_job_rejected 'has 16 CPUs; this job needs 17. Use --ntasks=16' $R -n17
	assert_job_rejected 'has 8 CPUs on 1 node; this job needs 9. Allow more --nodes' $R -n9 -N1
	capture_output submit_job alice $R -n3 -c5 --hold
	assert_stderr_matches 'has capacity for 2 such tasks; this job needs 3. Use --ntasks=2'
	# 22.05 would start it with too few CPUs, so there it gets only a warning.
	assert_equal "$EXIT_STATUS" "$(slurm_is_at_least 24.11 && echo 1 || echo 0)"
	cancel_all_jobs
	assert_job_rejected 'has no node with 12 CPUs; the largest has 8. Use --cpus-per-task=8' $R -p mixed -c12
	assert_job_rejected 'has no node with 9 CPUs; the largest has 8. Use --ntasks-per-node=8' $R -p mixed --ntasks-per-node=9
	assert_job_rejected 'has no node with 32768M of memory; the largest has 16000M. Use --mem=16000M' $R -p mixed --mem=32G
	assert_job_rejected 'has memory for 6 CPUs at 4096M each; this job needs 8. Use --ntasks=6' $R -n8 --mem-per-cpu=4G
	assert_job_rejected 'has no node with the features amd. Change --constraint' $R -p mixed -C amd
	assert_job_rejected 'has 2 nodes (n[1-2]); this job asks for n3. Change --nodelist' $R -w n3
	assert_job_rejected '--exclude leaves 0, and this job needs 1' $R -x 'n[1-2]'
	assert_job_rejected 'has 2 nodes (n[1-2]), none in partition big. Use --partition=main,mixed,short,long' $R -p big
	assert_job_rejected 'none in partition gpu. Submit without' $R -p gpu --gpus=1
	assert_job_rejected 'partition short, which allows 00:10:00; this job needs 00:30:00. Use --time=00:10:00' $R -p short -t 30
	assert_job_rejected 'partition short, which allows 1 node; this job asks for 2' $R -p short -N1-2
	assert_job_rejected 'has 0 nodes with amd; this job needs 1' $R -p mixed -C 'amd*1'
	assert_job_rejected 'has no node with 20000M of memory' $R --exclusive --mem-per-cpu=2500
	assert_job_rejected "the cluster's 10 lic licenses; this job needs 11" $R -L lic:11
	add_reservation s Nodes=n3 "$1"
	assert_job_rejected 'reservation "r" has 2 nodes' --reservation=r,s -N3

	capture_output run_as alice sbatch -D /tmp $R -N2 --exclusive : $R -N1 --exclusive --wrap=true
	assert_stderr_matches 'has 2 nodes; the components of this job cannot share nodes, and need 3'
	queue_is_empty
}

is_reservation_inactive() {
	scontrol show reservation "$1" | grep -q State=INACTIVE
}

@test "a job too large for an active reservation is refused" {
	assert_oversized_jobs_rejected StartTime=now
}

@test "a job too large for a future reservation is refused, although Slurm alone accepts it" {
	restart_with_config SchedulerParameters=defer
	assert_oversized_jobs_rejected "$TOMORROW"
	restart_with_config JobSubmitPlugins=
	assert_job_accepted $R -N3
}

@test "a refusal for a reservation outside the default partition suggests partitions" {
	for start in StartTime=now "$TOMORROW"; do
		replace_reservation Nodes=big1 "$start"
		assert_job_rejected 'has 1 node (big1), none in partition main. Use --partition=big,mixed,' $R
		replace_reservation Nodes=big1,gpu1 "$start"
		assert_job_rejected 'Use --partition=big,gpu,mixed,' $R
		replace_reservation Nodes=n1,big1 "$start"
		assert_job_rejected 'has 1 node (n1) in partition main; this job needs 2. Use --partition=mixed,' $R -N2
	done
}

@test "a job is limited to the reserved cores, GPUs and licenses" {
	replace_reservation Nodes=n1 CoreCnt=4
	assert_job_rejected 'has 4 CPUs; this job needs 6. Use --ntasks=4' $R -n6 --mem=1G
	assert_job_rejected 'has no node with all its cores, only 4 of 8. Leave out --exclusive' $R --exclusive
	scontrol update PartitionName=main MaxMemPerCPU=1000
	assert_job_rejected 'no node with 6 CPUs; the largest has 4. MaxMemPerCPU=1000 adds CPUs' $R --mem=6000
	scontrol update PartitionName=main MaxMemPerCPU=0
	replace_reservation Nodes=gpu1 "$TOMORROW"
	assert_job_rejected 'has 2 gpu; this job needs 3. Ask for at most 2' $R -p gpu --gpus=3
	assert_job_rejected 'has no node with 3 gpu; the largest has 2' $R -p gpu --gres=gpu:3
	replace_reservation Licenses=lic:4 Flags=any_nodes
	add_reservation s Licenses=lic:6 Flags=any_nodes Users=bob Duration=120
	assert_job_rejected 'reservation "s" * leaves 4 of the 6 lic licenses * Use --licenses=lic:4' $R -L lic:6
}

@test "a job is limited to the GPUs of a reservation by TRES" {
	require_slurm 23.11 "reserving GRES"
	replace_reservation PartitionName=gpu TRES=gres/gpu=1
	assert_job_rejected 'has 1 gpu; this job needs 2' $R -p gpu --gpus=2 --mem=1G
	assert_job_runs $R -p gpu --gpus=1 --mem=1G
}

@test "a job whose begin time, deadline or time limit does not fit the reservation is refused" {
	replace_reservation Nodes=n1
	assert_job_rejected 'ends at *; this job may not begin until *. Use an earlier --begin' $R --begin=now+2hours
	replace_reservation Nodes=n1 StartTime=now+2hours
	assert_job_rejected 'starts at *, too late to finish by the deadline of *. Use --deadline=' $R --deadline=now+1hours -t 10
	replace_reservation Nodes='n[1-2]'
	add_reservation next Nodes='n[1-2]' Users=bob StartTime=now+61minutes Duration=600
	assert_job_rejected 'reservation "next" * can never start in reservation "r". Use --time=01:00:00' $R -t 120
	replace_reservation Nodes=n1 StartTime=now-1minutes EndTime=now+2seconds
	wait_until is_reservation_inactive r
	assert_job_rejected 'reservation "r" ended at' $R
}

# get_next_noon WEEKDAY...: the earliest noon on one of these days that is at least a minute ahead.
get_next_noon() {
	local day earliest
	earliest=$(date -d +1minute +%FT%T)
	for day; do
		date -d "$day 12:00" +%FT%T
		date -d "$day 12:00 next week" +%FT%T
	done | sort | awk -v earliest="$earliest" '$0 > earliest && !is_printed++'
}

@test "a job that fits no gap between maintenance windows is refused" {
	add_maintenance Flags=daily StartTime=now+1hours
	assert_job_rejected 'daily maintenance "m" * no gap is that long. Use --time=23:00:00.' -t 2-0
	assert_job_notice 'cannot start before' -t 23:00:00
	assert_job_notice 'warning: * its default time limit, and no gap' -p long
	clear_jobs_and_reservations
	add_maintenance Flags=weekly StartTime=now+1hours
	assert_job_rejected 'weekly maintenance * Use --time=6-23:00:00.' -t 8-0
	clear_jobs_and_reservations
	add_maintenance Flags=hourly Duration=10
	assert_job_rejected 'hourly maintenance * Use --time=00:50:00.' -t 51
	clear_jobs_and_reservations
	add_maintenance Flags=weekday "StartTime=$(get_next_noon Monday Tuesday Wednesday Thursday Friday)"
	assert_job_rejected 'weekday maintenance * Use --time=2-23:00:00.' -t 4-0
	clear_jobs_and_reservations
	add_maintenance Flags=weekend "StartTime=$(get_next_noon Saturday Sunday)"
	assert_job_rejected 'weekend maintenance * Use --time=5-23:00:00.' -t 7-0
	clear_jobs_and_reservations
	add_maintenance Flags=time_float StartTime=now+2hours
	assert_job_rejected 'floating maintenance "m" (always 0* ahead)' -t 180
	assert_job_runs -t 60
	clear_jobs_and_reservations
	add_maintenance StartTime=now+10minutes Duration=600
	assert_job_rejected 'cannot finish by its deadline * Use --time=00:09:00' -t 60 --deadline=now+3hours
	replace_reservation Nodes='n[1-2]'
	add_maintenance Duration=120
	assert_job_rejected 'maintenance "m" * can never start in reservation "r". Submit without' $R
}

@test "srun, salloc, sbatch and their environment variables are all validated" {
	replace_reservation Nodes='n[1-2]' "$TOMORROW"
	for command in "srun $R -N3 true" "salloc $R -N3 true" "sbatch --test-only $R -N3 --wrap=true" \
		"srun --test-only $R -N3 true" "env SBATCH_RESERVATION=r sbatch -N3 --wrap=true" \
		"env SALLOC_RESERVATION=r salloc -N3 true" "env SLURM_RESERVATION=r srun -N3 true" \
		"salloc $R -N2 : $R -N1 true"; do
		# shellcheck disable=SC2086 # a command line
		capture_output run_as alice timeout 10 env -C /tmp $command
		assert_stderr_matches 'reservation "r" has 2 nodes'
		assert_equal "$command: $EXIT_STATUS" "$command: 1"
	done
}
