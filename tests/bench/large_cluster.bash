# shellcheck shell=bash
#
# A large cluster on real daemons, saved so that stock and Fairway can each start from the same state.
# No scheduler runs, so the queue stays as it is.

# shellcheck source=tests/bench/timing.bash
source "$(dirname "${BASH_SOURCE[0]}")/timing.bash"
# shellcheck source=tests/cluster/support/state.bash
source "$(dirname "${BASH_SOURCE[0]}")/../cluster/support/state.bash"

NO_SCHEDULER=SchedulerParameters=sched_interval=-1,bf_interval=-1

# Pending jobs, running jobs, accounts, users in each, and the fan-out of the tree.
declare -A CLUSTER_SIZES=(
	[quarter]='50000 2500 250 19 10'
	[full]='200000 10000 1000 19 10'
	[million]='1000000 50000 5000 19 10'
	[flat]='200000 10000 1 20000 1'
	[chain]='200000 10000 100 199 1'
)

# write_tree ACCOUNTS USERS FAN: account N is under account N/FAN, or under root if that is 0; with a
# FAN of 1 they form a chain. Each has the same users. sacctmgr would take many minutes, and so would
# slurmdbd's start if more than the submitting users were in its table of users.
write_tree() {
	awk -v accounts="$1" -v users="$2" -v fan="$3" 'BEGIN {
		srand(1); id = 100; path[0] = "/"; name[0] = "root"; ids[0] = 1
		row = "insert into fairway_assoc_table (creation_time, lft, rgt, id_assoc, id_parent, acct, " \
			"parent_acct, user, lineage, shares, is_def) values (1, 0, 0, %d, %d, \"%s\", \"%s\", \"%s\", \"%s\", %d, %d);\n"
		print "begin;"
		for (u = 1; u <= users && u <= 30; u++) printf "insert into user_table (creation_time, name) values (1, \"u%d\");\n", u
		for (a = 1; a <= accounts; a++) {
			parent = fan > 1 ? int(a / fan) : a - 1
			name[a] = "acct" a; path[a] = path[parent] name[a] "/"; ids[a] = ++id
			printf "insert into acct_table (creation_time, name, description, organization) values (1, \"%s\", \"\", \"\");\n", name[a]
			printf row, id, ids[parent], name[a], name[parent], "", path[a], 1 + rand() * 40, 0
			for (u = 1; u <= users; u++)
				printf row, ++id, ids[a], name[a], "", "u" u, path[a] "0-u" u "/", 1 + rand() * 9, a == 1
		}
		print "commit;" }' | run_sql slurm_acct_db
}

write_usage() {
	print_usage_header
	run_sql slurm_acct_db -e 'select id_assoc from fairway_assoc_table where user != ""' |
		LC_ALL=C awk '$1 % 5 { usage = sprintf("%d", rand() ^ 3 * 1e8)
			printf "%c%c%c%c%c%c%c%c%s", 0, int($1 / 65536), int($1 / 256) % 256, $1 % 256, 0, 0, 0, length(usage) + 1, usage
			printf "%c%c%c%c%c%c%c%c%c", 0, 0, 0, 0, 0, 0, 0, 0, 0 }'
}

configure_large_cluster() {
	create_cluster
	set_config NodeName= PartitionName= MaxJobCount=2000000 SlurmdTimeout=0 InactiveLimit=0 MessageTimeout=100 \
		$NO_SCHEDULER SlurmctldDebug=error DefMemPerCPU=10 \
		PriorityWeight{Age,Fairshare}=1000000 PriorityWeight{JobSize,Partition,QOS}=10000 \
		PriorityWeightTRES=cpu=1000,mem=1000 PriorityMaxAge=1-0
	cat >>"$SLURM_CONF" <<-END
		NodeName=n[1-4] NodeHostname=head Port=[7001-7004] Sockets=1 CoresPerSocket=256 ThreadsPerCore=1 RealMemory=900000
		PartitionName=main Nodes=ALL Default=YES State=DOWN PriorityJobFactor=2
		PartitionName=other Nodes=ALL State=DOWN
		PartitionName=open Nodes=ALL OverSubscribe=FORCE:64
	END
	start_accounting
	run_sacctmgr add qos high priority=10
	run_sacctmgr add qos low priority=1
	run_sacctmgr modify account root set qos=normal,high,low
}

# wait_until without a timeout. It fails when slurmctld, or the daemon in DAEMON, has exited.
wait_while_daemon_runs() {
	until wait_until "$@" 2>/dev/null; do kill -0 "$(<"$CLUSTER/${DAEMON:-slurmctld}.id")"; done
}

# start_large_controller [NAME=VALUE...]
start_large_controller() {
	: >"$CLUSTER/slurmctld.log"
	launch_daemon "$CLUSTER" slurmctld env "$@" slurmctld -D
	wait_while_daemon_runs controller_listens
	wait_while_daemon_runs controller_responds
}

stop_large_controller() {
	kill "$(<"$CLUSTER/slurmctld.id")"
	until has_ended "$(<"$CLUSTER/slurmctld.id")" 2>/dev/null; do sleep 0.2; done
	rm -f "$CLUSTER"/{slurmctld.id,state/dbd.messages}
}

assert_all_jobs_accrue() {
	squeue --noheader --states=PENDING --Format=AccrueTime |
		awk '/N\/A/ { not_accruing++ } END { if (not_accruing || !NR) { print not_accruing + 0, "of", NR, "jobs accrue no age"; exit 1 } }'
}

# A job accrues age only once the scheduler has seen it. Each cycle then changes every priority.
start_age_accrual() {
	set_config SchedulerParameters=sched_interval=1,bf_interval=-1,build_queue_timeout=100000000
	start_large_controller
	wait_while_daemon_runs assert_all_jobs_accrue
	stop_large_controller
	set_config $NO_SCHEDULER
}

# build_large_cluster NAME
build_large_cluster() {
	# shellcheck disable=SC2086 # five numbers
	set -- ${CLUSTER_SIZES[$1]}
	local submitting_user_count=$(($4 < 30 ? $4 : 30))
	log_progress "Building $1 pending and $2 running jobs in $3 accounts of $4 users"
	configure_large_cluster
	write_tree "${@:3}"
	write_usage >"$CLUSTER/state/assoc_usage"
	write_decay_file "$(date +%s)" "$(date +%s)"
	stop_daemon slurmdbd
	start_database_daemon 2>/dev/null || DAEMON=slurmdbd wait_while_daemon_runs sacctmgr show cluster
	set_config PriorityParameters=calc_seconds=600
	start_large_controller
	start_nodes 4
	"$POPULATE" running "$2" "$3" $submitting_user_count
	log_progress "  the running jobs have started"
	# The database is not needed again, and would take long to record each job.
	stop_daemon slurmdbd KILL
	"$POPULATE" pending "$1" "$3" $submitting_user_count
	stop_large_controller
	# A message of 16 KiB would wait for slurmdbd for each job. Without them each start takes minutes.
	(($1 < 1000000)) || set_config MaxDBDMsgs=10000
	start_age_accrual
	backup_state
}

stop_large_cluster() {
	local daemon
	for daemon in slurmctld n{1..4} slurmdbd; do
		stop_daemon "$daemon" KILL
	done
}
