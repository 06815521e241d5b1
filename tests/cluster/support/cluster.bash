# shellcheck shell=bash
#
# The fixture of the cluster tests: an empty database and a default configuration, with slurmctld not
# yet started. A test fails if a sanitizer reports an error in slurmctld.

# shellcheck source=contrib/lib/cluster.sh
source "$BATS_TEST_DIRNAME/../../../contrib/lib/cluster.sh"
# shellcheck source=tests/cluster/support/assert.bash
source "$BATS_TEST_DIRNAME/../support/assert.bash"
# shellcheck source=tests/cluster/support/query.bash
source "$BATS_TEST_DIRNAME/../support/query.bash"
# shellcheck source=tests/cluster/support/state.bash
source "$BATS_TEST_DIRNAME/../support/state.bash"

# shellcheck disable=SC2034 # the tests use it
FAIRWAY_CONF=$CLUSTER/fairway.conf

setup_file() {
	start_services
}

setup() {
	create_cluster
	set_config PriorityDecayHalfLife=0 PriorityUsageResetPeriod=NONE DebugFlags=Priority \
		SlurmctldDebug=verbose
	start_accounting
}

teardown() {
	local daemon
	[[ ${BATS_TEST_COMPLETED-} ]] || grep -shvE 'cycle took|PRIO: JobId=' "$CLUSTER"/{slurmctld,spare}.log | tail -n 40 || true
	if [[ -f $CLUSTER/n1.id ]] && controller_responds; then
		cancel_all_jobs
	fi
	for daemon in spare slurmctld n{1..4} big1 gpu1 slurmdbd; do
		stop_daemon "$daemon" KILL
	done
	! grep -s -A 30 -E 'Sanitizer|runtime error' "$CLUSTER/slurmctld.log"
}

use_stock_priority() {
	set_config PriorityType=priority/multifactor
}

use_fairway_priority() {
	set_config PriorityType=priority/multifactor_fairway
}

# Starts the controller with Slurm's own priority plugin and a cycle of one second. The arguments are
# added to its environment.
start_stock_controller() {
	use_stock_priority
	start_controller LD_PRELOAD="$FAIRWAY_BUILD/tests/cluster/support/.libs/short_calc_period.so" "$@"
}

get_sanitized_directory() {
	echo "$FAIRWAY_BUILD/tests/cluster/support/$1/.libs"
}

# start_sanitized_controller asan|tsan PLUGIN [NAME=VALUE...]: Slurm itself is not instrumented. Races go to
# the files $CLUSTER/races.*, and other reports to the log.
start_sanitized_controller() {
	set_config "PluginDir=$(get_sanitized_directory "$1"):$FAIRWAY_PLUGINS:$(find_stock_plugin_directory)"
	# The sanitizers need the address space laid out without randomness.
	start_controller setarch --addr-no-randomize env LD_PRELOAD="$("$FAIRWAY_CC" -print-file-name="lib$1.so")" \
		ASAN_OPTIONS=detect_leaks=0 \
		TSAN_OPTIONS="log_path=$CLUSTER/races detect_deadlocks=0 report_signal_unsafe=0" "${@:3}"
	# sshare could not load such a plugin.
	set_config "PluginDir=$FAIRWAY_PLUGINS:$(find_stock_plugin_directory)"
	grep -q "$1/.libs/$2" "/proc/$(<"$CLUSTER/slurmctld.pid")/maps"
}

use_site_factor_probe() {
	set_config PrioritySiteFactorPlugin=site_factor/probe "PrioritySiteFactorParameters=$1"
}

# add_partition NAME OPTION...
add_partition() {
	echo "PartitionName=$*" >>"$SLURM_CONF"
}

# Keeps every job in the default partition pending.
close_partition() {
	sed -i '/^PartitionName=main/s/$/ State=DOWN/' "$SLURM_CONF"
}

