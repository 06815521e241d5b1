#!/usr/bin/env bats
# How slurmctld reads fairway.conf: its spellings, its errors and its limits.
# bats file_tags=smoke

load ../support/cluster
load ../support/memory
load ../support/reservations

count_config_errors() {
	count_in_log 'error: .*(fairway|included).conf'
}

@test "memory rules apply in each spelling, and with lists and combined selectors" {
	local text
	configure_memory_cluster
	printf '\xef\xbb\xbfPartitionName=big,main MaxMemPerNode=2G\r\n' >"$CLUSTER/included.conf"
	mkdir "$CLUSTER/rules"
	echo 'Include included.conf' >"$CLUSTER/rules/outer.conf"
	echo 'Partition=main MaxMemPerNode=1G' >"$CLUSTER/rules/included.conf"
	echo 'Include outer.conf' >"$CLUSTER/rules/first.conf"
	start_controller
	for text in $'# Rules\r\n\r\n  partition = MAIN  maxmempernode = 2gb \\\r\n\tzeromem=Refuse # no\r\n' \
		$'\xef\xbb\xbfPartition=main\xc2\xa0MaxMemPerNode=2048' $'# Rules\rACCOUNT="Fire" MaxMemPerNode="2 G"\r' \
		'Include rules/first.conf' "include $CLUSTER/included.conf"; do
		load_fairway_conf "$text"
		assert_job_rejected 'Use --mem=2G or less' --mem=3G
		load_fairway_conf ''
		assert_job_accepted --hold --mem=3G
	done
	load_fairway_conf 'Partition=main Account=fire,water MaxMemPerNode=2G Message="See the wiki"'
	assert_job_rejected 'Use --mem=2G or less' --mem=3G
	SUBMITTER=carol assert_job_accepted --hold --mem=3G
	assert_job_accepted --hold -p big --mem=3G
	assert_equal "$(count_config_errors)" 0
}

@test "reservation rules apply in each spelling, and an invalid line does not" {
	start_filter_cluster
	replace_reservation Nodes='n[1-4]'
	load_fairway_conf $'# Rules\r' $'\r' $'  reservation = default   maxnodes=1 MAXTIME = 0:20:00 # short\r' \
		$'RESERVATIONNAME=q,r \\\r' $'\tMaxNodes=unlimited\r' $'Reservation="r" AllowQos="Normal, high"\r'
	assert_job_accepted --reservation=r -N3 --hold
	assert_job_rejected 'allows a job 00:20:00' --reservation=r -t 21
	assert_equal "$(count_config_errors)" 0

	load_fairway_conf 'Reservation=r MaxNodes=2' 'Reservation=r MaxNodes=1 MaxNode=3 Action=maybe' 'Colour=%n'
	assert_job_rejected 'allows a job 2 nodes' --reservation=r -N3
	assert_logged "$FAIRWAY_CONF:2: unknown key \"MaxNode\"; the keys of Reservation lines are Action,"
	assert_logged "$FAIRWAY_CONF:3: the line starts with \"Colour\""
	assert_equal "$(grep -o 'fairway.conf:.*' "$CLUSTER/slurmctld.log" | sort -u | wc -l)" 2
}

@test "errors are logged and reported to operators, and the valid lines apply" {
	configure_memory_cluster
	start_controller
	load_fairway_conf 'Partition=main MaxMemPerNode=2G ExemptUsers=bob,nobody-here' \
		'Partition=main MaxMemPerNode=1G MinMemPerCPU=lots' 'Partition=bigg RouteAbove=1G RouteTo=hugee'
	assert_job_rejected 'Use --mem=2G or less' --mem=3G
	SUBMITTER=bob assert_job_accepted --hold --mem=3G
	SUBMITTER=root assert_job_notice "fairway.conf has errors" --hold
	assert_logged "$FAIRWAY_CONF:1: .*\"nobody-here\" is unknown on this host. The rest of the line applies"
	assert_logged "$FAIRWAY_CONF:2: MinMemPerCPU is \"lots\"; it must be none or a size"
	assert_logged "$FAIRWAY_CONF:3: there is no partition \"bigg\""
	assert_logged "$FAIRWAY_CONF:3: there is no partition \"hugee\""

	ln -sf missing "$FAIRWAY_CONF"
	reload_config
	SUBMITTER=root assert_job_notice "fairway.conf has errors" --hold
	assert_logged 'No such file or directory. None of its rules apply'
	assert_job_rejected 'Use --exclusive' --mem=0
}

@test "no file stalls slurmctld, exhausts its memory or floods its log" {
	local start peak_kib
	configure_memory_cluster
	mkfifo "$CLUSTER/fifo"
	printf '%s\n' 'Include nothing.conf' 'Include fairway.conf' 'Include fifo' 'Include /dev/zero' \
		'Node=r[1-9999]c[1-9999]n[1-9] GpuNuma=0' 'Partition=DEFAULT MaxMemPerNode=4 G' \
		'Include included.conf' >"$FAIRWAY_CONF"
	{
		awk 'BEGIN { printf "Partition=main"; for (i = 0; i < 500000; i++) printf " x"; print "" }'
		echo "Partition=main ExemptUsers=$(seq -s, -f 'user%g' 5000)"
		seq -f 'line %g' 50000
		echo 'Partition=main MaxMemPerNode=2G'
	} >"$CLUSTER/included.conf"
	start=$SECONDS
	start_controller
	assert_equal "$(count_config_errors)" 21
	assert_job_accepted --hold --mem=1G
	assert_job_rejected 'Use --mem=2G or less' --mem=3G
	assert_that "$SECONDS - $start < 30"
	peak_kib=$(awk '/^VmHWM/ { print $2 }' "/proc/$(<"$CLUSTER/slurmctld.pid")/status")
	assert_that "$peak_kib < 64 * 1024"
	assert_logged 'conf:1: cannot include "nothing.conf": No such file'
	assert_logged 'conf:2: .*includes itself'
	assert_logged 'conf:3: .*not a regular file'
	assert_logged 'conf:4: .*not a regular file'
	assert_logged 'conf:5: .*more than 1000000 nodes'
	assert_logged 'conf:6: "G" is not KEY=VALUE'
	assert_logged 'included.conf:1: the line has 1000014 bytes'
	assert_logged 'included.conf:2: .*more than 1024 users'
	assert_logged 'only the first 20 of 50008 errors'
}
