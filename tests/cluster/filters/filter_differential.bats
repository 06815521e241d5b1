#!/usr/bin/env bats
# Random jobs on a random cluster run their scripts without and then with both filters, and the
# advice of each rejection is tested. FAIRWAY_SEEDS="7 8 9" selects other clusters, with the full
# sample for each.
# shellcheck disable=SC2016 # the jobs expand their variables

load ../support/cluster
load ../support/memory
load ../support/random_cluster

FULL_JOB_COUNT=24
# For each seed.
JOB_COUNT=${FAIRWAY_SEEDS:+$FULL_JOB_COUNT}
JOB_COUNT=${JOB_COUNT:-7}
RANDOM_SEEDS=${FAIRWAY_SEEDS:-1 2 3}
MAX_MEMORY=24000

# add_random_item PERCENT CHOICE...: appends one of the choices to the array ITEMS.
add_random_item() {
	pick_random "${@:2}"
	if has_random_chance "$1"; then ITEMS+=("$REPLY"); fi
}

# generate_partition NAME NODES [OPTION...]
generate_partition() {
	ITEMS=("${@:3}")
	add_random_item 30 DefMemPerCPU={500,1500} DefMemPerNode={3000,9000}
	add_random_item 15 MaxMemPerCPU={1500,3000}
	add_random_item 15 MaxCPUsPerNode={4,6} OverSubscribe=EXCLUSIVE
	add_random_item 20 SelectTypeParameters=CR_{Core,Socket_Memory,Core_Memory}
	[[ $2 != *gpu1* ]] || add_random_item 40 DefMemPerGPU=5000 DefCpuPerGPU=2
	[[ $1 == main ]] || add_random_item 25 AllowQos=high DenyAccounts=water AllowGroups=alice MinNodes=2 QOS=small
	add_partition "$1" Nodes="$2" "${ITEMS[@]}"
}

# generate_node NAMES PORTS CORES MEMORY [OPTION...]: on two sockets.
generate_node() {
	pick_random 1 2
	echo "NodeName=$1 NodeHostname=head Port=$2 Sockets=2 CoresPerSocket=$(($3 / 2)) ThreadsPerCore=$REPLY RealMemory=$4 ${*:5}" >>"$SLURM_CONF"
}

# generate_cluster SEED: writes slurm.conf and sets RULES. Only nested jobs use n4.
generate_cluster() {
	RANDOM=$1
	set_filter_config DefMemPerGPU= JobSubmitPlugins=
	pick_random CR_{Core_Memory,Core_Memory,Core_Memory,CPU_Memory,Socket_Memory,Core}
	set_config SelectTypeParameters="$REPLY"
	pick_random DefMemPer{CPU=1000,GPU=4000} EnforcePartLimits={NO,NO,NO,ANY}
	set_config EnforcePartLimits= "$REPLY"
	generate_node 'n[1-3]' '[7001-7003]' 4 16000
	generate_node n4 7004 4 16000
	generate_node big1 7005 8 64000
	pick_random gpu:3 gpu:x:1,gpu:y:2
	if [[ $REPLY == *x* ]]; then
		printf '%s\n' 'NodeName=gpu1 Name=gpu Type=x File=/dev/null' 'NodeName=gpu1 Name=gpu Type=y File=/dev/zero,/dev/full'
	else
		echo 'NodeName=gpu1 Name=gpu File=/dev/null,/dev/zero,/dev/full'
	fi >"$CLUSTER/gres.conf"
	generate_node gpu1 7006 6 30000 Gres="$REPLY"
	generate_partition main 'n[1-3]' Default=YES
	generate_partition big big1
	generate_partition mixed 'n[1-2],big1'
	generate_partition gpu gpu1
	generate_partition all 'n1,big1,gpu1'
	add_partition inner Nodes=n4
	RULES=()
	if has_random_chance 60; then RULES+=("Account=water MaxMemPerNode=$MAX_MEMORY" 'Partition=DEFAULT RouteAbove=8G RouteTo=big'); fi
}

# dave's associations belong to partitions, so he names at most one.
create_accounts() {
	run_sacctmgr add qos high,small
	run_sacctmgr modify qos small set MaxTRESPerJob=mem=10000
	run_sacctmgr add account fire,water
	run_sacctmgr add user alice account=fire
	run_sacctmgr add user dave account=water partition=main,mixed,gpu,all
	run_sacctmgr add user dave account=fire partition=inner
	run_sacctmgr modify user dave set DefaultAccount=water
}

# Prints a user, a command and its options.
generate_job() {
	pick_random alice alice dave
	ITEMS=("$REPLY")
	add_random_item 100 sbatch salloc
	if has_random_chance 30; then
		add_random_item 100 -p{gpu,gpu,all,gpu\,all}
		add_random_item 100 --gpus={1,2} --gres=gpu:{1,2,3} --gpus-per-task=1' -n2' '--ntasks-per-gpu=2 -n4'
	else
		add_random_item 60 -p{big,mixed,all,main\,big,mixed\,main}
		add_random_item 60 -n{2,3,4,8} -N2 '-N1 -n4' '-N2 -n6' '-N2 --ntasks-per-node=2'
	fi
	add_random_item 25 -c{2,3,4}
	add_random_item 25 --hint=nomultithread --threads-per-core=1 --ntasks-per-core=1 --exclusive
	add_random_item "$1" --mem={0,10M,500,9000,15000,30000,90000} --mem-per-cpu={500,1500,3000,9000,70000}
	echo "${ITEMS[*]}"
}

