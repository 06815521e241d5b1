#!/usr/bin/env bats
# Runs the manual's recipes on real daemons. Each setting and command is extracted from its page.

load ../support/cluster
load ../support/filters

PROJECT=$BATS_TEST_DIRNAME/../../..
SLURM_CONF_KEYS='(PluginDir|PriorityType|JobSubmitPlugins|TaskPlugin)='
FAIRWAY_CONF_KEYS='(Partition|Account|QOS|GridEngine|Reservation|Node)='

# filter_examples PATTERN: prints the indented lines of stdin that start with PATTERN. Fails if there is none.
filter_examples() {
	sed -nE "s/^ {4,}(($1).*)/\1/p" | grep .
}

# extract_examples PAGE PATTERN
extract_examples() {
	filter_examples "$2" <"$PROJECT/$1"
}

# extract_stage NUMBER PATTERN: the examples in one stage of doc/rollout.md.
extract_stage() {
	sed -n "/^## $1\. /,/^## /p" "$PROJECT/doc/rollout.md" | filter_examples "$2"
}

# run_stage_command NUMBER PATTERN: runs that example on this cluster's log, and joins its output.
run_stage_command() {
	local command
	command=$(extract_stage "$@") || return
	bash -o pipefail -c "${command//\/var\/log\/slurm/$CLUSTER}" | xargs
}

