# shellcheck shell=bash
#
# The functions that run inside the virtual node: they start slurmctld and one slurmd, and run jobs.

# shellcheck source=contrib/lib/cluster.sh
source "${BASH_SOURCE[0]%/*}/../../../contrib/lib/cluster.sh"
# shellcheck source=tests/node/support/guest_binding.bash
source "${BASH_SOURCE[0]%/*}/guest_binding.bash"
PATH=$FAIRWAY_BUILD/tests/node/support:$PATH
# Loading hwloc's plugins takes a tenth of each emulated step.
export HWLOC_PLUGINS_PATH=/nowhere

# The NUMA node of each GPU. As on many real nodes, it is not the order of the cards.
GPU_NODES=(3 1 0 2)

get_card_address() {
	printf '0000:%02x:00.0' $((33 + 16 * $1))
}

# Device files without a driver, and the /proc entries that NVIDIA's driver would have for the cards.
add_nvidia_gpus() {
	local gpu directory
	mount -t tmpfs tmpfs /proc/driver
	for gpu in 0 1 2 3; do
		mknod -m 666 /dev/nvidia$gpu c 195 $gpu
		directory=/proc/driver/nvidia/gpus/$(get_card_address "${GPU_NODES[gpu]}")
		mkdir -p "$directory"
		printf 'Model: \t\t Mock\nIRQ:   \t\t 16\nDevice Minor: \t %d\nGPU Excluded:\t No\n' \
			$gpu >"$directory/information"
	done
}

# The cards' own device files, in the order of the GPUs.
list_card_files() {
	local node port
	for node in "${GPU_NODES[@]}"; do
		port=$(find "/sys/bus/pci/devices/$(get_card_address "$node")/" -name 'ttyS*' -printf %f)
		chmod 666 "/dev/$port"
		echo "/dev/$port"
	done
}

# write_gres FILE...: Slurm takes only whole sockets as a GPU's cores.
write_gres() {
	local gpu=0 file core
	for file; do
		core=$((GPU_NODES[gpu++] > 1 ? 4 : 0))
		echo "Name=gpu File=$file Cores=$core-$((core + 3)) Flags=nvidia_gpu_env"
	done >"$CLUSTER/gres.conf"
	printf '%s\n' "$@" >/run/gpu-files
}

# Replaces the program, which wait_until would start ten times a second.
sleep() {
	read -r -t "$1" <>/run/never-written || true
}

# file_matches FILE PATTERN: starts no process, so polling it does not slow the awaited event.
file_matches() {
	local content
	read -r -d '' content <"$1" || true
	[[ $content =~ $2 ]]
}

prepare_node() {
	mkfifo /run/never-written
	add_nvidia_gpus
	start_munge
	find_stock_plugin_directory >/run/stock-plugins
}

