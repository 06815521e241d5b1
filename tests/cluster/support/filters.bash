# shellcheck shell=bash
#
# A cluster for the tests of the submit filters, and assertions on the filters' responses.
#
#   n[1-4]: 8 CPUs, 16000M, intel    big1: 16 CPUs, 64000M, amd    gpu1: 8 CPUs, 32000M, 2 GPUs
#   alice and bob are in the account fire, carol and erin in ice, dave in water, and u1 in none.

# set_filter_config SETTING...: removes the nodes, partitions and DefMemPerCPU from slurm.conf, adds
# GPUs as a GRES, and applies the settings.
set_filter_config() {
	set_config NodeName= PartitionName= DefMemPerCPU= SelectTypeParameters=CR_Core_Memory \
		GresTypes=gpu AccountingStorageTRES=gres/gpu PriorityParameters= DebugFlags= "$@"
}

# configure_filter_cluster SETTING...: adds the accounts and writes the configuration, with the reservation filter.
configure_filter_cluster() {
	run_sacctmgr add account fire,ice,water
	run_sacctmgr add user alice,bob account=fire
	run_sacctmgr add user carol,erin account=ice
	run_sacctmgr add user dave account=water
	set_filter_config JobSubmitPlugins=reservation_fairway Licenses=lic:10 "$@"
	cat >>"$SLURM_CONF" <<-END
		NodeName=n[1-4] NodeHostname=head Port=[7001-7004] CPUs=8 RealMemory=16000 Features=intel
		NodeName=big1 NodeHostname=head Port=7005 CPUs=16 RealMemory=64000 Features=amd
		NodeName=gpu1 NodeHostname=head Port=7006 CPUs=8 RealMemory=32000 Gres=gpu:2
		PartitionName=DEFAULT MaxTime=30-0 DefaultTime=10
		PartitionName=main Nodes=n[1-4] Default=YES
		PartitionName=big Nodes=big1
		PartitionName=gpu Nodes=gpu1
		PartitionName=mixed Nodes=n[1-4],big1
		PartitionName=short Nodes=n[1-2] MaxTime=10 MaxNodes=1
		PartitionName=long Nodes=n[1-4] DefaultTime=1-0
		PartitionName=fireonly Nodes=n[3-4] AllowAccounts=fire
	END
	echo "NodeName=gpu1 Name=gpu File=/dev/null,/dev/zero" >"$CLUSTER/gres.conf"
}

start_daemons() {
	start_controller
	start_nodes 4 big1 gpu1
}

# start_filter_cluster SETTING...
start_filter_cluster() {
	configure_filter_cluster "$@"
	start_daemons
}

# capture_output COMMAND...: sets STDOUT, STDERR and EXIT_STATUS.
capture_output() {
	EXIT_STATUS=0
	STDOUT=$("$@" 2>"$CLUSTER/stderr") || EXIT_STATUS=$?
	STDERR=$(<"$CLUSTER/stderr")
}

# assert_stderr_matches PATTERN: STDERR contains PATTERN, in which * is the only wildcard.
assert_stderr_matches() {
	local pattern=${1//[/\\[}
	# shellcheck disable=SC2053 # it is a pattern
	[[ $STDERR == *$pattern* ]] || fail "expected in stderr: $1"$'\n'"actual: $STDERR"
}

# assert_job_rejected PATTERN OPTION...: submits a job as SUBMITTER, by default alice.
assert_job_rejected() {
	capture_output submit_job "${SUBMITTER:-alice}" "${@:2}"
	((EXIT_STATUS)) || fail "accepted: ${*:2}: $STDERR" || return
	assert_stderr_matches "$1"
}

# assert_job_notice PATTERN OPTION...: the job is accepted with that message. Sets JOB.
assert_job_notice() {
	capture_output submit_job "${SUBMITTER:-alice}" "${@:2}"
	JOB=$STDOUT
	[[ $JOB =~ ^[0-9]+$ ]] || fail "rejected: ${*:2}: $STDERR" || return
	assert_stderr_matches "$1"
}

# assert_job_accepted OPTION...: the job is accepted with no message. Sets JOB.
assert_job_accepted() {
	assert_job_notice "" "$@" && assert_equal "$STDERR" ""
}

# has_started JOB: a job on a cloud node without slurmd stays in CONFIGURING.
has_started() {
	get_job_field "$1" %T | grep -qE 'RUNNING|CONFIGURING'
}

# assert_job_runs OPTION...: the job is accepted with no message and starts, and is then cancelled.
assert_job_runs() {
	assert_job_accepted "$@" && wait_until has_started "$JOB" && cancel_all_jobs
}

# update_job JOB KEY=VALUE...
update_job() {
	# Slurm 22.05 refuses any update while slurmdbd is assigning the job's index.
	for _ in {1..80}; do
		capture_output run_as "${SUBMITTER:-alice}" scontrol update job "$@"
		[[ $STDERR == *'the DB index is being set'* ]] || break
		sleep 0.5
	done
	# Slurm 22.05 returns no message for an update, so the filter logs it.
	slurm_is_at_least 23.02 ||
		STDERR+=$(tail -n +"$((${LOG_LINE_COUNT:-0} + 1))" "$CLUSTER/slurmctld.log" | sed -n 's/.*update of job [0-9]* [a-z]*: / /p')
	LOG_LINE_COUNT=$(wc -l <"$CLUSTER/slurmctld.log")
}

# assert_update_rejected PATTERN JOB KEY=VALUE...: also asserts that the job is unchanged.
assert_update_rejected() {
	local format='%v %D %P %n %f %m %l %q %S %C' before
	before=$(get_job_field "$2" "$format")
	update_job "${@:2}"
	((EXIT_STATUS)) || fail "accepted: ${*:3}: $STDERR" || return
	assert_stderr_matches "$1" && assert_equal "$(get_job_field "$2" "$format")" "$before"
}

# assert_update_accepted JOB KEY=VALUE...
assert_update_accepted() {
	update_job "$@"
	((!EXIT_STATUS)) || fail "rejected: ${*:2}: $STDERR"
}

# write_fairway_conf LINE...
write_fairway_conf() {
	printf '%s\n' "$@" >"$FAIRWAY_CONF"
}

reload_config() {
	scontrol reconfigure
	wait_until controller_responds
	wait_for_nodes
}

# load_fairway_conf LINE...: writes fairway.conf and reconfigures.
load_fairway_conf() {
	write_fairway_conf "$@"
	reload_config
}
