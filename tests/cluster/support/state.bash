# shellcheck shell=bash
#
# Slurm's state files, read and written while the controller is down.

DECAY_FILE=$CLUSTER/state/priority_last_decay_ran

# print_big_endian BYTES NUMBER
print_big_endian() {
	local byte
	for ((byte = $1 - 1; byte >= 0; byte--)); do
		printf '%b' "\\x$(printf %02x $(($2 >> 8 * byte & 255)))"
	done
}

# write_decay_file LAST-RAN LAST-RESET
write_decay_file() {
	{ print_big_endian 8 "$1" && print_big_endian 8 "$2"; } >"$DECAY_FILE"
}

get_decay_time() {
	od --endian=big -An -td8 -N8 "$DECAY_FILE" | xargs
}

# One record of either usage file: id, RawUsage as text, no TRES, no wall time.
print_usage_record() {
	print_big_endian 4 "$1"
	print_big_endian 4 $((${#2} + 1))
	printf '%s\0' "$2"
	print_big_endian 8 0
}

# The protocol version is Slurm's API number times 256.
print_usage_header() {
	print_big_endian 2 $(($(awk '$1 == "API_CURRENT:" { print $2 }' "$FAIRWAY_SLURM_SOURCE/META") << 8))
	print_big_endian 8 "$(date +%s)"
}

# seed_usage USER=USAGE...: gives each of these users' associations that usage, as of now.
seed_usage() {
	local pair id
	{
		print_usage_header
		for pair; do
			for id in $(sacctmgr -nP show assoc user="${pair%=*}" format=ID); do
				print_usage_record "$id" "${pair#*=}"
			done
		done
	} >"$CLUSTER/state/assoc_usage"
	write_decay_file $(($(date +%s) - 1)) "$(date +%s)"
}

# seed_qos_usage QOS=USAGE...
seed_qos_usage() {
	local pair
	{
		print_usage_header
		for pair; do
			print_usage_record "$(sacctmgr -nP show qos "${pair%=*}" format=ID)" "${pair#*=}"
		done
	} >"$CLUSTER/state/qos_usage"
}

backup_state() {
	cp -a "$CLUSTER/state" "$CLUSTER/state_backup"
}

# Kills the controller and restores the files that backup_state copied.
restore_state() {
	stop_daemon slurmctld KILL
	rm -r "$CLUSTER/state"
	cp -a "$CLUSTER/state_backup" "$CLUSTER/state"
}

# start_without_state START_COMMAND: 26.11 does not start without its state files, unless it may ignore that.
start_without_state() {
	find "$CLUSTER/state" -mindepth 1 ! -name clustername -delete
	CONTROLLER_OPTIONS=-i "$1"
}