# Emulates --with-plugin-dir=slurm in this file's mount namespace, and removes PluginDir.
install_plugins() {
	local directory
	directory=$(find_stock_plugin_directory)
	if ! mountpoint -q "$directory"; then
		cp -a "$directory" "$SERVICES/plugins"
		cp "$FAIRWAY_BUILD"/.libs/*_fairway.so "$SERVICES/plugins"
		mount --bind "$SERVICES/plugins" "$directory"
	fi
	set_config PluginDir=
}

# assert_check_passes SETTING...: runs fairway check on a copy of the configuration that has the settings.
# TaskPlugin is only checked, because its plugins create cgroups. The node tests run them.
assert_check_passes() {
	local directory=$CLUSTER/checked
	mkdir -p "$directory"
	cp "$CLUSTER"/*.conf "$directory"
	SLURM_CONF=$directory/slurm.conf set_config ProctrackType=proctrack/cgroup "$@"
	printf '%s\n' Constrain{Cores,Devices,RAMSpace}=yes >"$directory/cgroup.conf"
	fairway check "$directory/slurm.conf"
}

# apply_stage_rules NUMBER: the stage's lines for fairway.conf, and one rule of the cluster's own.
apply_stage_rules() {
	local lines
	lines=$(extract_stage "$1" "$FAIRWAY_CONF_KEYS")
	load_fairway_conf "$lines" 'Partition=main MaxMemPerNode=6000'
}

@test "the README's settings need no PluginDir, pass fairway check, and run a job" {
	extract_examples README 'autoreconf' | grep -e --with-plugin-dir=slurm
	extract_examples doc/install.md '\.\/configure' | grep -e --with-plugin-dir=slurm
	install_plugins
	extract_examples README 'optional|required' >"$CLUSTER/plugstack.conf"
	mapfile -t settings < <(extract_examples README "$SLURM_CONF_KEYS")
	assert_equal "${#settings[@]}" 3
	configure_filter_cluster "${settings[@]}" TaskPlugin= PriorityWeightFairshare=1000
	assert_check_passes "${settings[@]}"
	start_controller
	start_nodes 1
	assert_job_rejected 'mean 4G' --mem=4
	assert_job_runs --mem=1G --mem-soft=90%

	# A host that lacks the SPANK plugin can still submit jobs.
	sed -i 's/spank_fairway/spank_missing/' "$CLUSTER/plugstack.conf"
	assert_job_notice "$(slurm_is_at_least 26.05 || echo spank_missing.so)" --mem=1G
	wait_for_state "$JOB" RUNNING
}

@test "each stage of the rollout has its documented effect, and the removal keeps the usage" {
	install_plugins
	start_filter_cluster PriorityType=priority/multifactor JobSubmitPlugins= PriorityWeightFairshare=1000
	cp "$SLURM_CONF" "$CLUSTER/slurm.conf.saved"
	scontrol create Reservation=class Users=alice Nodes=n1 StartTime=now+1days Duration=60
	submit_job alice --wait --mem=1G --wrap='sleep 2'
	wait_until usage_exceeds alice 0
	assert_equal "$(fairway check)" "$(extract_stage 2 Checked)"

	extract_stage 3 "$FAIRWAY_CONF_KEYS" >"$FAIRWAY_CONF"
	echo 'Partition=main MaxMemPerNode=6000' >>"$FAIRWAY_CONF"
	set_config "$(extract_stage 3 "$SLURM_CONF_KEYS")"
	fairway check
	restart_controller
	assert_job_accepted --hold --mem=7000
	assert_job_accepted --hold --reservation=class --nodes=2 --mem=1G
	assert_job_accepted --hold --partition=big
	assert_equal "$(get_job_field "$JOB" %m)" 0
	assert_equal "$(run_stage_command 3 grep | xargs -n2 | LC_ALL=C sort | xargs)" \
		'1 rule=MaxMemPerNode 1 rule=default_share 1 rule=reservation_size'

	usage=$(get_share_field alice RawUsage)
	eval "$(extract_stage 4 'fairway preview')"
	set_config "$(extract_stage 4 "$SLURM_CONF_KEYS")"
	restart_controller
	assert_logged 'Fairway .* refreshes priorities every [0-9]* seconds'
	assert_equal "$(get_share_field alice RawUsage)" "$usage"

	extract_stage 6 'optional|required' >"$CLUSTER/plugstack.conf"
	assert_check_passes "$(extract_stage 5 "$SLURM_CONF_KEYS")"
	[[ $(run_stage_command 6 sbatch) == *--mem-soft=* ]]

	apply_stage_rules 7
	assert_job_notice 'Warning: *6000M' --hold --mem=7000
	assert_job_notice 'warning: reservation "class" has 1 node' --hold --reservation=class --nodes=2 --mem=1G
	assert_job_accepted --hold --partition=big
	default_job=$JOB
	assert_equal "$(get_job_field "$default_job" %m)" 4000M
	assert_equal "$(run_stage_command 7 grep)" '2 user=alice'
	eval "$(extract_stage 7 sacct)"

	apply_stage_rules 8
	assert_job_rejected 'Use --mem=6000M or less' --mem=7000
	assert_job_rejected 'reservation "class" has 1 node' --reservation=class --nodes=2 --mem=1G
	assert_equal "$(run_stage_command 8 grep)" '1 rule=MaxMemPerNode 1 rule=reservation_size'

	cp "$CLUSTER/slurm.conf.saved" "$SLURM_CONF"
	rm "$CLUSTER/plugstack.conf"
	restart_controller
	assert_job_accepted --hold --mem=7000
	assert_equal "$(get_job_field "$default_job" %m)" 4000M
	assert_equal "$(get_share_field alice RawUsage)" "$usage"
}

@test "the qsub link works wherever the command is installed" {
	mkdir "$CLUSTER/bin"
	command=$(extract_examples doc/install.md 'ln -s')
	eval "${command//\/usr\/local/$CLUSTER}"
	[[ $("$CLUSTER/bin/qsub" --help) == 'Usage: fairway qsub'* ]]
}

@test "the lines for fairway.conf load without an error, and apply beside job_submit.lua" {
	extract_examples doc/configuration.md "$FAIRWAY_CONF_KEYS" >"$FAIRWAY_CONF"
	sed -nE '/^\.nf/,/^\.fi/{/=/p}' "$PROJECT/doc/man/fairway.conf.5" | grep . >>"$FAIRWAY_CONF"
	printf '%s\n' 'function slurm_job_submit() return 0 end' 'function slurm_job_modify() return 0 end' \
		>"$CLUSTER/job_submit.lua"
	plugins=$(grep '^| Has routes' "$PROJECT/doc/filters.md" | grep -oE '[a-z_]+,lua,[a-z_]+')
	start_filter_cluster "JobSubmitPlugins=$plugins"
	echo 'optional spank_fairway.so' >"$CLUSTER/plugstack.conf"
	assert_check_passes TaskPlugin=task/cgroup_fairway,task/affinity_fairway
	assert_job_rejected --mem --partition=big
	assert_job_notice big --mem=20G
	assert_equal "$(count_in_log 'error: .*fairway.conf')" 0
}
