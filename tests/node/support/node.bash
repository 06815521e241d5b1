# shellcheck shell=bash
#
# The fixture of every node test: one virtual node for the file, idle for each test. A test fails if
# it leaks a cgroup. A change of settings restarts the daemons, so tests with equal settings are
# adjacent.

# shellcheck source=contrib/lib/cluster.sh
source "$BATS_TEST_DIRNAME/../../contrib/lib/cluster.sh"
# shellcheck source=tests/cluster/support/assert.bash
source "$BATS_TEST_DIRNAME/../cluster/support/assert.bash"
# shellcheck source=tests/node/support/machine.bash
source "$BATS_TEST_DIRNAME/support/machine.bash"

export STOCK_PLUGINS=TaskPlugin=task/cgroup,task/affinity

setup_file() {
	boot_node
	run_on_node prepare_node
}

teardown_file() {
	halt_node
}

teardown() {
	[[ ${BATS_TEST_COMPLETED-} ]] || run_on_node tail -n 10 "$CLUSTER/steps.log" || true
	run_on_node clear_node
}

# assert_lines ACTUAL EXPECTED-LINE...
assert_lines() {
	assert_equal "$1" "$(printf '%s\n' "${@:2}")"
}

# assert_count TEXT PATTERN LINE-COUNT
assert_count() {
	[[ $(grep -cE -- "$2" <<<"$1") == "$3" ]] || fail "expected $3 of: $2"$'\n'"in: $1"
}

is_cgroup_v2() {
	[[ $FAIRWAY_CGROUP == v2 ]]
}
