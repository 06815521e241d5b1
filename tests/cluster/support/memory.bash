# shellcheck shell=bash
#
# The cluster of filters.bash with the memory filter, the SPANK plugin, and partitions that have
# MaxMemPerCPU or MaxMemPerNode.

# shellcheck source=tests/cluster/support/filters.bash
source "$BATS_TEST_DIRNAME/../support/filters.bash"

# configure_memory_cluster SETTING...
configure_memory_cluster() {
	configure_filter_cluster JobSubmitPlugins=memory_fairway "$@"
	add_partition percpu Nodes='n[1-4]' MaxMemPerCPU=2000
	add_partition pernode Nodes='n[1-4]' MaxMemPerNode=8000
	add_partition gpucpu Nodes=gpu1 MaxMemPerCPU=2000
	add_partition gpucap Nodes=gpu1 MaxMemPerNode=8000
	use_spank_plugin
}

write_plugstack_conf() {
	echo "optional $FAIRWAY_BUILD/.libs/spank_fairway.so" >"$CLUSTER/plugstack.conf"
}

# Also changes to a new working directory, to which every user can write.
use_spank_plugin() {
	write_plugstack_conf
	mkdir -m 777 "$CLUSTER/work"
	cd "$CLUSTER/work" || return
}

# start_memory_cluster SETTING...
start_memory_cluster() {
	configure_memory_cluster "$@"
	start_daemons
}

# get_allocation JOB: prints "CPUS MEGABYTES PARTITION", with the totals over all nodes.
get_allocation() {
	scontrol --oneliner show job "$1" | awk -v RS=' ' '
		/^(Alloc)?TRES=/ { split($0, field, /[=,]/); cpus = field[3]
		                   memory = field[5] * (field[5] ~ /G/ ? 1024 : 1) }
		/^Partition=/ { partition = substr($0, 11) }
		END { print cpus, memory, partition }'
}

# assert_allocation "CPUS MEGABYTES PARTITION": JOB starts with that allocation, and is then cancelled.
assert_allocation() {
	wait_until has_started "$JOB" && assert_equal "$(get_allocation "$JOB")" "$1" && cancel_all_jobs
}

# assert_job_allocation "CPUS MEGABYTES PARTITION" OPTION...: the job also gets no message.
assert_job_allocation() {
	assert_job_accepted "${@:2}" && assert_allocation "$1"
}

# write_script NAME LINE...: writes a shell script into the working directory.
write_script() {
	printf '%s\n' '#!/bin/sh' "${@:2}" >"$1"
}

# submit_script COMMAND...: runs sbatch or qsub as alice. Sets JOB, STDERR and EXIT_STATUS.
submit_script() {
	capture_output run_as alice "$@"
	JOB=${STDOUT##* }
}

# assert_script_rejected PATTERN COMMAND...
assert_script_rejected() {
	submit_script "${@:2}"
	((EXIT_STATUS)) || fail "accepted: ${*:2}: $STDERR" || return
	assert_stderr_matches "$1"
}

# assert_file_content FILE TEXT: waits until FILE has that content.
assert_file_content() {
	wait_until assert_output_equals "$2" cat "$1"
}
