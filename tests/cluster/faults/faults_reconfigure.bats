#!/usr/bin/env bats
# Many reconfigures. Up to 23.02 they happen within one process, where a leak would accumulate.
# Later releases start a new process each time, so there only leaks.bats can find a leak.

load ../support/cluster

# The minimum of three readings, since Slurm sometimes holds 4 MiB more until the next reconfigure.
measure_resident_kib() {
	for _ in 1 2 3; do
		reconfigure
		awk '/^RssAnon/ { print $2 }' "/proc/$(<"$CLUSTER/slurmctld.pid")/status"
	done | sort -n | sed -n 1p
}

dbd_queue_is_empty() {
	sdiag | grep 'DBD Agent queue size: 0'
}

reconfigure_under_load() {
	for _ in $(seq "$1"); do
		wait_until scontrol reconfigure
		wait_until submit_rejected_job
	done
	# Messages that are queued for slurmdbd take memory too.
	wait_until dbd_queue_is_empty
}

submit_rejected_job() {
	submit_job alice --mem=4 2>&1 | grep 4G
}

@test "100 reconfigures under load lose no usage and take no more memory" {
	add_lab_account
	set_config JobSubmitPlugins=memory_fairway,reservation_fairway PriorityWeightAge=100000 \
		PriorityWeightTRES=cpu=100 PriorityMaxAge=10
	seq -f 'Account=group%g MaxMemPerNode=8G' 500 >"$CLUSTER/fairway.conf"
	start_controller MALLOC_ARENA_MAX=1
	start_two_jobs
	job=$(submit_job bob --array=1-300 --nodes=2)
	scontrol update job "${job}_[2-300]" Comment=split
	reconfigure_under_load 20
	before=$(measure_resident_kib)
	reconfigure_under_load 80
	assert_that "$(measure_resident_kib) < $before + 2048"
	assert_usage_equals_sacct alice bob
}
