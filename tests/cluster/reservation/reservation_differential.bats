#!/usr/bin/env bats
# Random jobs are submitted with the plugin a day before their reservation, then without it to an idle
# cluster while the reservation is active. No job that the plugin refuses may start.
# FAIRWAY_SEEDS="7 8 9" selects other seeds.

load ../support/cluster
load ../support/reservations
load ../support/random_cluster

JOBS_PER_SEED=60

# create_random_reservation SEED MINUTES_UNTIL_START
create_random_reservation() {
	local arguments
	RANDOM=$1
	pick_random Nodes={n1,'n[1-2]','n[1-3]','n[1-2],big1','n1,gpu1','n[3-4],big1,gpu1',ALL} \
		"Nodes=n1 CoreCnt=4" "Nodes=big1 CoreCnt=3" "Nodes=n1 Flags=flex" "Licenses=lic:3 Flags=any_nodes"
	arguments=$REPLY
	# shellcheck disable=SC2086 # several arguments
	replace_reservation $arguments StartTime=now+"$2"minutes Duration=120
	pick_random n1 n2 big1
	if has_random_chance 40 && [[ $arguments != *flex* ]]; then add_maintenance Nodes="$REPLY" StartTime=now+$(($2 + 45))minutes Duration=600; fi
	get_random_number 1 7
	if has_random_chance 40 && [[ $arguments != *flex* ]]; then
		add_reservation s Licenses=lic:"$REPLY" Flags=any_nodes Users=bob StartTime=now+"$2"minutes Duration=600
	fi
}

# add_random_option PERCENT OPTION...: with that probability, appends one of the options to OPTIONS.
add_random_option() {
	pick_random "${@:2}"
	if has_random_chance "$1"; then OPTIONS+=("$REPLY"); fi
}

set_random_options() {
	OPTIONS=()
	add_random_option 85 -p{mixed,mixed,all,all,all,usual,usual,capped,gpu,big\,main,short}
	add_random_option 45 -N{1,1,2,2,3,1-3,2-4}
	add_random_option 45 -n{2,3,4,6,8,9,12,16,17,25}
	add_random_option 25 -c{2,3,5,8,12}
	add_random_option 15 --ntasks-per-node={1,2,4,8,10}
	add_random_option 40 --mem={1G,15000,17000,40G} --mem-per-cpu={500,2000,2500,5000,20000}
	add_random_option 15 -C{intel,amd,'intel|amd','intel&amd','[intel|amd]','amd*1'}
	add_random_option 12 --gpus={1,2,3} --gres=gpu:{1,2} --gpus-per-task=1
	[[ ${OPTIONS[*]} != *--g* ]] || add_random_option 30 --cpus-per-gpu={2,5} --mem-per-gpu={10G,20G}
	add_random_option 8 --threads-per-core=1 --ntasks-per-core=1 --ntasks-per-socket=2 --tmp=1G
	add_random_option 12 -w{n1,n2,n3,big1,'n[1-2]'}
	add_random_option 5 --prefer={intel,amd}
	add_random_option 12 -x{n1,'n[1-2]',big1}
	add_random_option 15 --exclusive --overcommit --mincpus=9
	add_random_option 15 -Llic:{1,4,8,10}
	add_random_option 50 -t{5,30,60,100}
}

# record_fairway_decisions SEED: writes "refused" or "accepted" and the options of each job that Slurm
# itself does not refuse.
record_fairway_decisions() {
	create_random_reservation "$1" 1440
	for _ in $(seq $JOBS_PER_SEED); do
		set_random_options
		capture_output submit_job alice --hold --reservation=r "${OPTIONS[@]}"
		if ((!EXIT_STATUS)); then
			echo "accepted ${OPTIONS[*]}"
		elif [[ $STDERR == *'reservation "'[rs]'"'* || $STDERR == *'maintenance "m"'* ]]; then
			echo "refused ${OPTIONS[*]}"
		fi
	done >"$CLUSTER/decisions-$1"
}

allocate_immediately() {
	capture_output run_as alice env -C /tmp salloc --no-shell --immediate --reservation=r "$@"
}

