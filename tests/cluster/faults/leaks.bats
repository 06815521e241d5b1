#!/usr/bin/env bats
# LeakSanitizer inside slurmctld, after the plugins have accepted, changed, rejected and charged jobs.

load ../support/cluster

# list_leaks PATTERN: prints each reported leak that has a matching frame in its allocation's stack.
list_leaks() {
	awk -v RS= -v pattern="$1" '/^(Direct|Indirect) leak/ && $0 ~ pattern { print $0 "\n" }' "$CLUSTER"/leaks.*
}

write_rules() {
	cat >"$CLUSTER/fairway.conf" <<-END
		Partition=main RouteAbove=8G RouteTo=big
		Partition=lenient MaxMemPerNode=1G Action=warn Message="Use big."
		Partition=quiet MaxMemPerNode=1G Action=log
		Reservation=class MaxTime=30
	END
}

submit_requests() {
	local options job
	for options in --mem=4 --mem=99G '--mem=99G -p main,big' '--mem-per-cpu=9G -n4 -N1' \
		'--reservation=class -N3' '--reservation=class -t 90'; do
		# shellcheck disable=SC2086 # several options
		run ! submit_job alice $options
	done
	for options in --mem=12G '--mem=2G -p lenient' '--mem=2G -p quiet' '-p main,big --array=1-3' \
		--reservation=class; do
		# shellcheck disable=SC2086 # several options
		submit_job alice --hold $options
	done
	job=$(submit_job bob --nodes=2 --partition=main,big --time=10)
	run ! run_as bob scontrol update job "$job" MinMemoryNode=99000
	run_as bob scontrol update job "$job" MinMemoryNode=500
	wait_for_state "$(submit_job bob --wrap=true)" COMPLETED
	sprio --long
	sshare --all --long
}

@test "no memory that a plugin allocated in slurmctld is leaked" {
	add_lab_account
	for partition in big lenient quiet; do add_partition $partition Nodes=ALL; done
	write_rules
	set_config JobSubmitPlugins=leak_check,memory_fairway,reservation_fairway \
		PriorityWeight{Age,Fairshare,Partition}=1000 PriorityWeightTRES=cpu=100
	start_controller LD_PRELOAD="$("$FAIRWAY_CC" -print-file-name=liblsan.so)" \
		LSAN_OPTIONS="log_path=$CLUSTER/leaks symbolize=0 fast_unwind_on_malloc=0 leak_check_at_exit=0"
	start_two_jobs
	scontrol create reservation ReservationName=class Users=alice Nodes='n[2-3]' StartTime=now+1hour Duration=120
	submit_requests
	echo 'Partition=main Nonesuch=1' >"$CLUSTER/fairway.conf"
	reconfigure
	write_rules
	reconfigure
	submit_requests
	run_sacctmgr add user carol account=lab
	cancel_all_jobs
	wait_for_cycle

	submit_job alice --job-name=leak_check --hold
	assert_matches "$(list_leaks job_submit_leak_check.so)" 'Direct leak'
	assert_equal "$(list_leaks _fairway.so)" ""
}