# add_account ACCOUNT USERS [OPTION...]: USERS is a comma-separated list, or empty.
add_account() {
	run_sacctmgr add account "$1" "${@:3}"
	[[ -z $2 ]] || run_sacctmgr add user "$2" account="$1"
}

# Adds the account lab, with alice and bob.
add_lab_account() {
	add_account lab alice,bob
}

# Starts the second SlurmctldHost, whose host name is "spare".
launch_backup_controller() {
	sed 's/slurmctld.pid/spare.pid/' "$SLURM_CONF" >"$CLUSTER/spare.conf"
	launch_daemon "$CLUSTER" spare unshare --uts \
		bash -c "hostname spare && SLURM_CONF=$CLUSTER/spare.conf exec slurmctld -D"
	wait_until grep -i 'running in background mode' "$CLUSTER/spare.log"
}

restart_controller() {
	stop_daemon slurmctld
	start_controller "$@"
}

# Waits for every slurmd that was started.
wait_for_nodes() {
	local node node_count=0
	for node in n{1..4} big1 gpu1; do
		[[ ! -f $CLUSTER/$node.id ]] || node_count=$((node_count + 1))
	done
	((!node_count)) || wait_until nodes_are_up $node_count
}

# restart_with_config SETTING...: applies the settings, and restarts only slurmctld.
restart_with_config() {
	set_config "$@"
	restart_controller
	wait_for_nodes
}

reconfigure() {
	set_config "$@"
	scontrol reconfigure
	wait_until controller_responds
	wait_for_cycle
}

count_in_log() {
	grep -cE -- "$1" "$CLUSTER/slurmctld.log" || true
}

log_has_more() {
	(($(count_in_log "$1") > $2))
}

# Waits for a whole cycle of Fairway's that begins after the call.
wait_for_cycle() {
	wait_until log_has_more 'cycle took' $(($(count_in_log 'cycle took') + 1))
}

decay_time_is_after() {
	(($(get_decay_time) > $1))
}

wait_for_stock_cycle() {
	wait_until decay_time_is_after "$(date +%s)"
}

wait_for_state() {
	wait_until job_has_state "$1" "$2"
}

# start_job USER OPTION...: submits a job, waits until it runs and prints its id.
start_job() {
	local job
	job=$(submit_job "$@")
	wait_for_state "$job" RUNNING
	echo "$job"
}

# Starts a node, and one long job each for alice and bob.
start_two_jobs() {
	start_nodes 1
	start_job alice -n2 -t 60
	start_job bob -n3 -t 60
}

job_state_is_newer_than() {
	[[ $CLUSTER/state/job_state -nt $1 ]]
}

# Waits until Slurm has saved the jobs as they are now.
save_jobs() {
	touch "$CLUSTER/unsaved"
	submit_job bob --hold
	wait_until job_state_is_newer_than "$CLUSTER/unsaved"
}

# start_loaded_cluster [NAME=VALUE...]: starts the priority plugin, both filters and two jobs.
start_loaded_cluster() {
	add_account lab alice,bob,carol
	set_config JobSubmitPlugins=memory_fairway,reservation_fairway PriorityWeightFairshare=1000
	# 26.05 refuses to start again if it dies before it has first saved the usage.
	start_controller
	restart_controller "$@"
	start_two_jobs
	save_jobs
}

# shrink_job JOB NODES: 22.05 can refuse NumNodes, and after NodeList later releases' sacct shows wrong starts.
shrink_job() {
	local size="NodeList=n[1-$2]"
	! slurm_is_at_least 23.11 || size=NumNodes=$2
	(cd "$CLUSTER" && scontrol update job "$1" "$size")
}

cancel_all_jobs() {
	squeue --noheader --format=%F | sort -u | xargs --no-run-if-empty scancel --quiet
	wait_until queue_is_empty
}

clear_jobs_and_reservations() {
	local name
	cancel_all_jobs
	for name in $(scontrol --oneliner show reservations | sed -n 's/^ReservationName=\(\S*\).*/\1/p'); do
		wait_until scontrol delete Reservation="$name"
	done
}
