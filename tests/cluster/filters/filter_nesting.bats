#!/usr/bin/env bats
# Steps and nested jobs work with a default amount of memory, on real slurmds.
# shellcheck disable=SC2016 # the jobs expand their variables

load ../support/shared_cluster
load ../support/memory

start_shared_cluster() {
	start_memory_cluster
}

# assert_completes COMMAND...: runs it as alice, and prints the output of all jobs if it fails.
assert_completes() {
	run_as alice timeout 60 "$@" >output 2>&1 || fail "failed: $*"$'\n'"$(cat output slurm-*.out)"
}

# Each outer job runs all its inner ones at once, since sbatch --wait polls slowly.
write_nesting_scripts() {
	write_script inner 'for memory in "" --mem=300 --mem-per-cpu=300; do' \
		'	sbatch --quiet $memory --wrap "srun touch done.$1.sbatch$memory" || exit' \
		'	[ "$2" = no-salloc ] || salloc --quiet $memory srun touch done.$1.salloc$memory || exit' \
		'done'
	chmod +x inner
}

count_results() {
	find . -name 'done.*' | wc -l
}

# run_nested_jobs EXPECTED-COUNT [no-salloc]
run_nested_jobs() {
	local memory
	rm -f done.*
	for memory in "" --mem=200 --mem-per-cpu=200; do
		assert_completes sbatch $memory --wrap "./inner sbatch$memory ${2-}"
		assert_completes salloc $memory ./inner "salloc$memory" "${2-}"
		assert_completes srun $memory ./inner "srun$memory" "${2-}"
	done
	wait_until queue_is_empty
	assert_output_equals "$1" count_results || fail "$(ls done.*; cat slurm-*.out)"
}

@test "every nesting of sbatch, salloc and srun works, with any memory options" {
	write_nesting_scripts
	run_nested_jobs 54
}

# bats test_tags=long
@test "every nesting also works with DefMemPerCPU in slurm.conf" {
	restart_with_config DefMemPerCPU=1000
	write_nesting_scripts
	run_nested_jobs 54
}

@test "an inner sbatch needs no SPANK plugin, and neither do --overlap and heterogeneous steps" {
	rm "$CLUSTER/plugstack.conf"
	write_nesting_scripts
	run_nested_jobs 27 no-salloc
	write_step_scripts
	run_script overlap -n5
	run_script components --mem=100 : -p big
	run_script components -n1 : -p big --mem=100
}

write_step_scripts() {
	write_script overlap 'srun sh -c "touch started; sleep 60" &' 'until [ -e started ]; do sleep 0.1; done' \
		'rm started' 'srun --overlap -n1 true && touch succeeded'
	write_script exact 'for pair in "a b" "b a"; do set -- $pair' \
		'srun --exact -n2 $STEP sh -c "touch $1; until [ -e $2 ]; do sleep 0.1; done" & done' 'wait; rm a b && touch succeeded'
	write_script components 'srun --het-group=0 true && srun --het-group=1 true && touch succeeded'
	write_script large 'srun --mem=9G true && touch succeeded'
	chmod +x overlap
}

# run_script NAME OPTION...: submits the script, and waits until it has succeeded.
run_script() {
	submit_script sbatch "${@:2}" "$1"
	wait_until test -e succeeded || fail "failed: $*: $(cat "slurm-$JOB.out")"
	cancel_all_jobs
	rm -f succeeded started
}

@test "steps overlap and run concurrently as they do with no default" {
	write_step_scripts
	run_script overlap -n5
	run_script exact -n4
	run_script overlap -p gpu --gres=gpu:1 -n2
	STEP=--gres=none run_script exact -p gpucap --gres=gpu:1 -n4
	run_script components --mem=100 : -p big
	run_script components -n1 : -p big --mem=100
	run_script large
	assert_completes salloc -n5 sh -c './overlap >/dev/null 2>&1'
	rm succeeded
	cancel_all_jobs

	submit_script sbatch --hold -n5 overlap
	assert_update_accepted "$JOB" Partition=big
	run_as alice scontrol release "$JOB"
	wait_until test -e succeeded
	assert_equal "$(run_as alice salloc --quiet -n2 --mem-per-cpu=100 srun -n1 --exact printenv SLURM_MEM_PER_CPU)" 100
}

@test "under Action=warn an invalid soft limit does not prevent a step" {
	load_fairway_conf 'Partition=DEFAULT Action=warn'
	write_script job 'srun touch succeeded'
	run_script job --mem=1G --mem-soft=2G
	assert_stderr_matches 'Warning: The soft limit of 2G per node is not below'
	rm "$CLUSTER/plugstack.conf"
	SLURM_SPANK__SLURM_SPANK_OPTION_fairway_mem_soft=lots run_script job
	assert_stderr_matches 'Warning: --mem-soft is "lots"'
}