write_configuration() {
	rm -rf "$CLUSTER" /tmp/*.out
	mkdir -p "$CLUSTER"/{state,n1.spool}
	cat >"$SLURM_CONF" <<-END
		ClusterName=fairway
		SlurmctldHost=n1
		SlurmUser=root
		PluginDir=$FAIRWAY_BUILD/.libs:$(</run/stock-plugins)
		TaskPlugin=task/cgroup_fairway,task/affinity_fairway
		ProctrackType=proctrack/cgroup
		StateSaveLocation=$CLUSTER/state
		SlurmctldPidFile=$CLUSTER/slurmctld.pid
		SlurmdPidFile=$CLUSTER/n1.pid
		SlurmdSpoolDir=$CLUSTER/n1.spool
		SlurmctldLogFile=/dev/null
		SlurmdLogFile=$CLUSTER/steps.log
		JobCompType=jobcomp/filetxt
		JobCompLoc=$CLUSTER/completed-jobs
		MailProg=/bin/true
		MpiDefault=none
		MessageTimeout=60
		ReturnToService=2
		SchedulerParameters=batch_sched_delay=0,sched_interval=1
		SelectType=select/cons_tres
		SelectTypeParameters=CR_Core_Memory
		DefMemPerCPU=100
		GresTypes=gpu
		NodeName=n1 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=3500 Gres=gpu:4
		PartitionName=main Nodes=n1 Default=YES
		PartitionName=whole Nodes=n1 OverSubscribe=EXCLUSIVE
	END
	printf '%s\n' "CgroupPlugin=cgroup/$FAIRWAY_CGROUP" IgnoreSystemd=yes \
		Constrain{Cores,Devices,RAMSpace}=yes >"$CLUSTER/cgroup.conf"
	echo "optional $FAIRWAY_BUILD/.libs/spank_fairway.so" >"$CLUSTER/plugstack.conf"
	write_gres /dev/nvidia{0..3}
}

# Replaces the memory controller's mount with one of its subtree /box, as a container without a
# cgroup namespace has it, and moves the caller there.
mount_cgroup_subtree() {
	local mount_point=/sys/fs/cgroup/memory
	[[ $FAIRWAY_CGROUP == v1 ]] || mount_point=/sys/fs/cgroup
	mkdir -p $mount_point/box/{daemon,system.slice} /run/subtree
	[[ $FAIRWAY_CGROUP == v1 ]] ||
		echo +cpu +cpuset +memory +pids | tee $mount_point/box/{,system.slice/}cgroup.subtree_control >/dev/null
	echo $$ >$mount_point/box/daemon/cgroup.procs
	mount --bind $mount_point/box /run/subtree
	umount $mount_point
	mount --move /run/subtree $mount_point
}
export -f mount_cgroup_subtree

# Gives each GPU four shards, and GPU N a region of N+1 GiB for mock_dmem.
add_gpu_shards() {
	local gpu
	for gpu in 0 1 2 3; do
		sed -i "/nvidia$gpu /s/$/ DmemRegion=region$gpu/" "$CLUSTER/gres.conf"
		echo "region$gpu $(((gpu + 1) << 30))"
	done >/run/dmem.capacity
	echo 'Name=shard Count=16' >>"$CLUSTER/gres.conf"
	sed -i 's/^GresTypes=gpu/&,shard/; s/ Gres=gpu:4/&,shard:16/' "$SLURM_CONF"
}

apply_setting() {
	local library
	case $1 in
	cgroup:*) SLURM_CONF=$CLUSTER/cgroup.conf set_config "${1#*:}" ;;
	fairway:*) echo "${1#*:}" >>"$CLUSTER/fairway.conf" ;;
	spank:*) echo "${1#*:}" >"$CLUSTER/plugstack.conf" ;;
	node:*) sed -i "/^NodeName/s/$/ ${1#*:}/" "$SLURM_CONF" ;;
	partition:*) sed -i "/^PartitionName/s/$/ ${1#*:}/" "$SLURM_CONF" ;;
	gpus:cards)
		mapfile -t files < <(list_card_files)
		write_gres "${files[@]}"
		;;
	container) slurmd=(unshare --mount bash -c 'mount_cgroup_subtree && exec "$@"' - "${slurmd[@]}") ;;
	faults)
		library=$FAIRWAY_BUILD/tests/node/support/.libs/inject_fault.so
		echo "optional $library" >>"$CLUSTER/plugstack.conf"
		slurmd=(env "LD_PRELOAD=$library" "${slurmd[@]}")
		;;
	dmem)
		add_gpu_shards
		slurmd=(env "LD_PRELOAD=$FAIRWAY_BUILD/tests/node/support/.libs/mock_dmem.so" "${slurmd[@]}")
		;;
	call:*) "${1#*:}" ;;
	without:*) slurmd=(setpriv --bounding-set "${1#*:}" "${slurmd[@]}") ;;
	*) set_config "$1" ;;
	esac
}

is_node_idle() {
	[[ $(sinfo --noheader --format=%t) == idle ]]
}

# use_cluster [SETTING...]: restarts the cluster, unless the daemons already run with these settings. Each
# is a line of slurm.conf, or has one of the prefixes of apply_setting.
use_cluster() {
	local setting slurmd=(slurmd -D)
	[[ ! -f $CLUSTER/settings || $(<"$CLUSTER/settings") != "$*" ]] || return 0
	stop_daemon n1
	stop_daemon slurmctld
	write_configuration
	for setting; do
		apply_setting "$setting"
	done
	launch_daemon "$CLUSTER" slurmctld slurmctld -D
	wait_until controller_listens
	launch_daemon "$CLUSTER" n1 "${slurmd[@]}"
	wait_until file_matches "$CLUSTER/steps.log" 'slurmd started'
	wait_until is_node_idle
	echo "$*" >"$CLUSTER/settings"
}

# From 26.05 a job's cgroup is named by its SLUID. The freezer's tree on cgroup v1 is
# proctrack/cgroup's, which on 22.05 sometimes leaves one there.
list_job_cgroups() {
	find /sys/fs/cgroup -name freezer -prune -o -type d \( -name 'job_*' -o -name 's[0-9A-Z]????????????' \) -print
}

has_no_job_cgroups() {
	! list_job_cgroups | grep .
}

# Cancels the jobs that a test has left. Fails if a cgroup remains.
clear_node() {
	[[ -f $CLUSTER/settings ]] || return 0
	if ! is_node_idle; then
		scancel --user=alice
		wait_until is_node_idle
	fi
	wait_until has_no_job_cgroups
	rm -f /dev/shm/*
}

# run_step OPTION... COMMAND...: srun as an ordinary user, on an idle node. Sorts the lines.
run_step() {
	local status=0
	wait_until is_node_idle
	run_as alice srun --quiet --immediate=5 "$@" >/run/step-output 2>&1 || status=$?
	sort --version-sort /run/step-output
	return $status
}

# submit_script SCRIPT OPTION...: sbatch as an ordinary user. Prints the job's id.
submit_script() {
	run_as alice sbatch --parsable --output=/tmp/%j.out "${@:2}" <<<"#!/bin/bash"$'\n'"$1"
}

get_job_state() {
	squeue --noheader --states=all --jobs="$1" --format=%T
}

# Prints the job's state if that is final.
get_final_state() {
	local state
	state=$(get_job_state "$1")
	[[ ! $state =~ PENDING|RUNNING|COMPLETING ]] && echo "$state"
}

# wait_for_script JOB: prints its output, and then its state.
wait_for_script() {
	# Emulated jobs run several times slower while virtual nodes share the cores.
	local WAIT_TIMEOUT=120 state
	wait_until file_matches "$CLUSTER/completed-jobs" "JobId=$1 "
	state=$(get_final_state "$1" || { wait_until get_final_state "$1" && get_job_state "$1"; })
	cat "/tmp/$1.out"
	echo "$state"
}

# run_script SCRIPT OPTION...
run_script() {
	wait_until is_node_idle
	wait_for_script "$(submit_script "$@")"
}

# read_memory_limits FILE: a file of the memory controller, for the job and the step of the caller.
read_memory_limits() {
	local task
	task=$(sed -n "s/^[0-9]*:\(memory\)\?:/\/sys\/fs\/cgroup\/\1/p" /proc/self/cgroup | head -n 1)
	echo "$(<"${task%/step_*}/$1") $(<"${task%/*}/$1")"
}
export -f read_memory_limits

# Prints the directory in /proc of the thread that monitors soft limits.
find_monitor_thread() {
	# The first grep also fails if any process exits meanwhile.
	grep -ls '^soft_limits$' /proc/[0-9]*/task/*/comm | grep -o '.*[0-9]'
}

# measure_monitor SECONDS: prints that thread's time slices and nanoseconds of CPU in that time.
measure_monitor() {
	local thread cpu_before slices_before cpu slices
	wait_until find_monitor_thread
	thread=$(find_monitor_thread)
	read -r cpu_before _ slices_before <"$thread/schedstat"
	sleep "$1"
	read -r cpu _ slices <"$thread/schedstat"
	echo $((slices - slices_before)) $((cpu - cpu_before))
}

# exhaust_descriptors SECONDS: for that time, the slurmstepd that has the monitor can open no file.
exhaust_descriptors() {
	local pid limit
	pid=$(find_monitor_thread | cut -d/ -f3)
	limit=$(prlimit --pid "$pid" --nofile --output=SOFT --noheadings --raw)
	prlimit --pid "$pid" --nofile=3:
	sleep "$1"
	prlimit --pid "$pid" --nofile="$limit":
}

# Makes the host's $MACHINE/files readable through the page cache, as /tmp/files, with none cached.
mount_input_files() {
	[[ -e /tmp/files ]] || ln -s /host/run/machine/files /tmp/files
	find /tmp/files/ -type f -exec dd if={} iflag=nocache count=0 status=none \;
}

# count_read_mib PASSES FILE: reads the file repeatedly, and prints the MiB that missed the cache.
count_read_mib() (
	for ((pass = 0; pass < $1; pass++)); do
		dd if="$2" of=/dev/null bs=1M status=none
	done
	while read -r name bytes; do
		[[ $name != read_bytes: ]] || echo $((bytes >> 20))
	done </proc/$BASHPID/io
)
export -f count_read_mib

restart_slurmd() {
	stop_daemon n1
	launch_daemon "$CLUSTER" n1 slurmd -D
}

# Prints slurmd's thread count and descriptor count, once its threads for the last request have ended.
count_slurmd_resources() {
	local directory resource
	directory=/proc/$(<"$CLUSTER/n1.pid")
	for resource in task fd; do
		for _ in 1 2 3 4 5; do
			find "$directory/$resource" -mindepth 1 -maxdepth 1 | wc -l
			sleep 0.3
		done | sort -n | head -n 1
	done | xargs
}

# run_consecutive_steps COUNT OPTION...: one after another, in one job. Prints how many succeeded.
run_consecutive_steps() {
	local job count=0
	wait_until is_node_idle
	job=$(run_as alice salloc --no-shell --gpus=1 --mem=200 2>&1 | grep -m 1 -oE '[0-9]+$')
	while ((count < $1)) && run_as alice srun --jobid="$job" "${@:2}" true; do count=$((count + 1)); done
	scancel "$job"
	echo $count
}

# cancel_job_after SECONDS SCRIPT OPTION...
cancel_job_after() {
	local job
	wait_until is_node_idle
	job=$(submit_script "${@:2}")
	until [[ $(get_job_state "$job") != PENDING ]]; do :; done
	sleep "$1"
	scancel "$job"
	wait_for_script "$job" 2>/dev/null | tail -n 1
}

read_slurmd_microseconds() {
	sed -n 's/^usage_usec //p' /sys/fs/cgroup/system.slice/cpu.stat
}

# measure_steps COUNT OPTION...: the microseconds of CPU that slurmd and slurmstepd spend on each srun,
# after a first one. It needs cgroup v2.
measure_steps() {
	local job round before
	wait_until is_node_idle
	job=$(run_as alice salloc --no-shell --exclusive --gpus=4 --mem=1000 2>&1 | grep -m 1 -oE '[0-9]+$')
	for ((round = 0; round <= $1; round++)); do
		before=$(read_slurmd_microseconds)
		run_as alice srun --jobid="$job" "${@:2}" true
		wait_until has_no_job_cgroups
		((!round)) || echo $(($(read_slurmd_microseconds) - before))
	done
	scancel "$job"
}
