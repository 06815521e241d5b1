#!/usr/bin/env bats
# fairway check, with no daemon running.
# bats file_tags=smoke

# shellcheck source=contrib/lib/cluster.sh
source "$BATS_TEST_DIRNAME/../../../contrib/lib/cluster.sh"
load ../support/assert

setup() {
	create_cluster
}

list_diagnostics() {
	fairway check --json | jq -r '.findings[] | "\(.severity) \(.kind): \(.message)"'
}

# assert_diagnostics PATTERN...: fairway check reports one diagnostic for each PATTERN, in order.
assert_diagnostics() {
	local actual expected
	actual=$(list_diagnostics)
	printf -v expected '%s.*\n' "$@"
	[[ $actual$'\n' =~ ^$expected$ && $(wc -l <<<"$actual") == "$#" ]] || fail "expected: $*"$'\n'"$actual"
}

use_all_plugins() {
	set_config JobSubmitPlugins=memory_fairway,reservation_fairway ProctrackType=proctrack/cgroup \
		TaskPlugin=task/cgroup_fairway,task/affinity_fairway
	echo ConstrainRAMSpace=yes >"$CLUSTER/cgroup.conf"
	echo 'required spank_fairway.so # soft limits' >"$CLUSTER/plugstack.conf"
}

@test "a valid configuration with all the plugins and the example fairway.conf has no diagnostic" {
	use_all_plugins
	set_config 'PriorityFlags=depth_oblivious,NO_FAIR_TREE,Max_Tres' PriorityWeightTRES=CPU=1000,Mem=2G
	sed 's/ExemptUsers=[^ ]*//' "$BATS_TEST_DIRNAME/../../../contrib/fairway.conf.example" >"$CLUSTER/fairway.conf"
	run -0 fairway check
	assert_equal "$output" 'Checked the configuration: 0 errors, 0 warnings.'
	sed -i 's/$/\r/' "$CLUSTER"/*.conf
	SLURM_CONF=/nowhere run -0 fairway check "$CLUSTER/slurm.conf"
}

@test "misspelt and contradictory flags are reported, also in an included file" {
	echo 'PriorityFlags=FAIR_TREEE,DEPTH_OBLIVOUS,NO_FAIR_TREEE' >"$CLUSTER/priority.conf"
	echo 'include priority.conf' >>"$SLURM_CONF"
	assert_diagnostics 'error flags: .*"FAIR_TREEE".*ignores it.*Write FAIR_TREE' \
		'error flags: .*Write DEPTH_OBLIVIOUS' 'error flags: .*treats it as one.*Write NO_FAIR_TREE'
	echo 'PriorityFlags=FAIR_TREE,DEPTH_OBLIVIOUS' >"$CLUSTER/priority.conf"
	assert_diagnostics 'error flags: .*both FAIR_TREE and DEPTH_OBLIVIOUS.*Remove one'
	run -2 fairway check
}

@test "an unknown TRES, weights that overflow and bad parameters are reported" {
	set_config PriorityWeightTRES=cpu=1000,gpu=5000,gres/fpga=1 AccountingStorageTRES=gres/fpga PriorityParameters=calc_second=5
	assert_diagnostics 'error priority: PriorityParameters: unknown key "calc_second"' \
		'error priority: PriorityWeightTRES: "gpu=5000" .*gres/fpga.*AccountingStorageTRES'
	set_config PriorityParameters= PriorityWeightTRES=cpu=3000000000 PriorityWeightAge=3000000000
	assert_diagnostics 'warning overflow: .*6000000000.*Divide the weights by 2'
	run -1 fairway check
	set_config PriorityWeightAge= PriorityWeightTRES=mem=100000 PriorityFlags=NO_NORMAL_TRES
	assert_diagnostics 'warning overflow: .*6400000000'
	set_config PriorityWeightTRES= PriorityWeightQOS=1000000 PriorityFlags=NO_NORMAL_QOS
	assert_diagnostics 'note overflow: .*QOS .* above 4294'
	set_config PriorityFlags= PriorityType=priority/multifactor PriorityParameters=calc_seconds=5
	assert_diagnostics 'warning priority: priority/multifactor ignores calc_seconds'
}

@test "plugins that are missing, broken or built for another release are reported" {
	mkdir "$CLUSTER/old"
	echo 'const unsigned plugin_version = 0x130501;' | gcc -shared -fPIC -xc - -o "$CLUSTER/old/job_submit_memory_fairway.so"
	head -c 300 /bin/true >"$CLUSTER/old/job_submit_truncated.so"
	sed -i "s|^PluginDir=|&$CLUSTER/old:|" "$SLURM_CONF"
	set_config JobSubmitPlugins=memory_fairway,reservations_fairway,truncated
	echo 'include more/*.conf' >"$CLUSTER/plugstack.conf"
	mkdir "$CLUSTER/more"
	echo 'optional /nowhere/spank_x.so' >"$CLUSTER/more/x.conf"
	assert_diagnostics 'error release: .*old/job_submit_memory_fairway.so was built for Slurm 19.05.1.*Build it again' \
		'error plugin: JobSubmitPlugins needs job_submit_reservations_fairway.so' \
		'error plugin: .*job_submit_truncated.so cannot be read' 'warning plugin: .*spank_x.so, which is missing' 'note soft'
	create_cluster
	set_config "PluginDir=$FAIRWAY_PLUGINS"
	assert_diagnostics "error plugin: PluginDir .* lacks Slurm's own plugins"
}

# patch_byte FILE OFFSET OCTAL
patch_byte() {
	printf '%b' "\\0$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "a file that is not a complete plugin for this machine is reported as unreadable" {
	local directory=$CLUSTER/invalid name patterns=()
	local names=(class encoding half empty text undefined fifo directory)
	mkdir -p "$directory/job_submit_directory.so"
	for name in valid class encoding half; do
		cp "$(find_stock_plugin_directory)/priority_basic.so" "$directory/job_submit_$name.so"
	done
	patch_byte "$directory/job_submit_class.so" 4 1    # ELFCLASS32
	patch_byte "$directory/job_submit_encoding.so" 5 2 # ELFDATA2MSB
	truncate --size=$(($(stat --format=%s "$directory/job_submit_half.so") / 2)) "$directory/job_submit_half.so"
	touch "$directory/job_submit_empty.so"
	echo plugin_version >"$directory/job_submit_text.so"
	echo 'extern unsigned plugin_version; unsigned *address = &plugin_version;' |
		gcc -shared -fPIC -xc - -o "$directory/job_submit_undefined.so"
	mkfifo "$directory/job_submit_fifo.so"
	sed -i "s|^PluginDir=|&$directory:|" "$SLURM_CONF"
	set_config "JobSubmitPlugins=valid$(printf ,%s "${names[@]}")"
	for name in "${names[@]}"; do
		patterns+=("error plugin: .*job_submit_$name.so cannot be read")
	done
	assert_diagnostics "${patterns[@]}"
}

@test "task plugins and soft limits that lack a dependency are reported" {
	use_all_plugins
	set_config ProctrackType=proctrack/pgid TaskPlugin=task/cgroup_fairway,task/affinity,affinity_fairway
	rm "$CLUSTER/cgroup.conf"
	assert_diagnostics 'error task: .*both task/affinity and' 'error cgroup: .*there is no .*cgroup.conf' \
		'error proctrack: .*Set ProctrackType=proctrack/cgroup'
	use_all_plugins
	echo ConstrainRAMSpace=no >"$CLUSTER/cgroup.conf"
	echo 'QOS=debug DefMemSoft=90%' >"$CLUSTER/fairway.conf"
	rm "$CLUSTER/plugstack.conf"
	assert_diagnostics 'warning cgroup: cgroup.conf constrains nothing' 'warning soft: .*plugstack.conf'
	use_all_plugins
	set_config TaskPlugin=task/affinity JobSubmitPlugins=
	assert_diagnostics 'warning fairway.conf: nothing reads the QOS lines' 'error soft: DefMemSoft .*task/cgroup_fairway'
}

@test "ConstrainDeviceMemory without ConstrainDevices is reported" {
	require_slurm 26.11 ConstrainDeviceMemory
	use_all_plugins
	printf '%s\n' ConstrainCores=yes ConstrainDeviceMemory=yes >"$CLUSTER/cgroup.conf"
	assert_diagnostics 'error cgroup: .*Also set ConstrainDevices=yes'
}

@test "each invalid line of fairway.conf is reported, and so is a file that cannot be read" {
	use_all_plugins
	printf '%s\n' 'Include included.conf' 'Include .' 'Include large.conf' >"$CLUSTER/fairway.conf"
	printf '%s\n' '# comment' 'Include fairway.conf' >"$CLUSTER/included.conf"
	truncate --size=1T "$CLUSTER/large.conf"
	assert_diagnostics 'error fairway.conf: .*/included.conf:2: .*includes itself' \
		'error fairway.conf: .*/fairway.conf:2: .*not a regular file' \
		'error fairway.conf: .*/fairway.conf:3: .*1099511627776 bytes exceed the limit'
	seq -f 'QOS=q%g MaxMemPerNode=4 G' 30 >"$CLUSTER/fairway.conf"
	assert_equal "$(list_diagnostics | grep -c 'is not KEY=VALUE')" 30
	rm "$CLUSTER/fairway.conf"
	mkfifo "$CLUSTER/fairway.conf"
	assert_diagnostics 'error fairway.conf: .*not a regular file. None of its rules apply'
}

