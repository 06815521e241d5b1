# shellcheck shell=bash
#
# A temporary cluster of unpatched daemons with Fairway's plugins, for the demo and the tests. Source
# it inside contrib/lib/sandbox, with FAIRWAY_PLUGINS naming the directories that hold the plugins and
# FAIRWAY_SLURM the prefix of Slurm's installation.

[[ ${FAIRWAY_SANDBOX-} ]] || {
	echo "cluster.sh starts daemons, so it runs only inside contrib/lib/sandbox." >&2
	exit 1
}

# shellcheck source=contrib/lib/output.sh
source "$(dirname "${BASH_SOURCE[0]}")/output.sh"

CLUSTER=/run/cluster
SERVICES=/run/services
MARIADB_OPTIONS=(--no-defaults --tmpdir="$SERVICES" --user=root --innodb-log-file-size=8M
	--innodb-buffer-pool-size=64M --innodb-use-native-aio=0)
export SLURM_CONF=$CLUSTER/slurm.conf
PATH=${FAIRWAY_SLURM:=/usr}/bin:$FAIRWAY_SLURM/sbin:$PATH

# wait_until COMMAND...: repeats the command until it succeeds, for up to WAIT_TIMEOUT seconds (40).
# The interval grows from 0.1 to 0.4 seconds, since polling takes the CPU from the daemons.
wait_until() {
	local deadline=$((SECONDS + ${WAIT_TIMEOUT:-40})) wait_attempt_count=0
	until "$@" >/dev/null 2>&1; do
		if ((SECONDS > deadline)); then
			echo "timeout waiting for: $*" >&2
			"$@" >&2
			return
		fi
		sleep "0.$((++wait_attempt_count < 12 ? 1 + wait_attempt_count / 4 : 4))"
	done
}

# run_as USER COMMAND...
run_as() {
	setpriv --reuid "$1" --regid "$1" --clear-groups "${@:2}"
}

# launch_daemon DIRECTORY NAME COMMAND...: starts a daemon, with NAME.log and NAME.id in DIRECTORY.
launch_daemon() {
	(
		# Closes inherited descriptors, since the reader of a pipe would block while the daemon runs.
		for descriptor in "/proc/$BASHPID"/fd/*; do
			descriptor=${descriptor##*/}
			((descriptor < 3)) || exec {descriptor}>&-
		done
		exec setsid "${@:3}"
	) </dev/null >>"$1/$2.log" 2>&1 &
	echo $! >"$1/$2.id"
	disown
}

has_ended() {
	! kill -0 "$1"
}

# stop_daemon NAME [SIGNAL]
stop_daemon() {
	local pid
	[[ -f $CLUSTER/$1.id ]] || return 0
	pid=$(<"$CLUSTER/$1.id")
	rm "$CLUSTER/$1.id"
	# A reconfigure can replace a daemon with a new process, which its pid file then names.
	[[ ! -s $CLUSTER/$1.pid ]] || pid=$(<"$CLUSTER/$1.pid")
	has_ended "$pid" 2>/dev/null || kill -s "${2:-TERM}" "$pid"
	wait_until has_ended "$pid"
	rm -f "$CLUSTER/$1.pid"
}

run_sql() {
	mariadb --no-defaults --socket="$SERVICES/mariadb.socket" --batch --skip-column-names "$@"
}

start_munge() {
	mkdir -p "$SERVICES" /run/munge
	(umask 077 && head -c 128 /dev/urandom >"$SERVICES/munge.key")
	launch_daemon "$SERVICES" munged munged --foreground --force --key-file="$SERVICES/munge.key" \
		--pid-file="$SERVICES/munged.pid" --seed-file="$SERVICES/munged.seed"
	wait_until munge --no-input
}

# install_database DIRECTORY: creates MariaDB's system tables, which takes seconds of CPU time.
install_database() {
	mkdir -p "$SERVICES"
	run_quietly mariadb-install-db "${MARIADB_OPTIONS[@]}" --datadir="$1" --skip-test-db
}

# Starts munge and MariaDB, which can serve one cluster after another. FAIRWAY_DATABASE_TEMPLATE may
# name a directory that install_database has filled.
start_services() {
	start_munge
	if [[ ${FAIRWAY_DATABASE_TEMPLATE-} ]]; then
		cp -a "$FAIRWAY_DATABASE_TEMPLATE" "$SERVICES/data"
	else
		install_database "$SERVICES/data"
	fi
	launch_daemon "$SERVICES" mariadb mariadbd "${MARIADB_OPTIONS[@]}" --datadir="$SERVICES/data" \
		--socket="$SERVICES/mariadb.socket" --bind-address=127.0.0.1 --skip-grant-tables --innodb-lock-wait-timeout=900
	wait_until run_sql -e 'select 1'
}

