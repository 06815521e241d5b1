#!/usr/bin/env bats
# The output and errors of fairway explain, share and preview, on one shared cluster with four jobs.

load ../support/cluster
load ../support/output_assertions

setup_file() {
	start_services
	create_cluster
	set_config PriorityDecayHalfLife=0 PriorityUsageResetPeriod=NONE DebugFlags=Priority SlurmctldDebug=verbose
	start_accounting
	add_fire_and_ice
	start_with_four_jobs start_controller
}

setup() { :; }
teardown() { :; }

@test "an idle user in an over-served account is shown that the account is the cause" {
	assert_fairshare_explanation
}

@test "bars and color appear only on a terminal" {
	assert_equal "$(fairway explain 2 | grep -cE $'#|\e')" 0
	assert_equal "$(script -qc 'fairway explain 2' /dev/null | grep -c $'\e\\[36m###########')" 1
	assert_output_contains '94% ########### factor' script -qc 'NO_COLOR=1 fairway explain 2' /dev/null
}

@test "an unknown job, user or option is reported in one line" {
	assert_exits_with_error 2 'there is no job 77' fairway explain 77
	assert_exits_with_error 3 '"x1" is not a job id' fairway explain x1
	assert_exits_with_error 3 'name one job, or two' fairway explain
	assert_exits_with_error 3 "unrecognized option '--fast'" fairway share --fast
	assert_exits_with_error 2 'user "erin" has no association' fairway share erin
}

@test "preview names each invalid argument" {
	assert_exits_with_error 3 'no setting "PriorityWeightAges"; the nearest is PriorityWeightAge' fairway preview PriorityWeightAges=1
	assert_exits_with_error 3 'PriorityWeightQOS is "-1"; it must be a whole number' fairway preview PriorityWeightQOS=-1
	assert_exits_with_error 3 'Write DEPTH_OBLIVIOUS' fairway preview PriorityFlags=DEPTH_OBLIVOUS
	assert_exits_with_error 3 '"gpu=5" is not TRES=NUMBER; the TRES are cpu, mem' fairway preview PriorityWeightTRES=cpu=1,gpu=5
	assert_exits_with_error 3 'must follow User=NAME' fairway preview Fairshare=3
	assert_exits_with_error 3 'must be followed by Fairshare' fairway preview User=bob
	assert_exits_with_error 3 'is not KEY=VALUE' fairway preview fast
	assert_exits_with_error 2 'no association has User=bob Account=ice' fairway preview User=bob Account=ice Fairshare=2
}

# list_completions ARGUMENT...: prints the completions of the last argument.
list_completions() {
	# shellcheck source=contrib/completion/fairway
	source "$BATS_TEST_DIRNAME/../../../contrib/completion/fairway"
	COMP_WORDS=(fairway "$@") COMP_CWORD=$#
	_fairway || true
	echo "${COMPREPLY[*]}"
}

@test "bash completes subcommands, settings, users and jobs, and the man page has each subcommand" {
	job=$(submit_job root --hold)
	subcommands=$(fairway --help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p' | xargs)
	assert_equal "$(list_completions '')" "$subcommands"
	assert_equal "$(list_completions preview PriorityFlags = DE)" DEPTH_OBLIVIOUS
	assert_equal "$(list_completions --json share c)" carol
	assert_equal "$(list_completions explain '')" "$job"
	assert_equal "$(list_completions bind --to)" --topology=
	for subcommand in $subcommands; do
		grep -qE "^\.B[IR] $subcommand " "$BATS_TEST_DIRNAME/../../../doc/man/fairway.1"
	done
}

# This test stops the shared controller, so it comes last.
@test "an unreachable controller is reported in one line" {
	set_config MessageTimeout=2
	stop_daemon slurmctld
	for arguments in 'explain 1' share 'preview PriorityWeightAge=1'; do
		# shellcheck disable=SC2086 # expands to several arguments
		assert_exits_with_error 4 'Unable to contact slurm controller' fairway $arguments
	done
}
