# shellcheck shell=bash
#
# Assertions that print the actual value. A numeric one fails on an empty or non-numeric value.

# tests/package uses these without bats.
[[ -z ${BATS_VERSION-} ]] || bats_require_minimum_version 1.5.0

# bats captures a stack trace before every command of every function, which costs more CPU time than
# the daemons use. This limits it to the body of the test, unless FAIRWAY_TRACE is set. The function
# keeps its trace attribute when the test file defines it.
if [[ ${BATS_TEST_NAME-} && ! ${FAIRWAY_TRACE-} ]]; then
	eval "$BATS_TEST_NAME() { :; }"
	declare -ft "${BATS_TEST_NAME?}"
	set +T
fi

fail() {
	echo "$*" >&2
	return 1
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
	[[ $1 == "$2" ]] || fail "expected: $2"$'\n'"  actual: $1"
}

# assert_that 'AWK CONDITION ON NUMBERS'
assert_that() {
	[[ $1 =~ ^[-+*/\<\>=\!\&\|\(\)^.e0-9\ ]+$ ]] || fail "not a numeric condition: $1" || return
	awk "BEGIN { exit !($1) }" || fail "false: $1"
}

# assert_near ACTUAL EXPECTED TOLERANCE: the last two may be arithmetic.
assert_near() {
	assert_that "($1) >= ($2) - ($3) && ($1) <= ($2) + ($3)"
}

# assert_matches TEXT PATTERN: PATTERN is an extended regular expression.
assert_matches() {
	[[ $1 =~ $2 ]] || fail "pattern: $2"$'\n'" actual: $1"
}

# assert_logged PATTERN
assert_logged() {
	log_has_more "$1" 0 || fail "the controller did not log: $1"
}

# assert_output_equals EXPECTED COMMAND...: for wait_until.
assert_output_equals() {
	assert_equal "$("${@:2}")" "$1"
}

require_slurm() {
	slurm_is_at_least "$1" || skip "$2 requires Slurm $1 or later"
}

require_slurm_before() {
	! slurm_is_at_least "$1" || skip "$2 was removed in Slurm $1"
}
