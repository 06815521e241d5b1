#!/usr/bin/env bats
# fairway bind, which requires no cluster. tests/node compares its output with real steps.
# bats file_tags=smoke

load ../support/assert

# open_object TYPE CPUS NODES [INDEX]
open_object() {
	echo "<object type=\"$1\" os_index=\"${4:-0}\" cpuset=\"$2\" complete_cpuset=\"$2\" nodeset=\"$3\" complete_nodeset=\"$3\">"
}

# Two packages of two cores of two threads. GPU 0 is on the second, and GPU 1 on the first.
write_topology() {
	local package core thread cpus nodes
	echo '<?xml version="1.0" encoding="UTF-8"?>'
	echo '<topology version="2.0">'
	open_object Machine 0xff 0x3
	for package in 0 1; do
		printf -v cpus 0x%x $((15 << 4 * package))
		nodes=0x$((package + 1))
		open_object Package "$cpus" $nodes $package
		open_object NUMANode "$cpus" $nodes $package && echo '</object>'
		for core in $((2 * package)) $((2 * package + 1)); do
			open_object Core "$(printf 0x%x $((3 << 2 * core)))" $nodes "$core"
			for thread in $((2 * core)) $((2 * core + 1)); do
				open_object PU "$(printf 0x%x $((1 << thread)))" $nodes "$thread" && echo '</object>'
			done
			echo '</object>'
		done
		echo "<object type=\"PCIDev\" pci_busid=\"0000:$((2 - package))0:00.0\" pci_type=\"0302 [10de:2330] [10de:16c1] a1\"/>"
		echo "<object type=\"PCIDev\" pci_busid=\"0000:0$package:00.0\" pci_type=\"0300 [1a03:2000] [1a03:2000] 41\"/>"
		echo '</object>'
	done
	echo '</object>'
	echo '</topology>'
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	write_topology >node.xml
	export SLURM_CONF=/nowhere/slurm.conf
}

run_bind() {
	fairway bind --topology node.xml "$@"
}

list_task_cpus() {
	run_bind --json "$@" | jq -c '[.tasks[].cpus]'
}

@test "the text shows each core, and each task's CPUs, NUMA node and GPU" {
	assert_equal "$(run_bind -n2 --gpus-per-task=1 --cpus=2-7 --gpu-bind=map_gpu:0,1)" "\
Package 0, NUMA node 0, GPU 1
    [- -] [1 1]
Package 1, NUMA node 1, GPU 0
    [0 0] [0 0]
A row shares a cache. [ ] is a core, with each thread's task (. none, * several,
- not the step's).

task 0: CPUs 4-7, NUMA node 1, GPU 0
task 1: CPUs 2-3, NUMA node 0, GPU 1"
}

@test "JSON has each task's CPUs, GPUs and memory, and says which is remote" {
	assert_equal "$(run_bind --json -n2 --cpu-bind=mask_cpu:3,30 --mem-bind=local --gpu-bind=map_gpu:0 | jq -c '.gpus[0], .tasks[]')" \
		'{"gpu":0,"numa_nodes":[1]}
{"task":0,"cpus":[0,1],"numa_nodes":[0],"gpus":[0],"remote":true,"memory_nodes":[0]}
{"task":1,"cpus":[4,5],"numa_nodes":[1],"gpus":[0],"remote":false,"memory_nodes":[1]}'
}

@test "srun's options imply what they do for srun" {
	assert_equal "$(list_task_cpus -n2 -c2 --hint=nomultithread)" '[[0,2],[4,6]]'
	assert_equal "$(list_task_cpus -n2 --threads-per-core=1 -m block:block)" '[[0],[2]]'
	assert_equal "$(list_task_cpus -n2 --ntasks-per-socket=1)" '[[0,1,2,3],[4,5,6,7]]'
	assert_equal "$(list_task_cpus -G2 --ntasks-per-gpu=2 | jq length)" 4
	assert_equal "$(list_task_cpus -n9 -O | jq -c unique)" '[[0,1,2,3,4,5,6,7]]'
}

@test "the SVG image has a cell for each CPU and a box for each GPU" {
	run_bind -n2 --gpus-per-task=1 --svg binding.svg
	assert_equal "$(grep -c "font-size='8'" binding.svg) $(grep -cE '>GPU [01]: task [01]<' binding.svg)" '8 2'
	run_bind -n4000 -O --gpu-bind='map_gpu:0*2000,1*2000' --svg binding.svg
	grep -q '>GPU 1: tasks 2000-3999<' binding.svg
}

