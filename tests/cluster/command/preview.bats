#!/usr/bin/env bats
# fairway preview against what sprio shows after the change. FAIRWAY_SEEDS selects other random clusters.

load ../support/cluster
load ../support/random_cluster
load ../support/output_assertions

# Only newer releases have a row for each QOS, and can show it.
detect_qos_format() {
	QOS_FORMAT=
	! slurm_is_at_least 24.11 || QOS_FORMAT=%n
}

list_sprio_rows() {
	sprio --noheader --format="%i/%r/$QOS_FORMAT %Y" | sed 's/^ *//; s/ *\/ *\([a-z]\)/\/\1/g; s/ *\//\//g' |
		sort
}

# assert_preview_matches FUNCTION KEY=VALUE...: previews the overrides, applies them with FUNCTION, and
# compares the old and new priority of each row.
assert_preview_matches() {
	fairway preview --json "${@:2}" | jq -r --arg has_qos "$QOS_FORMAT" \
		'.jobs[] | "\(.job_id)/\(.partition)/\(if $has_qos == "" then "" else .qos end) \(.old_priority) \(.new_priority)"' |
		sort >"$CLUSTER/previewed"
	list_sprio_rows >"$CLUSTER/before"
	"$@"
	list_sprio_rows >"$CLUSTER/after"
	join "$CLUSTER/previewed" "$CLUSTER/before" | join - "$CLUSTER/after" |
		awk -v rows="$(wc -l <"$CLUSTER/before")" -v overrides="${*:2}" '
			($2 - $4) ^ 2 > 4 || ($3 - $5) ^ 2 > 4 { print overrides ": " $0; failed = 1 }
			END { if (NR != rows) print overrides ": " NR " rows of " rows; exit failed || NR != rows || rows < 4 }'
}

change_shares() {
	run_sacctmgr modify "$([[ $1 == User=* ]] && echo user || echo account)" "${1#*=}" set "$2"
	wait_for_cycle
}

assert_previews_for_seed() {
	local algorithm
	detect_qos_format
	RANDOM=$1
	add_random_qos
	add_random_tree
	add_random_partitions
	set_random_config FAIR_TREE
	use_site_factor_probe backdate
	start_controller
	submit_random_queue
	wait_for_cycle
	for algorithm in NO_FAIR_TREE DEPTH_OBLIVIOUS FAIR_TREE; do
		assert_preview_matches reconfigure PriorityFlags=$algorithm PriorityWeightFairshare=$((RANDOM * 30 + 1)) \
			FairShareDampeningFactor=$((1 + RANDOM % 3))
		assert_preview_matches change_shares "User=u$((1 + RANDOM % 9))" Fairshare=$((RANDOM % 200))
	done
	assert_preview_matches reconfigure PriorityWeight{Assoc,Partition,QOS,JobSize,Fairshare}=0 PriorityWeightTRES=
	assert_preview_matches reconfigure PriorityWeight{Assoc,Partition,QOS,JobSize,Fairshare}="$RANDOM" \
		PriorityWeightTRES="cpu=$RANDOM,Node=900,mem=$RANDOM"
	assert_preview_matches reconfigure PriorityFavorSmall=yes PriorityMaxAge=20-0 PriorityWeightAge=50000
	assert_preview_matches reconfigure PriorityFlags=NO_NORMAL_ALL,SMALL_RELATIVE_TO_TIME,ACCRUE_ALWAYS \
		PriorityWeightTRES=cpu=100,mem=2G
}

# assert_previews_for_seeds SEED...: each seed gets a new cluster.
assert_previews_for_seeds() {
	while (($#)); do
		echo "seed $1"
		assert_previews_for_seed "$1"
		shift
		(($#)) || break
		stop_daemon slurmctld KILL
		stop_daemon slurmdbd KILL
		setup
	done
}

@test "previewed priorities are within 2 points of sprio's, on random clusters under each algorithm" {
	# shellcheck disable=SC2086 # expands to several arguments
	assert_previews_for_seeds ${FAIRWAY_SEEDS:-1 2}
}

# bats test_tags=long
@test "previewed priorities are within 2 points of sprio's, on a third random cluster" {
	assert_previews_for_seeds 3
}

restart_stock() {
	stop_daemon slurmctld
	set_config "$@"
	start_stock_controller
	sshare --all >/dev/null
	wait_for_stock_cycle
}

@test "previewed priorities are within 2 points of sprio's under Slurm's own plugin" {
	detect_qos_format
	add_fire_and_ice
	restart_stock
	for user in alice bob carol dave; do submit_job $user -N2 >/dev/null; done
	for algorithm in DEPTH_OBLIVIOUS NO_FAIR_TREE FAIR_TREE; do
		assert_preview_matches restart_stock PriorityFlags=$algorithm PriorityWeightJobSize="$RANDOM"
	done
}

@test "the text lists the largest changes with old and new values, and the cluster is unchanged" {
	add_fire_and_ice
	start_controller
	for user in alice bob carol dave; do submit_job $user >/dev/null; done
	before=$(sprio)
	overrides=(' account = FIRE' fairshare=100 User=dave Account=ice Shares=0)
	assert_output_contains 'dave ice 1.000 -> 0.400 1 1 -> 4' fairway preview "${overrides[@]}"
	assert_output_contains 'POSITION 4 dave main 8070 -> 3270 1 -> 4' fairway preview "${overrides[@]}"
	assert_output_contains 'changes no priority immediately, only over time. Users who move: 0 of 5' fairway preview PriorityDecayHalfLife=1-0
	assert_equal "$(fairway preview --json PriorityUsageResetPeriod=now | jq -c '[.jobs[].new_priority] | unique')" '[8070]'
	assert_equal "$(sprio)" "$before"
}

@test "the SVG has each user, and escapes names" {
	add_fire_and_ice
	add_account 'r&d<1>' erin
	start_controller
	fairway preview --svg "$CLUSTER/tree.svg" PriorityFlags=DEPTH_OBLIVIOUS
	assert_equal "$(grep -c '<circle' "$CLUSTER/tree.svg")" 6
	assert_equal "$(grep -c '>r&#38;d&#60;1&#62;<' "$CLUSTER/tree.svg")" 2
}