find_stock_plugin_directory() {
	local plugin_path
	plugin_path=$(find "$FAIRWAY_SLURM"/lib* -maxdepth 3 -name priority_multifactor.so -print -quit)
	dirname "$plugin_path"
}

# Writes a fresh configuration: four nodes of 8 CPUs, accounting, and Fairway's priorities.
create_cluster() {
	rm -rf "$CLUSTER"
	mkdir -p "$CLUSTER/state"
	cat >"$SLURM_CONF" <<-END
		ClusterName=fairway
		SlurmctldHost=head
		SlurmUser=root
		PluginDir=$FAIRWAY_PLUGINS:$(find_stock_plugin_directory)
		PriorityType=priority/multifactor_fairway
		PriorityParameters=calc_seconds=1
		AccountingStorageType=accounting_storage/slurmdbd
		AccountingStorageHost=head
		AccountingStorageEnforce=associations,limits,qos
		StateSaveLocation=$CLUSTER/state
		SlurmctldPidFile=$CLUSTER/slurmctld.pid
		SlurmdPidFile=$CLUSTER/%n.pid
		SlurmdSpoolDir=$CLUSTER/%n.spool
		SlurmctldLogFile=/dev/null
		SlurmdLogFile=/dev/null
		SlurmdParameters=config_overrides
		AuthInfo=cred_expire=5
		MailProg=/bin/true
		MpiDefault=none
		ProctrackType=proctrack/pgid
		ReturnToService=2
		SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=2
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU_Memory
		DefMemPerCPU=100
		NodeName=n[1-4] NodeHostname=head Port=[7001-7004] CPUs=8 RealMemory=16000
		PartitionName=main Nodes=ALL Default=YES MaxTime=7-0
	END
	echo "CgroupPlugin=$(slurm_is_at_least 24.05 && echo disabled || echo cgroup/v1)" \
		>"$CLUSTER/cgroup.conf"
}

slurm_is_at_least() {
	printf '%s\n' "$1" "$(slurmctld -V | cut -d' ' -f2)" | sort --version-sort --check=quiet
}

# set_config KEY=VALUE...: sets lines of slurm.conf. An empty value removes the line.
set_config() {
	local setting
	for setting; do
		sed -i "/^${setting%%=*}=/Id" "$SLURM_CONF"
		[[ -z ${setting#*=} ]] || echo "$setting" >>"$SLURM_CONF"
	done
}

start_database_daemon() {
	launch_daemon "$CLUSTER" slurmdbd slurmdbd -D
	wait_until sacctmgr show cluster
}

# Starts slurmdbd on an empty database.
start_accounting() {
	run_sql -e 'drop database if exists slurm_acct_db; create database slurm_acct_db'
	(umask 077 && cat >"$CLUSTER/slurmdbd.conf") <<-END
		DbdHost=head
		SlurmUser=root
		PidFile=$CLUSTER/slurmdbd.pid
		LogFile=/dev/null
		PluginDir=$(find_stock_plugin_directory)
		StorageType=accounting_storage/mysql
		StorageHost=127.0.0.1
		StorageUser=root
	END
	start_database_daemon
	run_sacctmgr add cluster fairway
}

run_sacctmgr() {
	run_quietly sacctmgr --immediate "$@"
}

controller_listens() {
	(: </dev/tcp/127.0.0.1/6817)
}

controller_responds() {
	timeout 2 scontrol ping | grep -q UP
}

# start_controller [NAME=VALUE...]: the arguments are added to its environment. CONTROLLER_OPTIONS may
# hold one argument for slurmctld.
start_controller() {
	launch_daemon "$CLUSTER" slurmctld env "$@" slurmctld -D ${CONTROLLER_OPTIONS:+"$CONTROLLER_OPTIONS"}
	wait_until controller_listens
	wait_until controller_responds
}

# nodes_are_up COUNT: sinfo's short state would hide "idle" behind the flag of an active reservation.
nodes_are_up() {
	local states
	states=$(sinfo --noheader --Node --Format='NodeList: ,StateComplete:' | sort -u)
	echo "$states"
	(($(grep -vE 'not_responding|drain|completing|power' <<<"$states" | grep -cE ' (idle|mixed|allocated)') >= $1))
}

# start_nodes COUNT [NAME...]: starts the first COUNT of n1 to n4, and the named nodes.
start_nodes() {
	local node
	for node in $(seq -f n%g "$1") "${@:2}"; do
		launch_daemon "$CLUSTER" "$node" slurmd -D -N "$node"
	done
	wait_until nodes_are_up $(($1 + $# - 1))
}

# submit_job USER OPTION...: submits a job and prints its id. The job sleeps unless there is a --wrap.
submit_job() {
	run_as "$1" sbatch --parsable --chdir=/tmp --output=/dev/null --wrap='exec sleep 600' "${@:2}"
}
