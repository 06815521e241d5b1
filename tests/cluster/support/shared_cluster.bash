# shellcheck shell=bash
#
# Replaces the fixture of cluster.bash with one cluster for all tests of a file. It is the cluster of
# filters.bash, unless the file redefines start_shared_cluster. Each test begins with the initial
# configuration, no jobs, no reservations, an empty log and an empty working directory. The
# accounting database is not restored.

# shellcheck source=tests/cluster/support/cluster.bash
source "$BATS_TEST_DIRNAME/../support/cluster.bash"

start_shared_cluster() {
	start_filter_cluster
}

# Prints a checksum that changes when a test restarts slurmctld or edits its configuration.
get_controller_checksum() {
	cat "$SLURM_CONF" "$FAIRWAY_CONF" "$CLUSTER/slurmctld.id" 2>/dev/null | cksum
}

setup_file() {
	start_services
	create_cluster
	set_config PriorityDecayHalfLife=0 PriorityUsageResetPeriod=NONE SlurmctldDebug=verbose
	start_accounting
	start_shared_cluster
	mkdir "$CLUSTER/initial"
	cp -p "$CLUSTER"/*.conf "$CLUSTER/initial"
	get_controller_checksum >"$CLUSTER/checksum"
}

setup() {
	local checksum
	checksum=$(get_controller_checksum)
	rm -f "$FAIRWAY_CONF"
	cp -p "$CLUSTER"/initial/*.conf "$CLUSTER"
	if [[ $checksum != "$(<"$CLUSTER/checksum")" ]]; then
		restart_with_config
		get_controller_checksum >"$CLUSTER/checksum"
	fi
	: >"$CLUSTER/slurmctld.log"
	install -d -m 777 "$CLUSTER/work"
	find "$CLUSTER/work" -mindepth 1 -delete
	cd "$CLUSTER/work" || return
}

teardown() {
	[[ ${BATS_TEST_COMPLETED-} ]] || tail -n 40 "$CLUSTER/slurmctld.log"
	clear_jobs_and_reservations
}
