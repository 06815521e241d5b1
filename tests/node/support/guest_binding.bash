# shellcheck shell=bash
#
# The functions that the binding tests run inside the virtual node.

# run_step_per_line FILE: each line has options for srun. Prints what the tasks get, or that srun failed.
run_step_per_line() {
	local options
	while read -ra options; do
		echo "srun ${options[*]}"
		run_step "${options[@]}" print_binding cpus policy SLURM_CPU_BIND </dev/null >/run/bindings &&
			grep '^[0-9]' /run/bindings || echo refused
	done <"$1"
}

# run_in_allocation SCRIPT OPTION...: runs a script under salloc as an ordinary user.
run_in_allocation() {
	wait_until is_node_idle
	run_as alice salloc --quiet --mem=1G "${@:2}" bash -c "$1"
}

# run_in_terminal COMMAND: runs a command line on a pseudo-terminal, as an ordinary user. The
# terminal echoes the end of its input as ^@.
run_in_terminal() {
	wait_until is_node_idle
	run_as alice env SHELL=/bin/bash script --quiet --return --command "$1" /dev/null | tr -d '\r' | sed 's/^^@//'
}

# run_step_lines FILE FIELD...: each line of the file has options for srun, in one job that has the
# node. Prints one line for each step, with what "print_binding FIELD..." prints for its tasks.
run_step_lines() {
	run_in_allocation "while read -ra options; do
		srun \"\${options[@]}\" print_binding ${*:2} </dev/null | sort --version-sort | paste -sd'|'
	done <$1" --exclusive --gres=gpu:4
}

# predict_step_lines FILE: the CPUs that fairway bind predicts, in the form of "run_step_lines cpus".
predict_step_lines() {
	local options
	while read -ra options; do
		fairway bind "${options[@]}" | sed -En 's/^task ([0-9]+): CPUs? ([-0-9,]+),.*/\1 \2/p' | paste -sd'|'
	done <"$1"
}

# Settings for use_cluster, with the prefix "call:".

apply_check_lines() {
	local lines
	lines=$(fairway check --json | jq -r '.findings[] | select(.kind == "gpu") | .lines[]')
	grep Name=gpu <<<"$lines" >"$CLUSTER/gres.conf"
	grep ^SlurmdParameters <<<"$lines" >>"$SLURM_CONF" || true
	sed -i "s/^NodeName=.*ThreadsPerCore=2/$(grep Sockets= <<<"$lines")/" "$SLURM_CONF"
}

# Slurm numbers these files 0, 3, 1, 2, and other nodes and other GRES have lines too.
write_irregular_gres() {
	printf '%s\r\n' '# GPUs' '' 'NodeName=n2 Name=gpu File=/dev/nvidia[0-7]' \
		'nodename=n[1,3]  name=gpu  FILE=/dev/nvidia3 cores=4-7 Flags=nvidia_gpu_env # last' \
		'NodeName=n1 Name=gpu File="/dev/nvidia[1-2]" Cores = 0-3 Flags=nvidia_gpu_env' \
		'Name=gpu File=/dev/nvidia0 Cores=4-7 Flags=nvidia_gpu_env' >"$CLUSTER/gres.conf"
}

remove_gres_cores() {
	sed -i 's/ Cores=[^ ]*//' "$CLUSTER/gres.conf"
}

reduce_real_memory() {
	sed -i s/RealMemory=3500/RealMemory=2500/ "$SLURM_CONF"
}

# slurmd sees 1,152 CPUs, of which the kernel has the first 16.
emulate_large_node() {
	sed -i 's/^NodeName=.*/NodeName=n1 Sockets=8 CoresPerSocket=72 ThreadsPerCore=2 RealMemory=2500/' "$SLURM_CONF"
	rm "$CLUSTER/gres.conf"
	slurmd=(env HWLOC_SYNTHETIC='pack:8 numa:1 core:72 pu:2' "${slurmd[@]}")
}

# list_partitioned_gpus: what fairway bind finds where AMD's driver lists two partitions of the cards
# on the NUMA nodes 3 and 1. The other render nodes represent an unused partition and an FPGA.
list_partitioned_gpus() {
	local minor=128 node directory
	mount -t tmpfs tmpfs /sys/class
	mount -t tmpfs tmpfs /dev
	mkdir /dev/dri
	for node in 3 3 1 1; do
		directory=/sys/class/kfd/kfd/topology/nodes/$((minor - 120))
		mkdir -p $directory
		printf 'simd_count 152\nlocation_id %d\ndomain 0\ndrm_render_minor %d\n' \
			$(((33 + 16 * node) << 8 | minor % 2)) $minor >$directory/properties
		minor=$((minor + 1))
	done
	for minor in {128..133}; do
		mknod /dev/dri/renderD"$minor" c 226 "$minor"
	done
	SLURM_CONF=/nowhere fairway bind --json | jq -c '[.gpus[].numa_nodes[]]'
}
export -f list_partitioned_gpus
