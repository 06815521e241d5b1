#!/usr/bin/env bats
# Soft limits on the node.
# shellcheck disable=SC2016 # scripts are expanded on the node

load support/node

FILTER=JobSubmitPlugins=memory_fairway
# Only one partition and one account have a default, so that the other tests can share the cluster.
SETTINGS=("$FILTER" 'fairway:Partition=whole DefMemSoft=50%' 'fairway:Account=lab DefMemSoft=25%')
NO_SIGNAL='No signal was sent, since no program has its own handler for USR1.* use --mem-soft-signal=USR1'

# assert_signalled OUTPUT RANK MIN MAX: the rank got one USR1 within these MiB, and finished.
assert_signalled() {
	local amount
	assert_count "$1" "^rank $2: signal" 1
	assert_count "$1" "^rank $2: done" 1
	amount=$(sed -n "s/^rank $2: signal 10 at //p" <<<"$1")
	assert_that "$amount >= $3 && $amount <= $4"
}

# bats test_tags=smoke
@test "a program is signalled once and continues; its forked workers and a script that traps EXIT get nothing" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'trap "echo exit trap" EXIT; allocate_memory -a -f4 300; echo end' --mem=400 --mem-soft=200
	assert_signalled "$output" 0 190 300
	assert_count "$output" 'Job [0-9]+ uses [23][0-9][0-9]M of memory on n1: its soft limit is 200M and its hard limit 400M. Sent signal USR1 to 1 process.$' 1
	assert_matches "$output" $'end\nexit trap\nCOMPLETED$'
}

@test "a job with no handler gets the message and continues, unless it names the signal" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'trap "echo exit trap" EXIT; srun allocate_memory -u -w3 100' --mem=300 --mem-soft=50
	assert_matches "$output" "$NO_SIGNAL"$'.\nrank 0: done\nexit trap\nCOMPLETED$'
	run -0 run_on_node run_script 'allocate_memory -u -w20 100' --mem=300 --mem-soft=50 --mem-soft-signal=USR1
	assert_matches "$output" $'Sent signal USR1 to 2 processes.\nFAILED$'
}

# bats test_tags=long
@test "a script with both traps gets a named signal, and the commands that it runs do not" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'trap "echo exit trap" EXIT; trap "echo trapped" USR1; allocate_memory -u -w3 100 | cat' \
		--mem=300 --mem-soft=50 --mem-soft-signal=USR1
	assert_matches "$output" $'Sent signal USR1 to 1 process.\nrank 0: done\ntrapped\nexit trap\nCOMPLETED$'
}

# bats test_tags=long
@test "under mpirun each rank with a handler gets one signal, and one without gets none" {
	run_on_node use_cluster "${SETTINGS[@]}"
	# The ranks that only wait have started before the last one allocates.
	run -0 run_on_node run_script 'mpirun.openmpi -n 3 bash -c "case \$OMPI_COMM_WORLD_RANK in
		0) exec allocate_memory -a 1 ;;
		1) exec allocate_memory -u -w5 1 ;;
		2) sleep 1; exec allocate_memory -a 150 ;;
		esac"' -n3 -c2 --mem=400 --mem-soft=120
	assert_signalled "$output" 0 0 1
	assert_signalled "$output" 2 50 150
	assert_matches "$output" 'Sent signal USR1 to 2 processes.*COMPLETED$'
	assert_count "$output" 'rank 1: done' 1
}

# bats test_tags=smoke
@test "the signal precedes the kill, at 99% of the job's limit and under a step's smaller limit" {
	run_on_node use_cluster "${SETTINGS[@]}"
	# cgroup v1 has no throttle, so the handler has only the time that the remaining memory takes to fill.
	scale=$(is_cgroup_v2 && echo 1 || echo 6)
	run -0 run_on_node run_script "allocate_memory $((500 * scale))" --mem=$((400 * scale)) --mem-soft=99%
	assert_matches "$output" 'rank 0: signal 10.*OUT_OF_MEMORY$'
	run -0 run_on_node run_script "srun --mem=$((150 * scale)) allocate_memory $((500 * scale))" --mem=$((400 * scale)) \
		--mem-soft=$((120 * scale))
	assert_matches "$output" 'rank 0: signal 10.*out of memory'
}

# bats test_tags=long
@test "a step's throttle is not removed before the signal for a soft limit just under the step's hard one" {
	is_cgroup_v2 || skip "cgroup v1 has no throttle"
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'srun --mem=150 allocate_memory 900' --mem=400 --mem-soft=149
	assert_matches "$output" 'rank 0: signal 10.*out of memory'
}