# record_slurm_results SEED: appends whether each job starts. Unlike the scheduler, an immediate
# allocation does not fall back from --prefer, so it is retried without.
record_slurm_results() {
	local arguments without_prefer
	create_random_reservation "$1" 0
	while read -r -u 7 -a arguments; do
		allocate_immediately "${arguments[@]:1}"
		if ((EXIT_STATUS)) && [[ ${arguments[*]} == *--prefer* ]]; then
			mapfile -t without_prefer < <(printf '%s\n' "${arguments[@]:1}" | grep -v -- --prefer)
			allocate_immediately "${without_prefer[@]}"
		fi
		echo "${arguments[0]} $( ((EXIT_STATUS)) && echo pending || echo starts) seed $1: ${arguments[*]:1}"
		((EXIT_STATUS)) || cancel_all_jobs
	done 7<"$CLUSTER/decisions-$1" >>"$CLUSTER/results"
}

count_results() {
	grep -c "^$1" "$CLUSTER/results" || true
}

# compare_with_slurm SEED...: requires 50 started and 50 refused jobs per six seeds, so that the
# comparison covers both.
compare_with_slurm() {
	local seed min_count=$((50 * $# / 6))
	configure_filter_cluster
	add_partition all Nodes=ALL
	add_partition usual Nodes=ALL DefMemPerCPU=3000
	add_partition capped Nodes=ALL MaxMemPerCPU=1500 MaxCPUsPerNode=6
	sed -i '/^NodeName=big1/s/CPUs=16/Sockets=2 CoresPerSocket=4 ThreadsPerCore=2/' "$SLURM_CONF"
	start_controller
	start_nodes 4 big1 gpu1
	for seed; do record_fairway_decisions "$seed"; done
	clear_jobs_and_reservations
	set_config JobSubmitPlugins=
	restart_controller
	wait_until nodes_are_up 6
	for seed; do record_slurm_results "$seed"; done

	echo "# $(count_results '') jobs; $(count_results 'accepted starts') start; of the rest $(count_results 'refused pending') are refused and $(count_results 'accepted pending') missed" >&3
	grep -E '^(refused starts|accepted pending)' "$CLUSTER/results" || true
	assert_equal "$(count_results 'refused starts')" 0
	assert_that "$(count_results 'accepted starts') >= $min_count && $(count_results 'refused pending') >= $min_count"
	assert_that "$(count_results 'refused pending') >= 0.95 * ($(count_results 'refused pending') + $(count_results 'accepted pending'))"
}

@test "no job that the plugin refuses starts without it, and it refuses 95% of those that do not start" {
	# shellcheck disable=SC2086 # several seeds
	compare_with_slurm ${FAIRWAY_SEEDS:-1 2 3}
}

# bats test_tags=long
@test "the comparison with Slurm alone holds for six seeds" {
	compare_with_slurm 1 2 3 4 5 6
}

submit_mixed_jobs() {
	local options job
	for _ in {1..8}; do
		for options in "--reservation=r -N3" "--reservation=r -t 120 -w n1" --reservation=rr --reservation=s \
			"-t 2-0" "-t 5:00:00" "--reservation=r -N2 : --reservation=r -N1"; do
			# shellcheck disable=SC2086 # several options
			run_as "$1" sbatch -D /tmp -o /dev/null --hold $options --wrap=true || true
		done
		job=$(submit_job "$1" --hold)
		run_as "$1" scontrol update job "$job" Reservation=r NumNodes=3 || true
	done
}

@test "concurrent submissions and updates show no race under ThreadSanitizer" {
	configure_filter_cluster PriorityType=priority/multifactor PrivateData=reservations
	# 22.05 makes one call at a time, and the plugin relies on that to reread its file.
	! slurm_is_at_least 23.02 || set_config JobSubmitPlugins=concurrent_submit,reservation_fairway
	echo 'Reservation=r MaxTime=180' >"$FAIRWAY_CONF"
	start_sanitized_controller tsan job_submit_reservation_fairway \
		CONCURRENT_FILTER="$(get_sanitized_directory tsan)/job_submit_reservation_fairway.so"
	add_reservation r Nodes='n[1-2]' Accounts=fire,ice
	add_reservation s Nodes=n3 Users=dave
	add_maintenance Flags=daily StartTime=now+3hours
	clients=()
	for user in alice bob carol erin alice bob carol erin; do
		submit_mixed_jobs $user >>"$CLUSTER/client_output" 2>&1 &
		clients+=($!)
	done
	for minutes in {61..80}; do scontrol update Reservation=r Duration="$minutes" >/dev/null; done
	wait "${clients[@]}"
	assert_that "$(grep -c 'has 2 nodes' "$CLUSTER/client_output") >= 128"
	assert_equal "$(grep -sh -B8 -A8 job_submit_reservation_fairway "$CLUSTER"/races.* | head -n 60)" ""
}