@test "another filter that runs before the routes is reported" {
	use_all_plugins
	set_config JobSubmitPlugins=job_submit/require_timelimit,reservation_fairway,memory_fairway,all_partitions
	echo 'Partition=DEFAULT RouteAbove=none' >"$CLUSTER/fairway.conf"
	run -0 fairway check
	echo 'Partition=DEFAULT RouteAbove=8G RouteTo=big' >"$CLUSTER/fairway.conf"
	assert_diagnostics 'warning order: .* require_timelimit runs before memory_fairway .*Set JobSubmitPlugins=memory_fairway,require_timelimit,reservation_fairway,all_partitions'
	set_config JobSubmitPlugins=lua,memory_fairway
	list_diagnostics | grep 'warning order: .* lua runs before .*Set JobSubmitPlugins=memory_fairway,lua'
	set_config JobSubmitPlugins=memory_fairway,require_timelimit,reservation_fairway,all_partitions
	run -0 fairway check
}

@test "errors in fairway.conf and slurm.conf are reported without a crash" {
	use_all_plugins
	printf '%s\n' 'Partition=main MaxMemPerNode=lots' 'Node=n1 GpuNuma=a' >"$CLUSTER/fairway.conf"
	assert_diagnostics 'error fairway.conf: .*MaxMemPerNode is "lots"; it must be' 'error fairway.conf: .*GpuNuma is "a"'
	set_config PriorityDecayHalfLife=0
	assert_diagnostics 'error slurm.conf: .*PriorityUsageResetPeriod' 'error slurm.conf: Slurm cannot start'
	run -3 fairway check /nowhere.conf
}