@test "a soft limit neither counts nor shrinks the page cache, and shared memory counts" {
	run_on_node use_cluster "${SETTINGS[@]}"
	create_input_file 300
	run -0 run_on_node run_script 'count_read_mib 3 /tmp/files/300; allocate_memory -s -a 230' \
		--mem=600 --mem-soft=200 --mem-soft-per-task=300
	assert_that "${lines[0]} >= 300 && ${lines[0]} < 315"
	assert_signalled "$output" 0 190 230
}

# bats test_tags=long
@test "the signal precedes the kill when sixteen threads allocate at once" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'allocate_memory -t16 1500' -c16 --mem=600 --mem-soft=99%
	assert_matches "$output" 'Sent signal USR1 to 1 process.*OUT_OF_MEMORY$'
}

# bats test_tags=long
@test "a job that streams more than its hard limit gets no signal until it allocates" {
	run_on_node use_cluster "${SETTINGS[@]}"
	create_input_file 200
	run -0 run_on_node run_script 'count_read_mib 1 /tmp/files/200; allocate_memory 900' --mem=120 --mem-soft=90%
	assert_that "${lines[0]} >= 200"
	assert_matches "$output" 'rank 0: signal 10 at 1[01][0-9].*OUT_OF_MEMORY$'
}

# bats test_tags=long
@test "the throttle is removed for a working set just under the hard limit, and the signal still precedes the kill" {
	run_on_node use_cluster "${SETTINGS[@]}"
	create_input_file 385
	run -0 run_on_node run_script 'count_read_mib 2 /tmp/files/385; count_read_mib 2 /tmp/files/385; allocate_memory 900' \
		--mem=400 --mem-soft=99%
	assert_that "${lines[1]} < 20"
	assert_matches "$output" 'rank 0: signal 10.*OUT_OF_MEMORY$'
}

# bats test_tags=long
@test "just below its limit a job gets no signal, is polled once a second, and has its throttle at 96%" {
	run_on_node use_cluster "${SETTINGS[@]}"
	job=$(run_on_node submit_script 'read_memory_limits memory.high; allocate_memory -w5 190' --mem=300 --mem-soft=200)
	read -r wakeup_count _ < <(run_on_node measure_monitor 4)
	assert_that "$wakeup_count >= 3 && $wakeup_count <= 12"
	assert_lines "$(run_on_node wait_for_script "$job")" "$((288 << 20)) max" 'rank 0: done' COMPLETED
}

@test "a limit for each task signals that task alone, with the named signal" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_step -n2 --mem=400 --mem-soft-per-task=100 --mem-soft-signal=USR2 allocate_memory -w3 50,150
	assert_count "$output" 'signal 12' 1
	assert_matches "$output" 'rank 1: signal 12.*Task 1 of job [0-9]+ uses 1[0-5][0-9]M .* 100M'
}

# bats test_tags=long
@test "a job's limit counts all its steps, and each program gets its own step's signal once" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'trap "echo trapped" USR1
		srun -n2 --mem-soft-signal=USR2 allocate_memory -a 120 | cat & wait; wait
		srun -n1 allocate_memory -w1 250; read_memory_limits memory.high' -n2 --mem=400 --mem-soft=50%
	assert_count "$output" '^rank [01]: signal' 2
	assert_count "$output" 'rank 0: signal 12|rank 1: signal 12|trapped' 3
	assert_count "$output" 'Sent signal USR1 to 1 process. Sent signal USR2 to 2 processes' 1
	assert_matches "$output" $'max max\nCOMPLETED$'
}

# bats test_tags=long
@test "a step's own limit is monitored beside the job's, and ends with the step" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'srun --mem-soft=50 allocate_memory -a 80; allocate_memory -w1 150; echo between
		allocate_memory -a 250' --mem=400 --mem-soft=200
	assert_matches "$output" 'A step of job [0-9]+ uses .* 50M.*between.*Job [0-9]+ uses .* 200M'
	assert_count "$output" 'rank 0: signal' 2
	run -0 run_on_node run_script 'read_memory_limits memory.high; srun --mem-soft=50 true; read_memory_limits memory.high' --mem=400
	assert_lines "$output" 'max max' 'max max' COMPLETED
}

