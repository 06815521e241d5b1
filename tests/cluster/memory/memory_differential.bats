#!/usr/bin/env bats
# Random requests are submitted with the memory filter, and then run without it on the idle cluster.
# FAIRWAY_SEEDS="7 8 9" selects other seeds, with the full sample for each.

load ../support/cluster
load ../support/memory

FULL_REQUEST_COUNT=120

# add_random_option CHOICE...: appends one of the choices to OPTIONS. The table in doc/figures.md
# depends on this exact sequence of draws.
add_random_option() {
	local choices=("$@")
	OPTIONS+=" ${choices[RANDOM % $#]}"
}

# Sets OPTIONS, with the memory option last.
generate_job() {
	OPTIONS=
	add_random_option "-p "{main,big,mixed,percpu,percpu,pernode,pernode} "-p "gpu{,cpu,cap}" --gpus="{1,2}
	add_random_option "" "" -n{2,4,8,12} "-N2" "-N2 -n6" "-N1 -n4" "-N2 --ntasks-per-node=3"
	add_random_option "" "" "" -c{2,3}
	add_random_option "" "" "" "" --exclusive
	if [[ $OPTIONS == *gpus* ]] && ((RANDOM % 2)); then
		add_random_option --mem-per-gpu={1000,7000,16000,17000}
	else
		add_random_option --mem={500,8000,8001,12000,16000,16001,40000} --mem-per-cpu={500,1000,2000,2001,3000,8000,17000}
	fi
}

# run_job OPTIONS: prints the job's CPU count and its maximum memory on a node, if it starts at once.
run_job() {
	# shellcheck disable=SC2016,SC2086 # the job expands it; several options
	run_as alice salloc --quiet --immediate $1 sh -c 'scontrol --details show job $SLURM_JOB_ID' 2>/dev/null |
		awk -v RS='[ \n]' -F= '$1 == "NumCPUs" { cpus = $2 } $1 == "Mem" && $2 > max { max = $2 }
			END { if (cpus) print cpus, max }'
	wait_until queue_is_empty
}

# submit_random_jobs COUNT SEED...: sets JOBS to the options, and MESSAGES to the filter's responses.
submit_random_jobs() {
	local seed
	JOBS=() MESSAGES=()
	for seed in "${@:2}"; do
		RANDOM=$seed
		for _ in $(seq "$1"); do
			generate_job
			# shellcheck disable=SC2086 # several options
			capture_output submit_job alice --hold $OPTIONS
			[[ $STDERR == *"tasks per node, to keep"* ]] || JOBS+=("$OPTIONS") MESSAGES+=("$STDERR")
		done
		cancel_all_jobs
	done
}

# compare_with_slurm COUNT SEED...: with COUNT requests for each seed.
compare_with_slurm() {
	local index job message cpus memory accepted_count=0 over_limit_count=0 infeasible_count=0 detected_count=0
	start_memory_cluster
	submit_random_jobs "$@"
	restart_with_config JobSubmitPlugins=
	for index in "${!JOBS[@]}"; do
		job=${JOBS[index]} message=${MESSAGES[index]}
		read -r cpus memory <<<"$(run_job "$job")"
		if [[ -z $cpus ]]; then
			# A job that cannot start with any memory is left to Slurm.
			[[ $(run_job "${job% *} --mem=20") ]] || continue
			((++infeasible_count))
			if [[ $message == *error:* ]]; then ((++detected_count)); else echo "not detected:$job"; fi
		elif [[ $message == *"MaxMemPerNode in"* ]]; then
			((++over_limit_count))
			((memory > 8000)) || echo "within MaxMemPerNode in this allocation:$job"
		else
			((++accepted_count))
			[[ $message != *error:* ]] || fail "rejected:$job: $message"
			[[ $job != *pernode* && $job != *gpucap* ]] || ((memory <= 8000)) || fail "exceeds MaxMemPerNode:$job"
			[[ $message != *gets\ [0-9]* || $message == *"gets $cpus CPUs"* ]] || fail "got $cpus CPUs:$job: $message"
		fi
	done
	echo "# $accepted_count start and are accepted, $over_limit_count start and are rejected for MaxMemPerNode," \
		"$detected_count of $infeasible_count others are rejected" >&3
	assert_that "$accepted_count > 20 && $detected_count >= 0.9 * $infeasible_count"
}

@test "a job that Slurm can start is rejected only for MaxMemPerNode, and no accepted job exceeds it" {
	local request_count=${FAIRWAY_SEEDS:+$FULL_REQUEST_COUNT}
	# shellcheck disable=SC2086 # several seeds
	compare_with_slurm "${request_count:-35}" ${FAIRWAY_SEEDS:-1 2 3}
}

# bats test_tags=long
@test "the same holds for a larger sample of requests" {
	compare_with_slurm $FULL_REQUEST_COUNT 4 5 6
}
