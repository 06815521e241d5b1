# shellcheck shell=bash
#
# Timing and reporting functions for the benchmarks.

# shellcheck source=contrib/lib/cluster.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../contrib/lib/cluster.sh"

PATH=$FAIRWAY_BUILD:$PATH
export POPULATE=$FAIRWAY_BUILD/tests/bench/populate

log_progress() {
	printf '[%4d s] %s\n' $SECONDS "$*" >&2
}

# summarize_samples DIVISOR <NUMBERS: the median and the range.
summarize_samples() {
	sort -g | awk -v divisor="$1" '
		function format_number(x) { return sprintf(x < 100 ? "%.3g" : "%.0f", x) }
		{ values[NR] = $1 / divisor }
		END { printf "%s (%s-%s)", format_number(values[int((NR + 1) / 2)]), format_number(values[1]), format_number(values[NR]) }'
}

measure_microseconds() {
	local start_microseconds=${EPOCHREALTIME/./}
	"$@" >/dev/null || return
	echo $((${EPOCHREALTIME/./} - start_microseconds))
}

# time_command COMMAND...: in milliseconds, over $SAMPLES runs.
time_command() {
	local times=()
	while ((${#times[@]} < SAMPLES)); do times+=("$(measure_microseconds "$@")"); done
	printf '  %-52s %s\n' "$*" "$(printf '%s\n' "${times[@]}" | summarize_samples 1000)"
}