@test "the job finds its limits in its environment, and cannot override them" {
	run_on_node use_cluster "${SETTINGS[@]}"
	variables='FAIRWAY_MEM_HARD FAIRWAY_MEM_SOFT FAIRWAY_MEM_SOFT_PER_TASK FAIRWAY_MEM_SOFT_SIGNAL'
	# Later releases fetch a login environment for any list, and the guest has no logins.
	empty_export=$(slurm_is_at_least 24.11 && echo NIL || echo PATH)
	run -0 run_on_node run_script "export PATH=$(run_on_node printenv PATH); print_binding $variables; srun \$(command -v print_binding) $variables" \
		--mem=400 --mem-soft=75% --mem-soft-per-task=100 --export="$empty_export"
	assert_lines "$output" '0 400 300 100 10'{,} COMPLETED
	# shellcheck disable=SC2086 # several arguments
	run -0 run_on_node run_step --mem=400 --export=ALL,FAIRWAY_MEM_HARD=9999,FAIRWAY_MEM_SOFT=1 print_binding $variables
	assert_equal "$output" '0 400 - - -'
}

# bats test_tags=long
@test "Grid Engine's s_vmem becomes a signal, also for ranks that the script starts itself" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script $'#$ -l s_vmem=100M,h_vmem=150M\n#$ -pe mpi 2\nallocate_memory -w1 150; echo below; allocate_memory -a 250'
	assert_matches "$output" 'below.*soft limit is 200M and its hard limit 300M'
	assert_signalled "${output#*below}" 0 190 250
}

# bats test_tags=long
@test "a limit that reaches the node unchecked is reported and ignored" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_script 'export SLURM_SPANK__SLURM_SPANK_OPTION_fairway_mem_soft_per_task=150
		srun --mem=100 print_binding FAIRWAY_MEM_SOFT_PER_TASK' --mem=400
	assert_matches "$output" 'soft limit of 150M is not below the hard limit of 100M on n1, and is ignored'
	assert_matches "$output" $'0 -\nCOMPLETED'
}

@test "the site's default reaches srun, salloc and sbatch with no trace in the job record, unless it is declined" {
	run_on_node use_cluster "${SETTINGS[@]}"
	run -0 run_on_node run_step -p whole --mem=200 bash -c 'squeue -h -j $SLURM_JOB_ID -O stdin,stdout,stderr,comment,admin_comment
		exec allocate_memory -a 150'
	assert_signalled "$output" 0 90 150
	assert_count "$output" 'fairway|50%' 0
	assert_equal "$(run_on_node run_as alice salloc --quiet -A lab --mem=200 srun print_binding FAIRWAY_MEM_SOFT)" '0 50'
	assert_lines "$(run_on_node run_script 'srun print_binding FAIRWAY_MEM_SOFT' -p whole --mem=200)" '0 100' COMPLETED
	assert_equal "$(run_on_node run_step -p whole --mem=200 --mem-soft=none print_binding FAIRWAY_MEM_SOFT)" '0 -'
}

# bats test_tags=long
@test "where memory is not constrained there is no throttle, and a default needs no SPANK plugin" {
	run_on_node use_cluster "$FILTER" cgroup:ConstrainRAMSpace=no spank: 'fairway:Partition=main DefMemSoft=100M' \
		'fairway:Partition=whole DefMemSoft=100M Action=warn'
	run -0 run_on_node run_step --mem=200 bash -c 'read_memory_limits memory.high; exec allocate_memory -a 300'
	assert_signalled "$output" 0 90 300
	assert_count "$output" '^max max$' 1
	assert_equal "$(run_on_node run_step --mem=100 print_binding FAIRWAY_MEM_SOFT)" '0 -'
	assert_equal "$(run_on_node run_step -p whole --mem=200 print_binding FAIRWAY_MEM_SOFT)" '0 -'
}

@test "soft limits and peaks are found in a container whose cgroup mount shows a subtree" {
	! is_cgroup_v2 || slurm_is_at_least 24.11 || skip "the cgroup v2 plugin of this Slurm is not known to support such a mount"
	run_on_node use_cluster "$FILTER" container
	run -0 run_on_node run_script 'grep -c :/box/ /proc/self/cgroup; allocate_memory -a 150; allocate_memory 900' --mem=200 --mem-soft=100
	assert_equal "${lines[0]}" 1
	assert_signalled "$output" 0 90 150
	assert_matches "$output" 'its peak was 200M.*OUT_OF_MEMORY$'
}
