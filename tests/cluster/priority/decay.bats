#!/usr/bin/env bats
# Half-life decay and the reset periods.

load ../support/cluster

# alice and the QOS normal and quota each have a usage of a million. quota is NoDecay.
seed_million_usage() {
	add_lab_account
	run_sacctmgr add qos quota flags=NoDecay
	seed_usage alice=1000000
	seed_qos_usage normal=1000000 quota=1000000
}

# subtract_from_now SECONDS
subtract_from_now() {
	echo $(($(date +%s) - $1))
}

# get_time_zone_at HH:MM:SS [CHANGE]: a POSIX time zone in which it is now that time of day. With
# CHANGE, summer time ended at three this morning, so that today has 25 hours.
get_time_zone_at() {
	local utc_offset day
	utc_offset=$((($(date -ud "1970-01-01 $1" +%s) - $(date +%s) % 86400 + 129600) % 86400 - 43200))
	printf 'WIN%s%s' "$( ((utc_offset > 0)) && echo -)" "$(date -ud "@${utc_offset#-}" +%T)"
	[[ ${2-} ]] || return 0
	day=$((10#$(date -ud "@$(($(date +%s) + utc_offset))" +%j) - 1))
	printf 'SUM,%d,%d/3' $(((day + 300) % 365)) $day
}

@test "usage halves in a half-life, downtime included, just as with stock" {
	seed_million_usage
	write_decay_file "$(subtract_from_now 86400)" "$(subtract_from_now 0)"
	set_config PriorityDecayHalfLife=1-0
	backup_state
	start_controller
	fairway_usage=$(get_share_field alice RawUsage)
	assert_near "$fairway_usage" 500072 50
	assert_near "$(get_account_share_field lab RawUsage)" "$fairway_usage" 50
	assert_near "$(get_qos_usage normal)" "$fairway_usage" 50
	assert_near "$(get_qos_usage quota)" 1000000 0

	restore_state
	start_stock_controller
	wait_for_stock_cycle
	assert_near "$(get_share_field alice RawUsage)" "$fairway_usage" 100
}

@test "usage decays from cycle to cycle, and a NoDecay QOS is charged in full" {
	seed_million_usage
	run_sacctmgr modify account lab set qos=quota
	set_config PriorityDecayHalfLife=1
	start_time=$(get_decay_time)
	start_controller
	start_nodes 1
	job=$(submit_job bob -n8 -q quota --wrap='sleep 3')
	wait_for_state "$job" COMPLETED
	wait_until sacct_shows_no_running_job
	assert_near "$(get_share_field alice RawUsage)" "1000000 * 0.5 ^ (($(date +%s) - $start_time) / 60)" 25000
	assert_that "$(get_share_field bob RawUsage) < $(get_billed_usage bob)"
	assert_near "$(get_qos_usage quota)" "1000000 + $(get_billed_usage bob)" 0
}

@test "a deleted user's usage stays with the account and decays there" {
	seed_million_usage
	start_controller
	run_sacctmgr delete user alice
	wait_until assert_output_equals "" get_share_field alice RawUsage
	stop_daemon slurmctld
	write_decay_file "$(subtract_from_now 86400)" "$(subtract_from_now 0)"
	set_config PriorityDecayHalfLife=1-0
	start_controller
	restart_controller
	assert_near "$(get_account_share_field lab RawUsage)" 500072 100
}

@test "each reset period clears usage once it has passed, and not before" {
	seed_million_usage
	backup_state
	for period in DAILY=1 WEEKLY=7 MONTHLY=31 QUARTERLY=92 YEARLY=366; do
		set_config PriorityUsageResetPeriod=${period%=*}
		for days in 0 "${period#*=}"; do
			restore_state
			write_decay_file "$(subtract_from_now 1)" "$(subtract_from_now $((days * 86400)))"
			start_controller TZ="$(get_time_zone_at 12:00:00)"
			assert_equal "$period $(get_share_field alice RawUsage)" "$period $((days ? 0 : 1000000))"
		done
	done
}

@test "a daily reset comes at midnight, and skips a NoDecay QOS, which stock clears" {
	seed_million_usage
	set_config PriorityUsageResetPeriod=DAILY
	backup_state
	zone=$(get_time_zone_at 23:59:54)
	start_controller TZ="$zone"
	assert_equal "$(get_share_field alice RawUsage)" 1000000
	wait_until assert_output_equals 0 get_share_field alice RawUsage
	assert_equal "$(TZ=$zone date +%H:%M)" 00:00
	assert_equal "$(get_qos_usage normal) $(get_qos_usage quota)" "0.000000 1000000.000000"

	restore_state
	start_stock_controller TZ="$zone"
	wait_until assert_output_equals 0.000000 get_qos_usage quota
}

@test "the day of the autumn clock change has no reset at 23:00, where stock resets every cycle" {
	seed_million_usage
	set_config PriorityUsageResetPeriod=DAILY
	zone=$(get_time_zone_at 23:10:00 change)
	midnight=$(TZ=$zone date -d "$(TZ=$zone date +%F)" +%s)
	assert_near "$(subtract_from_now "$midnight")" "24 * 3600 + 600" 5
	write_decay_file "$(subtract_from_now 1)" "$midnight"
	backup_state
	start_controller TZ="$zone"
	wait_for_cycle
	assert_equal "$(get_share_field alice RawUsage) $(count_in_log 'usage is reset')" "1000000 0"

	restore_state
	start_stock_controller TZ="$zone"
	wait_until assert_output_equals 0 get_share_field alice RawUsage
}

# Leaves bob with some usage on a cluster that resets NOW, then sets a debug flag.
run_job_and_set_debug_flag() {
	seed_million_usage
	set_config PriorityUsageResetPeriod=NOW
	"$@"
	wait_until assert_output_equals 0 get_share_field alice RawUsage
	start_nodes 1
	wait_for_state "$(submit_job bob --wrap='sleep 2')" COMPLETED
	scontrol setdebugflags +Steps
}

@test "NOW resets at a start and at a reconfigure, but not when a debug flag is set" {
	run_job_and_set_debug_flag start_controller
	wait_for_cycle
	assert_that "$(get_share_field bob RawUsage) > 0"
	reconfigure
	assert_equal "$(get_share_field bob RawUsage)" 0
}

# bats test_tags=long
@test "stock's NOW does reset when a debug flag is set" {
	run_job_and_set_debug_flag start_stock_controller
	wait_until assert_output_equals 0 get_share_field bob RawUsage
}

# get_tres_minutes: the CPU-minutes and node-minutes of lab, and then those of the QOS normal.
get_tres_minutes() {
	get_account_share_field lab GrpTRESRaw | grep -oE '\b(cpu|node)=[0-9]+' | cut -d= -f2
	get_qos_counter normal GrpTRESMins cpu
	get_qos_counter normal GrpTRESMins node
}

@test "a TRES decays by its TresDecayHalfLife as with stock, also under PriorityDecayHalfLife=0" {
	require_slurm 26.11 TresDecayHalfLife
	add_lab_account
	run_sacctmgr modify qos normal set usagefactor=60000
	start_controller
	start_nodes 1
	start_job alice -n2
	wait_until usage_exceeds alice 0
	assert_usage_equals_sacct alice
	node_minutes=$(($(get_share_field alice RawUsage) / 120))
	stop_daemon slurmctld
	run_sacctmgr modify account lab set TresDecayHalfLife=cpu=0
	run_sacctmgr modify qos normal set TresDecayHalfLife=node=12:00:00
	write_decay_file "$(subtract_from_now 86400)" "$(subtract_from_now 0)"
	backup_state
	for half_life in 1-0:0.5 0:1; do
		set_config "PriorityDecayHalfLife=${half_life%:*}"
		factor=${half_life#*:}
		for start in 'use_fairway_priority && start_controller' 'start_stock_controller && wait_for_stock_cycle'; do
			restore_state
			eval "$start"
			mapfile -t minutes < <(get_tres_minutes)
			assert_equal "${minutes[0]}" $((2 * node_minutes))
			assert_near "${minutes[1]}" "$node_minutes * $factor" "$node_minutes / 100"
			assert_near "${minutes[2]}" "2 * $node_minutes * $factor" "$node_minutes / 100"
			assert_near "${minutes[3]}" "$node_minutes / 4" "$node_minutes / 100"
		done
	done
}
