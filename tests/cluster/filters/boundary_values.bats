#!/usr/bin/env bats
# Requests with extreme but legal values get a response, with all controller plugins enabled.

load ../support/shared_cluster
load ../support/filters

start_shared_cluster() {
	start_filter_cluster JobSubmitPlugins=memory_fairway,reservation_fairway PriorityParameters=calc_seconds=1 \
		DebugFlags=Priority PriorityWeight{Age,Fairshare,JobSize}=1000 PriorityWeightTRES=mem=1000
}

create_reservations() {
	scontrol create Reservation=r Users=alice Nodes='n[1-2]' StartTime=now+1hour Duration=30 Flags=hourly
	scontrol create Reservation=m Users=root Nodes=ALL StartTime=now+1days Duration=60 Flags=maint,daily
}

# assert_responds OPTION...: with and without a reservation. The status is 1 for a rejection by
# slurmctld, and higher for a timeout or an option that sbatch itself rejects. sbatch waits 10
# seconds for slurmctld, but first needs half a second of CPU time for some of these options.
assert_responds() {
	local target
	for target in --partition=main --reservation=r; do
		capture_output run_as alice timeout 60 sbatch --chdir=/tmp --output=/dev/null $target "$@"
		((EXIT_STATUS < 2)) && [[ $STDERR != *'timed out'* ]] || fail "no response to ${1:0:60}: $STDERR" || return
	done
}

assert_priorities_are_valid() {
	wait_for_cycle
	sprio >/dev/null
	assert_equal "$(squeue --noheader --states=PENDING --format=%Q | grep -cvE '^[1-9][0-9]*$')" 0
}

@test "the largest numbers" {
	create_reservations
	for options in --nice=2147483645 --mem{,-per-cpu}={8796093022207T,9223372036854775807} \
		'--mem-per-gpu=8796093022207T --gpus=4294967293' --time={UNLIMITED,35791393} \
		'--time=UNLIMITED --time-min=35791393' --begin=9999-12-31 --deadline=9999-12-31 \
		'--ntasks=2147483647 --overcommit' '--cpus-per-task=65533 --ntasks-per-node=65533' \
		--nodes=1-2147483647 --licenses=lic:4294967295 --tmp=4294967293 --array=0-1000; do
		# shellcheck disable=SC2086 # several options
		assert_responds $options --wrap=true
	done
	assert_priorities_are_valid
}

# repeat_text TEXT COUNT SEPARATOR
repeat_text() {
	yes "$1" | head -n "$2" | paste -sd"$3"
}

@test "very long lists and constraints" {
	create_reservations
	assert_responds --constraint="$(repeat_text intel 15000 '&')" --wrap=true
	assert_responds --constraint="$(repeat_text '(intel&amd)' 8000 '|')" --wrap=true
	assert_responds --constraint="[$(repeat_text 'intel*1' 8000 '&')]" --wrap=true
	assert_responds --partition="$(repeat_text main,big 10000 ,)" --mem=20G --wrap=true
	assert_responds --reservation="$(repeat_text r 30000 ,)" --wrap=true
	assert_responds --licenses="$(repeat_text lic 20000 ,)" --wrap=true
	assert_responds --exclude="$(repeat_text n1 30000 ,)" --wrap=true
	assert_responds --gres="$(repeat_text gpu:1 15000 ,)" --wrap=true
	assert_priorities_are_valid
}

@test "scripts of a megabyte" {
	create_reservations
	{ echo '#!/bin/sh' && yes '#$ -l h_vmem=1G' | head -c 1000000; } >"$CLUSTER/lines"
	{ printf '#!/bin/sh\n#$ -l ' && repeat_text h_vmem=1G 100000 ,; } >"$CLUSTER/list"
	{ printf '#!/bin/sh\n#$ -N "' && repeat_text x 500000 ' '; } >"$CLUSTER/quote"
	for script in lines list quote; do
		assert_responds "$CLUSTER/$script"
	done
	assert_priorities_are_valid
}
