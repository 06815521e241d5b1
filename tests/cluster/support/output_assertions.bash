# shellcheck shell=bash
#
# For the tests of explain, share and preview: a small account tree, and assertions on wrapped output.

# add_fire_and_ice [KEY=VALUE...]: the account fire has high usage, all of it by alice, and ice has
# low usage by carol. All jobs stay pending.
add_fire_and_ice() {
	close_partition
	set_config PriorityWeightFairshare=8000 PriorityWeightAge=1000 PriorityWeightJobSize=500 "$@"
	run_sacctmgr modify user root set fairshare=0
	add_account fire alice,bob
	add_account ice carol,dave
	seed_usage alice=24000 carol=2000
}

# assert_output_contains EXPECTED COMMAND...: COMMAND succeeds, and its output fits 80 columns and
# contains EXPECTED, with line breaks read as spaces.
assert_output_contains() {
	local actual
	actual=$("${@:2}" 2>&1) || fail "status $? from ${*:2}: $actual" || return
	! grep -E '.{81}' <<<"$actual" || fail "too wide: ${*:2}" || return
	[[ $(tr -s '\n ' ' ' <<<"$actual") == *"$1"* ]] || fail "expected: $1"$'\n'"$actual"
}

# assert_exits_with_error STATUS EXPECTED COMMAND...: the output is one line that contains EXPECTED.
assert_exits_with_error() {
	local actual exit_status=0
	actual=$("${@:3}" 2>&1) || exit_status=$?
	[[ $exit_status == "$1" && $actual == "fairway: "*"$2"* && $actual != *$'\n'* ]] ||
		fail "status $exit_status from ${*:3}: $actual"
}

# start_with_four_jobs START_FUNCTION: starts the controller, and submits jobs 1 to 4 as alice, bob, carol and dave.
start_with_four_jobs() {
	local user
	"$1"
	for user in alice bob carol dave; do submit_job $user -N4 >/dev/null; done
	if [[ $1 == start_stock_controller ]]; then wait_for_stock_cycle; else wait_for_cycle; fi
}

# The output of explain and share for start_with_four_jobs after add_fire_and_ice.
assert_fairshare_explanation() {
	local expected
	assert_output_contains 'In partition main it is at position 3 of 4 in the queue, with priority 5081' run_as bob fairway explain 2
	assert_output_contains 'fair-share 4800 94% factor 0.600 in fire' fairway explain 2
	assert_output_contains 'job size 281 6% 4 nodes, 4 CPUs; large wins' fairway explain 2
	assert_output_contains 'Switched off: partition, QOS, association, TRES.' fairway explain 2
	expected='Job 3 is ahead of job 2 because its priority is 6681 against 5081, chiefly from fair-share (+1600): their common ancestor is root, under which account ice (LevelFS 6.5) is compared with account fire (LevelFS 0.542).'
	assert_output_contains "$expected" run_as bob fairway explain 2
	assert_output_contains "$expected" run_as bob fairway explain 2 3
	assert_output_contains 'their common ancestor is fire, under which user bob (LevelFS inf) is compared with user alice (LevelFS 0.5)' fairway explain 1 2
	assert_equal "$(fairway explain 2 3 --json | jq -c '[.ahead, .decided_by, .factor, .parting_account]')" \
		'[3,"priority","fair-share","root"]'
	assert_equal "$(fairway explain 2 --json | jq '[.places[0].factors[].points] | add | floor')" "$(get_sprio_rows 2 %Y)"

	assert_output_contains 'account fire 1 50.0% 92.3% 0.542 over-served user bob 1 50.0% 0.0% inf no usage' run_as bob fairway share
	assert_output_contains 'above 1 is under-served' run_as bob fairway share
	assert_output_contains 'The cause is account fire, which has used 1.85 times its share. bob has used nothing' run_as bob fairway share
	assert_output_contains 'No level is over-served' fairway share dave
}