@test "a topology after a blank line or saved by Windows reads the same, and this host's is the default" {
	expected=$(run_bind -n3)
	assert_equal "$(run_bind -n3 --topology <(echo && cat node.xml))" "$expected"
	sed -i '1s/^/\xEF\xBB\xBF/; s/$/\r/' node.xml
	assert_equal "$(run_bind -n3)" "$expected"
	assert_equal "$(HWLOC_SYNTHETIC='pack:2 core:2 pu:1' fairway bind -n2 --json | jq -c '[.tasks[].cpus]')" '[[0,1],[2,3]]'
}

@test "a node may have more than 1,024 CPUs" {
	assert_equal "$(HWLOC_SYNTHETIC='pack:8 numa:1 core:72 pu:2' fairway bind -n2 | grep ^task)" \
		$'task 0: CPUs 0-575, NUMA nodes 0-3\ntask 1: CPUs 576-1151, NUMA nodes 4-7'
}

@test "each partition of an AMD card is a GPU, and an FPGA is not" {
	partitions=$(printf '<object type="OSDev" name="rsmi%d" osdev_type="1"/>' 0 1 2)
	sed -i "s|0302 .10de:2330.*|1200 [1002:74a0] [1002:74a0] 00\">$partitions</object>|
		s|0300 .1a03:2000.|1200 [8086:09c4]|" node.xml
	assert_equal "$(run_bind -n6 --gpus-per-task=1 --json | jq -c '[.gpus[].numa_nodes[]], ([.tasks[].remote] | unique)')" \
		$'[1,1,1,0,0,0]\n[false]'
}

@test "--gres counts GPUs, and --pty leaves the tasks all CPUs" {
	assert_equal "$(list_task_cpus -n2 --gres=nic:1,gpu:a100:2)" '[[4,5,6,7],[0,1,2,3]]'
	assert_equal "$(list_task_cpus -n2 --pty | jq -c unique)" '[[0,1,2,3,4,5,6,7]]'
}

# assert_bind_fails STATUS SUBSTRING OPTION...
assert_bind_fails() {
	local message code=0
	message=$(run_bind "${@:3}" 2>&1) || code=$?
	[[ $code == "$1" && $message == *"$2"* ]] || fail "${*:3}: status $code: $message"
}

@test "each error has its message and exit status" {
	assert_bind_fails 3 '--ntasks has "0" where a number from 1 to 4096 must be' -n0
	assert_bind_fails 3 'corse' --cpu-bind=corse
	assert_bind_fails 3 'fast' --hint=fast
	assert_bind_fails 3 'distribution' -m round
	assert_bind_fails 3 'it must be none, closest' --gpu-bind=near
	assert_bind_fails 3 'it must be a list within 0-7' --cpus=4-8
	assert_bind_fails 3 'cannot read missing.xml: No such file' --topology missing.xml
	assert_bind_fails 3 'larger than 16 MiB' --topology /dev/zero
	assert_bind_fails 3 '/etc/hosts is not a topology' --topology /etc/hosts
	printf '<?xml version="1.0"?>\n<topology version="2.0"' >truncated.xml
	HWLOC_LIBXML=0 assert_bind_fails 3 'truncated.xml is not a topology' --topology truncated.xml
	assert_bind_fails 3 'truncated.xml is not a topology' --topology truncated.xml
	sed 's/ complete_cpuset="[^"]*"//' node.xml >incomplete.xml
	assert_bind_fails 3 'incomplete.xml is not a topology' --topology incomplete.xml
	grep -v 'type="PU"' node.xml >empty.xml
	assert_bind_fails 3 empty.xml --topology empty.xml
	assert_bind_fails 2 'needs 9 CPUs, but has 8' -n3 -c3
	assert_bind_fails 2 'needs 3 GPUs, but the node has 2' -n3 --gpus-per-task=1
	assert_bind_fails 2 'the step has no GPU 5' -n2 --gpu-bind=map_gpu:0,5
	assert_bind_fails 2 'names CPU 9, but the step has 0-7' --cpu-bind=map_cpu:9
	assert_bind_fails 2 'would get NUMA node 2' -n3 --mem-bind=rank
	assert_bind_fails 2 'cannot write /nowhere/binding.svg' --svg /nowhere/binding.svg
}
