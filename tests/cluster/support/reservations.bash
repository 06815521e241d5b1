# shellcheck shell=bash
#
# Creates and deletes reservations on the cluster of filters.bash.

# shellcheck source=tests/cluster/support/filters.bash
source "$BATS_TEST_DIRNAME/../support/filters.bash"

export TOMORROW=StartTime=now+1days

# set_reservation_arguments KEY=VALUE...: sets RESERVATION_ARGUMENTS to the arguments, and adds
# StartTime=now, Duration=60 and Users=alice where they specify no start, end or access list.
set_reservation_arguments() {
	local specified=" ${*,,}"
	RESERVATION_ARGUMENTS=("$@")
	[[ $specified == *" starttime"* ]] || RESERVATION_ARGUMENTS+=(StartTime=now)
	[[ $specified == *" duration"* || $specified == *" endtime"* ]] || RESERVATION_ARGUMENTS+=(Duration=60)
	[[ $specified =~ \ (users?|accounts?|groups)-?= ]] || RESERVATION_ARGUMENTS+=(Users=alice)
}

# add_reservation NAME KEY=VALUE...
add_reservation() {
	set_reservation_arguments "${@:2}"
	scontrol create Reservation="$1" "${RESERVATION_ARGUMENTS[@]}" >/dev/null
}

# replace_reservation KEY=VALUE...: makes r the only reservation, on an empty cluster.
replace_reservation() {
	clear_jobs_and_reservations
	add_reservation r "$@"
}

# add_maintenance KEY=VALUE...: adds the maintenance reservation m, on all nodes unless the arguments have Nodes=.
add_maintenance() {
	add_reservation m Users=root Nodes=ALL Flags=maint "$@"
}