# Consecutive steps, a step that overlaps a running one, and a nested job with other memory options.
write_job_script() {
	write_script job 'scontrol --details show job $SLURM_JOB_ID >allocation' \
		'srun true && echo step' \
		'srun sh -c "touch started; until [ -e stop ]; do sleep 0.05; done" & step=$!' \
		'until [ -e started ] || ! kill -0 $step; do sleep 0.05; done' \
		'timeout 10 srun --overlap -N1 -n1 true && echo overlap' 'touch stop; wait' \
		'unset SLURM_GPUS SLURM_GPUS_PER_TASK SLURM_NTASKS_PER_GPU SLURM_TRES_PER_TASK SLURM_NTASKS_PER_NODE' \
		'salloc --quiet --immediate=10 -p inner -A fire -N1 -n1 -c1 --mem=100 timeout 10 srun -n1 -c1 true && echo nested' \
		'touch finished'
	chmod +x job
}

# can_start USER OPTION...: at once, on the idle cluster.
can_start() {
	capture_output run_as "$1" salloc --no-shell --immediate "${@:2}"
	((EXIT_STATUS)) || cancel_all_jobs
	((!EXIT_STATUS))
}

# run_job USER COMMAND OPTION...: prints the partition, the CPUs, the maximum memory on a node and the
# stages of the script that succeeded. It prints nothing if the job is rejected or does not start.
run_job() {
	rm -f allocation started stop finished output errors
	if [[ $2 == salloc ]]; then
		run_as "$1" salloc --immediate "${@:3}" ./job >output 2>errors || true
	elif run_as "$1" sbatch --quiet --output=output --error=errors "${@:3}" job 2>rejection; then
		wait_until test -e finished || cancel_all_jobs
	fi
	wait_until queue_is_empty
	[[ ! -e finished ]] || awk -v RS='[ \n]' -F= '$1 == "Partition" { partition = $2 } $1 == "NumCPUs" { cpus = $2 }
		$1 == "Mem" && $2 > max { max = $2 } END { printf "%s %d %d ", partition, cpus, max }' allocation
	[[ ! -e finished ]] || xargs <output
}

# Restarts slurmctld and each slurmd, without the previous cluster's state.
reset_daemons() {
	local daemon
	for daemon in slurmctld n{1..4} big1 gpu1; do stop_daemon "$daemon" KILL; done
	start_without_state start_daemons
}

# enable_filters RULE...: takes effect when slurmctld starts.
enable_filters() {
	set_config JobSubmitPlugins=memory_fairway,reservation_fairway
	write_fairway_conf "$@"
	write_plugstack_conf
}

get_last_rejection() {
	grep 'result=refused' "$CLUSTER/slurmctld.log" | tail -n 1
}

has_slurm_default() {
	grep -qE "^(DefMemPer(CPU|Node)|PartitionName=$1 .*DefMemPer(CPU|Node))" "$SLURM_CONF"
}

