# shellcheck shell=bash
#
# Terminal output for the scripts in contrib.

# print_heading TITLE [LINE...]
print_heading() {
	printf '\n==> %s\n' "$1"
	(($# == 1)) || printf '    %s\n' "${@:2}"
}

# run_quietly COMMAND...: prints the command's output only if it fails.
run_quietly() {
	local command_output
	command_output=$("$@" 2>&1) || {
		echo "$*: $command_output" >&2
		return 1
	}
}

# exit_with_usage ARGUMENT: prints the comment at the top of the script. Only --help and -h exit with 0.
exit_with_usage() {
	sed -n '1d; /^#/!q; s/^# \?//p' "$0"
	[[ $1 == --help || $1 == -h ]]
	exit
}
