# shellcheck shell=bash
#
# Queries through Slurm's own commands.

# get_share_field USER FIELD
get_share_field() {
	sshare --all --Users --users="$1" --noheader --parsable2 --format="$2"
}

# get_share_fields FIELD USER...: the values on one line.
get_share_fields() {
	local user
	for user in "${@:2}"; do get_share_field "$user" "$1"; done | xargs
}

# usage_exceeds USER RAW_USAGE
usage_exceeds() {
	assert_that "$(get_share_field "$1" RawUsage) > $2"
}

# get_account_share_field ACCOUNT FIELD
get_account_share_field() {
	sshare --accounts="$1" --noheader --parsable2 --format="User,$2" | sed -n 's/^|//p'
}

# get_priority JOB
get_priority() {
	scontrol --oneliner show job "$1" | sed -n '1s/.* Priority=\([0-9]*\) .*/\1/p'
}

# get_sprio_rows JOB[,JOB...] FORMAT: sprio's rows, with single spaces. 24.11's sprio takes no list.
get_sprio_rows() {
	local job
	for job in ${1//,/ }; do
		sprio --noheader --jobs="$job" --format="$2"
	done | tr -s ' ' | sed 's/^ //; s/ $//'
}

# get_job_field JOB FORMAT
get_job_field() {
	squeue --noheader --states=all --jobs="$1" --format="$2"
}

job_has_state() {
	assert_output_equals "$2" get_job_field "$1" %T
}

queue_is_empty() {
	assert_output_equals "" squeue --noheader
}

# get_qos_counter QOS NAME [TRES]: the amount in use of the first limit with that name.
get_qos_counter() {
	scontrol show assoc_mgr flags=qos qos="$1" |
		sed -n "s/.*\b$2=${3:+.*\b$3=}[0-9N]*(\([0-9.]*\)).*/\1/p" | sed -n 1p
}

get_qos_usage() {
	scontrol show assoc_mgr flags=qos qos="$1" | sed -n 's/.*UsageRaw=\([0-9.]*\).*/\1/p'
}

# get_cpu_count LIST: the CPU count in a list of TRES.
get_cpu_count() {
	sed -n 's/.*\bcpu=\([0-9]*\).*/\1/p' <<<"$1"
}

get_run_minutes() {
	get_cpu_count "$(get_share_field "$1" TRESRunMins)"
}

# Every run-minute counter of every association and QOS that is not 0.
list_nonzero_run_minutes() {
	scontrol show assoc_mgr flags=assoc,qos | grep -oE '\w*TRESRunMins\w*=\S*' |
		grep -E '\([0-9]*[1-9][0-9]*\)' || true
}

# get_billed_usage USER: billing x elapsed x UsageFactor, summed over all of the user's runs in sacct.
get_billed_usage() {
	awk -F'|' 'NR == FNR { factor[$1] = $2; next }
		match($1, /billing=[0-9]+/) { sum += substr($1, RSTART + 8, RLENGTH - 8) * $2 * factor[$3] }
		END { print sum + 0 }' \
		<(sacctmgr --noheader --parsable2 show qos format=Name,UsageFactor) \
		<(sacct --user="$1" --starttime=now-1hour --allocations --duplicates --noheader --parsable2 \
			--format=AllocTRES,ElapsedRaw,QOS)
}

# sacct_shows_no_running_job [USER]
sacct_shows_no_running_job() {
	local runs
	runs=$(sacct --allusers ${1:+"--user=$1"} --allocations --noheader --starttime=now-1hour --format=JobID,State)
	assert_output_equals "" sed -nE '/RUNNING|SUSPENDED/p' <<<"$runs"
}

usage_equals_sacct() {
	assert_equal "$(get_share_field "$1" RawUsage)" "$(get_billed_usage "$1")"
}

# Ends all jobs, then requires that each user's RawUsage is exactly what sacct shows, and not 0.
assert_usage_equals_sacct() {
	local user
	cancel_all_jobs
	for user; do
		wait_until sacct_shows_no_running_job "$user"
		wait_until usage_equals_sacct "$user"
		assert_that "$(get_share_field "$user" RawUsage) > 0"
	done
	assert_equal "$(list_nonzero_run_minutes)" ""
}