# compare_job JOB BASELINE-RESULT
compare_job() {
	local partition cpus memory stages baseline_partition baseline_cpus baseline_memory baseline_stages stage is_limited=
	read -r baseline_partition baseline_cpus baseline_memory baseline_stages <<<"$2"
	# shellcheck disable=SC2086 # several options
	read -r partition cpus memory stages <<<"$(run_job $1)"
	[[ $1 != dave* || ${#RULES[@]} == 0 ]] || is_limited=yes
	if [[ -z $partition ]]; then
		[[ $1 == *--mem=0* && $(get_last_rejection) == *rule=ZeroMem* ]] ||
			[[ $is_limited && $(get_last_rejection) == *rule=MaxMemPerNode* && $1 == *--mem* ]] ||
			fail "runs only without the filters: $1: $(cat rejection errors)"
		return
	fi
	for stage in $baseline_stages; do
		[[ $stages == *$stage* ]] || fail "$stage succeeds only without the filters: $1: $(cat rejection errors)" || return
	done
	[[ ! $is_limited ]] || ((memory <= MAX_MEMORY)) || fail "exceeds MaxMemPerNode with ${memory}M: $1" || return
	[[ $partition == "$baseline_partition" && ! $is_limited ]] || return 0
	if [[ $1 == *--mem* || $1 == *--exclusive* ]] || has_slurm_default "$partition"; then
		# With no amount Slurm assumes that a job needs all of a node, and adds CPUs for MaxMemPerCPU.
		[[ $1 != *--mem* ]] && ! has_slurm_default "$partition" && grep -q "^PartitionName=$partition .*MaxMemPerCPU" "$SLURM_CONF" ||
			[[ "$cpus $memory" == "$baseline_cpus $baseline_memory" ]] || fail "gets $cpus CPUs and ${memory}M, without the filters $2: $1"
	fi
}

compare_random_jobs() {
	local seed index job jobs results compared_count=0 failure_count=0
	create_accounts
	use_spank_plugin
	write_job_script
	for seed in $RANDOM_SEEDS; do
		generate_cluster "$seed"
		rm -f "$CLUSTER/plugstack.conf"
		reset_daemons
		jobs=() results=()
		for _ in $(seq "$JOB_COUNT"); do
			generate_job 40 >generated
			read -ra job <generated
			can_start "${job[0]}" "${job[@]:2}" || continue
			jobs+=("${job[*]}") results+=("$(run_job "${job[@]}")")
		done
		enable_filters "${RULES[@]}"
		restart_with_config
		for index in "${!jobs[@]}"; do
			[[ ${results[index]} ]] || continue
			((++compared_count))
			compare_job "${jobs[index]}" "${results[index]}" ||
				{ ((++failure_count)) && echo "seed $seed:" && print_cluster; }
		done
	done
	echo "# $compared_count jobs ran without the filters; $failure_count differ" >&3
	assert_that "$compared_count >= 8 && $failure_count == 0"
}

get_rejecting_filter() {
	get_last_rejection | grep -o 'job_submit/[a-z]*'
}

print_cluster() {
	grep -E '^(Partition|Node|SelectTypeP|DefMem|Enforce)' "$SLURM_CONF"
}

# try_advice MESSAGE USER OPTION...: a job that both filters reject gets one rejection at a time.
try_advice() {
	! can_start "${@:2}" || return 0
	if [[ $STDERR == *'nodes are busy'* ]]; then
		# An immediate allocation tries only the first partition of a list.
		capture_output run_as "$2" timeout 5 salloc "${@:3}" true
		cancel_all_jobs
	elif [[ $STDERR == *error:*error:* && $(get_rejecting_filter) != "$FILTER" ]]; then
		((++DEFERRED_COUNT))
		return
	fi
	((!EXIT_STATUS)) || { ((++FAILED_COUNT)) && echo "message: $1"$'\n'"but ${*:2} does not start: $STDERR" && print_cluster; }
}

# follow_advice USER OPTION...: tries each alternative in STDERR, replacing any option of its kind.
follow_advice() {
	local advice alternative option options message=$STDERR
	FILTER=$(get_rejecting_filter) || return 0
	advice=$(grep -oP '\. \K(Use|Submit without) .*?\.(?= |$)' <<<"$STDERR") || return 0
	while read -r -u 7 alternative; do
		options=()
		for option in "${@:2}"; do
			[[ $option == --mem* && $alternative == *--mem* ]] ||
				[[ $option == --reservation* && $alternative == *without* ]] || options+=("$option")
		done
		[[ $alternative == *without* || $alternative == *=* || $alternative == *--exclusive* ]] || continue
		# shellcheck disable=SC2207 # options have no spaces
		[[ $alternative == *without* ]] || options+=($(grep -oP -- '--[^ ]*[^ .]' <<<"$alternative"))
		((++FOLLOWED_COUNT))
		try_advice "$message" "$1" "${options[@]}"
	done 7<<<"${advice//, or /$'\n'}"
}

follow_random_advice() {
	local seed job
	FOLLOWED_COUNT=0 DEFERRED_COUNT=0 FAILED_COUNT=0
	create_accounts
	use_spank_plugin
	for seed in $RANDOM_SEEDS; do
		generate_cluster "$seed"
		enable_filters "${RULES[@]}" 'Reservation=r MaxTime=30'
		reset_daemons
		for reservation in '' r; do
			[[ ! $reservation ]] || scontrol create Reservation=r Users=alice,dave Nodes=n3 StartTime=now Duration=600 >/dev/null
			for _ in $(seq $((2 * JOB_COUNT))); do
				generate_job 90 >generated
				read -ra job <generated
				[[ ! $reservation ]] || job+=(--reservation=r "--time=$((RANDOM % 40 + 1))")
				capture_output submit_job "${job[0]}" --test-only "${job[@]:2}"
				((!EXIT_STATUS)) || follow_advice "${job[0]}" "${job[@]:2}"
			done
		done
	done
	echo "# $FOLLOWED_COUNT options followed; $DEFERRED_COUNT were rejected by the other filter, and $FAILED_COUNT did not start" >&3
	assert_that "$FOLLOWED_COUNT >= 20 && $DEFERRED_COUNT < $FOLLOWED_COUNT / 5 && $FAILED_COUNT == 0"
}

@test "a job that runs without the filters runs with them, with slurm.conf's defaults and within the rules" {
	compare_random_jobs
}

@test "each option that a rejection suggests is accepted and starts" {
	follow_random_advice
}

# bats test_tags=long
@test "a larger sample of jobs runs with the filters" {
	JOB_COUNT=$FULL_JOB_COUNT compare_random_jobs
}

# bats test_tags=long
@test "a larger sample of suggested options starts" {
	JOB_COUNT=$FULL_JOB_COUNT follow_random_advice
}
